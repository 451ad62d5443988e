"""Writing rows as CSV, for the commands that print predictions, explanations and the like."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import click

from c45ens.cli.messages import emit, say
from c45ens.common.spreadsheet import to_csv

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
