"""`c45ens show`: print or draw a saved model."""

import json
from collections.abc import Callable
from pathlib import Path

import click
from click.core import ParameterSource

from c45ens.cli.messages import emit, say
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import listed_values
from c45ens.inspection.summary import as_data, as_dot, as_rules, describe, draw
from c45ens.models.model import Model
from c45ens.models.storage import read_model

_MEMBER_OPTION = Option("member", "N")
FORMATS: dict[str, Callable[[Model], str]] = {
    "text": describe,
    "rules": lambda model: as_rules(model, _MEMBER_OPTION),
    "dot": lambda model: as_dot(model, _MEMBER_OPTION),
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
    help="C4.5's layout, rules, Graphviz or JSON.",
)
@click.option("--member", type=int, metavar="N", help="One tree of an ensemble, counting from 0.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the tree in this .svg, .png or .pdf file.",
)
@click.option("--max-depth", type=int, metavar="N", help="Draw N tests deep.  [default: what a page holds]")
def show(model_file: Path, form: str, member: int | None, output: Path | None, max_depth: int | None) -> None:
    """Print or draw a tree; for an ensemble, a summary with attribute importances, or one member."""
    if output and click.get_current_context().get_parameter_source("form") != ParameterSource.DEFAULT:
        raise InputError("-o draws a picture, and --format prints text.", "To save the text, use > FILE.")
    if max_depth is not None and not output:
        raise InputError("--max-depth applies only to a picture.", "Add -o tree.svg.")
    model = read_model(model_file)
    if member is not None:
        model = _member(model, member)
    if output:
        _save_picture(model, output, max_depth)
    else:
        emit(FORMATS[form](model))
    if form == "rules" and model.tree:
        say("These are a tree's leaves. `c45ens fit --method rules` gives a shorter list.")


def _save_picture(model: Model, output: Path, max_depth: int | None) -> None:
    # This imports matplotlib, which is slow and which text does not need.
    from c45ens.common.pictures import write_picture

    missing: list[str] = []

    def render(form: str) -> bytes:
        drawing = draw(model, _MEMBER_OPTION, max_depth)
        missing.extend(drawing.missing_letters(form))
        return drawing.encode(form)

    write_picture(output, render)
    if missing:
        say(f"The font lacks {listed_values(missing)}. An .svg file shows every script.")
    say(f"Saved the picture as {output}")


def _member(model: Model, index: int) -> Model:
    if not (n_trees := len(model.classifier.trees)):
        problem = f"This model is a {model.classifier.noun}, and has no member trees."
        raise InputError(problem, "Leave out --member.")
    if not 0 <= index < n_trees:
        raise InputError(f"There is no member {index}. The trees are numbered 0 to {n_trees - 1}.")
    say(*model.classifier.tree_notes(index))
    return model.members(slice(index, index + 1))[0]
