"""Bytes become text, whichever way a spreadsheet or an editor saved them."""

import gzip
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from c45ens.common.errors import InputError

# Left to choose among all code pages, the detector misreads short Western files as other scripts.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, unzipped if its name ends in .gz, with every line ending in a newline alone."""
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error
    match = from_bytes(data, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=10).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{path}: this is not text in {encoding or 'a usual encoding'}. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
