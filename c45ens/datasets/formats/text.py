"""Bytes become text, whichever way a spreadsheet or an editor saved them."""

import gzip
import io
import math
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from c45ens.common.errors import InputError

# Offered more, the detector misreads short files. Windows-1252 fits nearly any bytes, so it comes last.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path, encoding: str | None = None) -> str:
    return read_utf8(path, encoding).decode()


def read_utf8(path: Path, encoding: str | None = None) -> bytes:
    """The file's text, unzipped if its name ends in .gz, with every line ending in a newline alone."""
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{getattr(error, 'strerror', None) or error}.", place=path) from error
    if encoding or not data.isascii() or b"\0" in data:  # most large files need no decoding, and no copy
        allowed = [encoding] if encoding else ENCODINGS
        matches = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
        match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
        if match is None or b"\0" in (data := str(match).encode(errors="replace")):
            problem = f"this is not text in {encoding or 'a usual encoding'}."
            raise InputError(problem, "Save it as UTF-8.", place=path)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def lines_from(data: bytes, start: int) -> io.BytesIO:
    """The lines from an offset on, without a copy of the rest."""
    lines = io.BytesIO(data)
    lines.seek(start)
    return lines
