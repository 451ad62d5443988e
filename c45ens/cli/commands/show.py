"""`c45ens show`: print a saved model."""

import json
from collections.abc import Callable
from pathlib import Path

import click

from c45ens.cli.messages import emit
from c45ens.common.errors import InputError, Option
from c45ens.models.description import as_data, describe, only_tree
from c45ens.models.model import Model
from c45ens.models.storage import read_model
from c45ens.tree.export.data import to_dot
from c45ens.tree.export.rules import to_rules

FORMATS: dict[str, Callable[[Model], str]] = {
    "text": describe,
    "rules": lambda model: to_rules(only_tree(model, Option("member", "N")), model.schema),
    "dot": lambda model: to_dot(only_tree(model, Option("member", "N")), model.schema),
    "json": lambda model: json.dumps(as_data(model), ensure_ascii=False) + "\n",
}


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="text",
    show_default=True,
    help="C4.5's layout, one rule per leaf, Graphviz or JSON.",
)
@click.option("--member", type=int, metavar="N", help="One tree of an ensemble, counting from 0.")
def show(model_file: Path, form: str, member: int | None) -> None:
    """Print a tree; for an ensemble, a summary with attribute importances, or one member."""
    model = read_model(model_file)
    text = FORMATS[form](model if member is None else _member(model, member))
    emit(text)


def _member(model: Model, index: int) -> Model:
    members = model.members()
    if not 0 <= index < len(members):
        raise InputError(f"There is no member {index}. The trees are numbered 0 to {len(members) - 1}.")
    return members[index]
