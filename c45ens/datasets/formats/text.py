"""Bytes become text, whichever way a spreadsheet or an editor saved them."""

import gzip
import io
import math
import re
import zlib
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import LIMITS

# Offered more, the detector misreads short files. Windows-1252 fits nearly any bytes, so it comes last.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CHUNK = 1 << 22  # bytes that are unzipped at a time
_CACHED = 1 << 18  # bytes that are compared at a time
_NAME_IT = "Name its encoding with ", Option("encoding"), "."


def read_text(path: Path) -> str:
    """For a file whose encoding no option can name."""
    return read_utf8(path, fix=("Save it as UTF-8.",))[0].decode()


def read_utf8(
    path: Path, encoding: str | None = None, fix: tuple[str | Option, ...] = _NAME_IT
) -> tuple[bytes, tuple[Message, ...]]:
    """The file's text, unzipped if it is .gz, with each line ending in a newline alone; and notices."""
    try:
        data = _unzip(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{getattr(error, 'strerror', None) or error}.", place=path) from error
    notices: tuple[Message, ...] = ()
    if encoding:
        data = _decode(data, encoding, path).removeprefix("\ufeff").encode(errors="replace")
    elif not data.isascii() or b"\0" in data:  # most large files need no decoding, and no copy
        matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
        if match is None or b"\0" in (text := str(match).encode(errors="replace")):
            raise InputError("this is not text in a usual encoding.", *fix, place=path)
        if match.encoding == "cp1252":
            valid = re.split("[\udc80-\udcff]", data.decode(errors="surrogateescape"), maxsplit=1)[0]
            problem = f"Read {path.name} as Windows-1252, as line {_last_line(valid)} is not UTF-8."
            if valid.isascii():
                notices = (Message(problem, "If it is neither, give ", Option("encoding"), "."),)
            else:
                notices = (Message(problem, "The text before it is UTF-8, and its accents are now garbled."),)
        data = text
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data, notices


def _decode(data: bytes, encoding: str, path: Path) -> str:
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f"there is no text encoding {encoding!r}.", *_NAME_IT, place=path) from error
    except UnicodeError as error:
        line = _last_line(data[: getattr(error, "start", 0)].decode("latin-1"))
        raise InputError(
            f"this is not text in {encoding}.", *_NAME_IT, place=f"{path}, line {line}"
        ) from error
    if "\0" in text:
        raise InputError(f"this is not text in {encoding}.", *_NAME_IT, place=path)
    return text


def _last_line(text: str) -> int:
    return 1 + (text.count("\n") or text.count("\r"))


def _unzip(path: Path) -> bytes:
    """A file that is heading past the limit on rows is only counted, and read again if it stays within."""
    size, most, lines = path.stat().st_size, LIMITS["rows"], 0
    kept: io.BytesIO | None = io.BytesIO()
    with path.open("rb") as packed, gzip.open(packed) as file:
        while chunk := file.read(_CHUNK):
            lines += chunk.count(b"\n") or chunk.count(b"\r")
            if lines > most + 1:  # one is the header
                raise InputError(f"its rows go past the limit of {most:,}.", "Use fewer.", place=path)
            if kept is None or lines * size > most / 2 * packed.tell():
                kept = None
            else:
                kept.write(chunk)
        if kept is not None:
            return kept.getvalue()
        file.seek(0)
        return file.read()


def count_newlines(data: bytes, start: int, end: int) -> int:
    """Several times quicker than `bytes.count`."""
    text = np.frombuffer(data, np.uint8)[start:end]
    blocks = (text[at : at + _CACHED] for at in range(0, len(text), _CACHED))
    return sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def lines_from(data: bytes, start: int) -> io.BytesIO:
    """The lines from an offset on, without a copy of the rest."""
    lines = io.BytesIO(data)
    lines.seek(start)
    return lines
