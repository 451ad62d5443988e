"""Errors and notices on the command line, where an option is a flag."""

import sys
from collections.abc import Mapping
from shlex import quote

import click

from c45ens.common.errors import Message, Option
from c45ens.common.wording import printable, printable_lines

# A flag that is repeated for several values is named for one. A reading option declares its own.
_SINGULAR = {"domains": "domain", "methods": "method", "costs": "cost"}


def as_flag(option: Option) -> str:
    """An option as it is typed on the command line."""
    from c45ens.datasets.options import ReadOptions  # it loads NumPy, which `c45ens --version` does not need

    name = ReadOptions.traits(option.name).flag or _SINGULAR.get(option.name, option.name)
    return with_value("--" + name.replace("_", "-"), option.value)


def with_value(flag: str, value: object) -> str:
    """A flag as it is typed to give this value."""
    if value is None or value is ... or value is True:
        return flag
    if value is False:
        return f"--no-{flag[2:]}"
    if isinstance(value, Mapping):
        value = [f"{name}={item}" for name, item in value.items()]
    items = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{flag} {quote(str(item))}" for item in items)


def emit(text: str) -> None:
    """Data for standard output: exact for a program, and with nothing that would steer a terminal."""
    text = printable_lines(text) if sys.stdout.isatty() else text
    click.echo(text.encode(errors="replace"), nl=False)  # bytes: UTF-8 and LF on every system


def say(*notices: Message | str) -> None:
    """Print notices on standard error."""
    for notice in notices:
        click.echo(printable(notice if isinstance(notice, str) else notice.words(as_flag)), err=True)
