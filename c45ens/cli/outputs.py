"""Checking a file that a command will write, before the work is done."""

from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.datasets.loading import data_files
from c45ens.datasets.options import ReadOptions


def check_output(output: Path, file: str, options: ReadOptions, what: str, flag: str) -> None:
    """Refuse an `output` that has no folder, or that is one of the files from which the data `file` is read.

    `what` and `flag` name the output in the message, as "the model" and "-o" do.
    """
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent}.", "Make it, or save elsewhere.", place=output)
    if output.is_file() and any(map(output.samefile, data_files(file, options))):
        raise InputError(f"{what} would overwrite the data.", f"Give {flag} another name.", place=output)
