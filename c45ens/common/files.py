"""Writing files whole or not at all, and finding the ones that ship with c45ens."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or device cannot be replaced
        return
    target = path.resolve()  # so that a link stays a link
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("wb") as file:
            keep_mode(target, temporary)  # first, so that private content is never open to others
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:  # name the user's file, not the temporary one
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if temporary.exists():
            temporary.unlink()


def keep_mode(old: Path, new: Path) -> None:
    """Give `new` the permissions of the file that it is about to replace, if there is one."""
    with suppress(OSError):  # some file systems have none to set
        shutil.copymode(old, new)


def bundled(folder: str) -> Path:
    """`data` or `configs`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
