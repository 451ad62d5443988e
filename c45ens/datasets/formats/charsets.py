"""Bytes become text, whichever way a spreadsheet or an editor saved them."""

import gzip
import io
import math
import re
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import LIMITS

# Offered more, the detector misreads short files. Windows-1252 fits nearly any bytes, so it comes last.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CHUNK = 1 << 22  # bytes that are unzipped at a time
_NAME_IT = "Name its encoding with ", Option("encoding"), "."


def read_text(path: Path) -> str:
    """The text of a file whose encoding no option can name, such as a config."""
    return read_utf8(path, fix=("Save it as UTF-8.",))[0].decode()


def read_utf8(
    path: Path, encoding: str | None = None, fix: tuple[str | Option, ...] = _NAME_IT
) -> tuple[bytes, tuple[Message, ...]]:
    """The file's text as UTF-8, unzipped if it is .gz, with each line ending in a newline alone; and notices.

    `fix` is the advice to give if the encoding cannot be detected.
    """
    try:
        data = _unzip(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{getattr(error, 'strerror', None) or error}.", place=path) from error
    notices: tuple[Message, ...] = ()
    if encoding:
        data = _decode(data, encoding, path).removeprefix("\ufeff").encode(errors="replace")
    elif not data.isascii() or b"\0" in data:  # most large files need no decoding, and no copy
        data, notices = _detect_and_decode(data, path, fix)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data, notices


def _detect_and_decode(
    data: bytes, path: Path, fix: tuple[str | Option, ...]
) -> tuple[bytes, tuple[Message, ...]]:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or b"\0" in (text := str(match).encode(errors="replace")):
        raise InputError("this is not text in a usual encoding.", *fix, place=path)
    if match.encoding != "cp1252":
        return text, ()
    # Each byte that is not UTF-8 is decoded to a surrogate, so this is all that comes before the first.
    valid = re.split("[\udc80-\udcff]", data.decode(errors="surrogateescape"), maxsplit=1)[0]
    problem = f"Read {path.name} as Windows-1252, as line {_last_line(valid)} is not UTF-8."
    if valid.isascii():
        return text, (Message(problem, "If it is neither, give ", Option("encoding"), "."),)
    return text, (Message(problem, "The text before it is UTF-8, and its accents are now garbled."),)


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
    """The contents of a gzip file. One with too many rows is refused without being held in memory.

    Once a file is heading for over half the limit, its lines are only counted. If it stays within the limit
    after all, it is read again.
    """
    size, most = path.stat().st_size, LIMITS["rows"]
    lines = 0
    kept: io.BytesIO | None = io.BytesIO()
    with path.open("rb") as packed, gzip.open(packed) as file:
        while chunk := file.read(_CHUNK):
            lines += chunk.count(b"\n") or chunk.count(b"\r")
            if lines > most + 1:  # one is the header
                raise InputError(f"its rows go past the limit of {most:,}.", "Use fewer.", place=path)
            if kept is None or lines * size > most / 2 * packed.tell():  # lines / share read > most / 2
                kept = None
            else:
                kept.write(chunk)
        if kept is not None:
            return kept.getvalue()
        file.seek(0)
        return file.read()


def lines_from(data: bytes, start: int) -> io.BytesIO:
    """The lines from an offset on, without a copy of the rest."""
    lines = io.BytesIO(data)
    lines.seek(start)
    return lines
