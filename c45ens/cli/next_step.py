"""The command to run after `evaluate`, with the user's own flags carried over."""

from collections.abc import Collection, Iterator
from pathlib import Path
from shlex import quote

import click
from click.core import ParameterSource

from c45ens.cli.messages import as_flag, with_value
from c45ens.common.errors import Option
from c45ens.report.verdict import Verdict


def next_step(verdict: Verdict, file: str, folder: Path, fit: click.Command) -> str:
    """A line that says what to do next, and ends in a command that can be pasted."""
    info, file = verdict.found.info, quote(file)
    if giveaways := [name for name, leak in info.leaks.items() if leak == "giveaway"]:
        flags = [*_given_flags(), as_flag(Option("ignore", giveaways))]
        return f"To score without the giveaway: c45ens evaluate {file} {' '.join(flags)}"
    if not verdict.better_than_baseline:
        return f"To look closer: c45ens report {as_flag(Option('results', folder))}"
    method = verdict.best.series.method
    has_size = verdict.best.results.methods[method].size is not None
    shared = {parameter.name for parameter in fit.params} - (set() if has_size else {"ensemble_size"})
    flags = [as_flag(Option("method", method)), *_given_flags(shared)]
    model = quote(f"{verdict.found.chosen.domain}.model")
    return f"To fit it: c45ens fit {file} {' '.join(flags)} -o {model}"


def _given_flags(among: Collection[str | None] | None = None) -> Iterator[str]:
    """The options of the running command that the user typed; only those named in `among`, if it is given."""
    context = click.get_current_context()
    for parameter in context.command.params:
        name = str(parameter.name)
        is_given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if is_given and isinstance(parameter, click.Option) and (among is None or name in among):
            yield with_value(max(parameter.opts, key=len), context.params[name])
