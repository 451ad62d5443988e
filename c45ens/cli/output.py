"""What the commands write: rows as CSV, and the check of an output file."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from c45ens.cli.messages import emit, say
from c45ens.common.errors import InputError
from c45ens.common.spreadsheet import to_csv
from c45ens.datasets.loading import data_files
from c45ens.datasets.options import ReadOptions

DECIMALS = 12  # enough to drop the rounding noise of summed votes, and nothing else

verbatim_option = click.option(
    "--verbatim",
    is_flag=True,
    help="Put no apostrophe before text that a spreadsheet would run as a formula.",
)


def print_csv(blocks: Iterable[Mapping[str, Any]], verbatim: bool) -> None:
    for text in csv_text(blocks, verbatim):
        emit(text)


def csv_text(blocks: Iterable[Mapping[str, Any]], verbatim: bool) -> Iterator[str]:
    """One table, from blocks of rows that each have all its columns."""
    has_warned = False
    for at, columns in enumerate(blocks):
        text, guarded = to_csv(columns, verbatim=verbatim, header=at == 0)
        if guarded and not has_warned:
            has_warned = True
            say(
                f"Text such as {guarded[0][:40]!r} has a leading apostrophe, or a spreadsheet would run it "
                "as a formula. --verbatim leaves that out."
            )
        yield text


def check_output(output: Path, file: str, options: ReadOptions, what: str, flag: str) -> None:
    """Refuse an `output` that has no folder, or that is one of the files from which the data `file` is read.

    `what` and `flag` name the output in the message, as "the model" and "-o" do.
    """
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent}.", "Make it, or save elsewhere.", place=output)
    if output.is_file() and any(map(output.samefile, data_files(file, options))):
        raise InputError(f"{what} would overwrite the data.", f"Give {flag} another name.", place=output)
