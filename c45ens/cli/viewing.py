"""What `table`, `plot` and `report` share: finding the results, and passing options on."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from c45ens.common.errors import InputError
from c45ens.experiment.folder.results import Results, find_results

results_option = click.option(
    "--results",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The result folder. Default: the latest run made here, else results/paper.",
)


def noise_rate(text: str) -> float:
    """A rate spelt as in a config: 0.05 or 5%."""
    try:
        return float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise ValueError(f"{text!r} is no noise rate. Write one as 0.05 or 5%.") from None


def open_results(folder: Path | None) -> Results:
    results = find_results(folder)
    if folder is None:
        click.echo(f"Using the results in {results.folder}", err=True)
    return results


def menu(heading: str, builders: Mapping[str, Callable[..., Any]]) -> str:
    """The choices and what each shows, for a command's help."""
    width = max(map(len, builders))
    lines = (
        f"  {name:{width}}  {(inspect.getdoc(builder) or ' ').splitlines()[0]}"
        for name, builder in builders.items()
    )
    return "\n".join(["\b", f"{heading}:", *lines])


def given_options(what: str, builder: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that the user set. One that `builder` would ignore is refused."""
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != ()
    }
    flags = {option.name: option.opts[-1] for option in click.get_current_context().command.params}
    taken = [name for name in inspect.signature(builder).parameters if name in options]
    for name in given:
        if name not in taken:
            fix = f"It takes {', '.join(flags[one] for one in taken)}." if taken else "Leave it out."
            raise InputError(f"{flags[name]} does not apply to {what}. {fix}")
    return given
