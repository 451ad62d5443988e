"""The `c45ens` command: finds the subcommand, and turns mistakes into one-line messages."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from c45ens import __version__
from c45ens.cli.messages import as_flag
from c45ens.common.errors import InputError
from c45ens.common.wording import printable

# Each lives in the module of its name, which loads only when called, so that --help is instant.
COMMANDS = {
    "evaluate": "Cross-validate the main methods on a data file.",
    "run": "Run the experiment that a config describes.",
    "table": "Print a table from stored results.",
    "plot": "Draw a figure from stored results.",
    "report": "Write a run's tables, figures and HTML report.",
    "data": "List, inspect or fetch data sets.",
    "init": "Write a commented starter config.",
    "fit": "Fit a model to a data file, and save or print it.",
    "predict": "Classify the rows of a file with a saved model.",
    "explain": "Say why a saved model gives rows their classes.",
    "show": "Print a saved model.",
    "query": "Print the unlabelled rows most worth labelling next.",
}


class Commands(click.Group):
    """The group of `COMMANDS`, each loaded on demand. A user's mistake in one ends with no traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"c45ens.cli.commands.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(error.words(as_flag)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            place = f"{printable(error.filename)}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Use fewer rows, members or jobs.") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="c45ens")
def main() -> None:
    """C4.5 and its ensembles: compare them on any data, or fit one and use it."""
    # Under PYTHONUNBUFFERED, a write may take only some of the bytes and report no error. A buffered stream
    # writes them all or fails.
    out = sys.stdout
    if isinstance(getattr(out, "buffer", None), io.FileIO):
        sys.stdout = open(out.fileno(), "w", encoding=out.encoding, errors=out.errors, closefd=False)  # noqa: SIM115
