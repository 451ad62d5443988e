"""The container of a model file: an uncompressed zip of one JSON header and raw arrays.

Nothing in it is code, and nothing is compressed, so no file can ask for more memory than its own size.
"""

import io
import json
import math
import struct
import zipfile
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from c45ens import __version__
from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically

FORMAT = "c45ens model"
VERSION = 3

Arrays = dict[str, NDArray[Any]]

_HEADER = "model.json"
_ZIP_SIGNATURE = b"PK\x03\x04"
_START_BYTES = 256  # the header comes first, and names the format within this many
# What zipfile and json raise on bad bytes. RuntimeError covers encryption and nesting that is too deep.
_DAMAGE = (zipfile.BadZipFile, ValueError, KeyError, EOFError, RuntimeError, OverflowError, struct.error)


class _Layout(BaseModel):
    """What the header says of one array."""

    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    dtype: str = Field(pattern=r"^(\|[biu]1|<[iuf][248])$")  # little-endian numbers only
    shape: list[Annotated[int, Field(ge=0, lt=2**40)]] = Field(max_length=4)


def damaged(path: Path, reason: str) -> InputError:
    """The error to raise for a model file that is unsound."""
    problem = f"the model file is damaged ({reason.rstrip('.')})."
    return InputError(problem, "Restore a copy, or fit the model again.", place=path)


def check_replaceable(path: Path) -> None:
    """Only a model file, however damaged past its start, or an empty file may be written over."""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
        if start and not (start.startswith(_ZIP_SIGNATURE) and FORMAT.encode() in start):
            problem = "this file is not a c45ens model, so it is not replaced."
            raise InputError(problem, "Choose another name, or delete it first.", place=path)


def write_archive(path: Path, header: dict[str, Any], arrays: Arrays) -> None:
    """Write the file in one step. The header gains the format, its version and the arrays' layouts."""
    check_replaceable(path)
    stored = {name: np.asarray(a, a.dtype.newbyteorder("<"), order="C") for name, a in arrays.items()}
    layouts = {
        name: _Layout(dtype=a.dtype.str, shape=list(a.shape)).model_dump() for name, a in stored.items()
    }
    whole = {"format": FORMAT, "version": VERSION, "written_by": __version__, **header, "arrays": layouts}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo has a fixed date, so equal models give equal bytes.
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(whole))
        for name, array in stored.items():
            archive.writestr(zipfile.ZipInfo(f"arrays/{name}"), array.tobytes())
    write_atomically(path, buffer.getvalue())


def read_archive(path: Path) -> tuple[dict[str, Any], Arrays]:
    """The header and arrays as `write_archive` was given them. What they mean is still to be checked."""
    with path.open("rb") as file:
        if file.read(len(_ZIP_SIGNATURE)) != _ZIP_SIGNATURE:
            raise _not_a_model(path)
        content = _ZIP_SIGNATURE + file.read()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if _HEADER not in archive.namelist():
                raise _not_a_model(path)
            _check_sizes(archive, len(content))
            header = json.loads(archive.read(_HEADER))
            _check_version(header, path)
            layouts = header["arrays"]
            if not isinstance(layouts, dict):
                raise ValueError("it does not list its arrays")
            arrays = {name: _read_array(archive, name, layout) for name, layout in layouts.items()}
    except InputError:
        raise
    except _DAMAGE as error:
        cut_short = isinstance(error, EOFError) or "not a zip file" in str(error)
        raise damaged(path, "it is cut short" if cut_short else str(error).partition("\n")[0]) from error
    own = ("format", "version", "written_by", "arrays")
    return {key: value for key, value in header.items() if key not in own}, arrays


def _not_a_model(path: Path) -> InputError:
    return InputError("not a c45ens model.", "Give a file that `c45ens fit` or save_model wrote.", place=path)


def _check_sizes(archive: zipfile.ZipFile, size: int) -> None:
    """Refuse an archive whose entries could take more memory than its `size` in bytes."""
    entries = archive.infolist()
    if any(entry.compress_type != zipfile.ZIP_STORED for entry in entries):
        raise ValueError("it has been compressed")
    if sum(max(entry.file_size, entry.compress_size) for entry in entries) > size:
        raise ValueError("it claims to hold more bytes than it has")


def _check_version(header: Any, path: Path) -> None:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _not_a_model(path)
    version = header.get("version")
    if type(version) is not int or version < 1:
        raise ValueError("it has no format version")
    if version > VERSION:
        formats = f"format {version}; c45ens {__version__} reads up to format {VERSION}"
        raise InputError(f"a newer c45ens wrote this model ({formats}).", "Upgrade c45ens.", place=path)


def _read_array(archive: zipfile.ZipFile, name: str, declared: Any) -> NDArray[Any]:
    layout = _Layout.model_validate(declared)
    dtype, content = np.dtype(layout.dtype), archive.read(f"arrays/{name}")
    if math.prod(layout.shape) * dtype.itemsize != len(content):
        raise ValueError(f"array {name!r} is not of the size that it declares")
    return np.frombuffer(content, dtype).reshape(layout.shape).astype(dtype.newbyteorder("="))
