"""Bytes become text, whichever way a spreadsheet or an editor saved them."""

import gzip
import math
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from c45ens.common.errors import InputError

# Offered more, the detector misreads short files. Windows-1252 fits nearly any bytes, so it comes last.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, unzipped if its name ends in .gz, with every line ending in a newline alone."""
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error
    allowed = [encoding] if encoding else ENCODINGS
    matches = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{path}: this is not text in {encoding or 'a usual encoding'}. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
