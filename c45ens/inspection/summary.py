"""A model as text, rules, DOT, JSON or a drawing, and the summary that heads its text.

A form that needs one tree is refused for an ensemble. The refusal names `member_option`, which is how the
caller's user picks one member: a flag on the command line, and an attribute in Python.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import aligned, counted, listed, printable, quoted
from c45ens.ensembles.declaration import meaning_of
from c45ens.ensembles.robust.suspects import LISTED, recorded_verdicts, suspect_rows
from c45ens.inspection.kinds import data_of, rules_as_text, size_of, text_of
from c45ens.inspection.trees.export import to_dot
from c45ens.models.description import LearnerDescription
from c45ens.models.model import Model
from c45ens.tree import Tree

if TYPE_CHECKING:
    from c45ens.inspection.drawing.diagram import Drawing

_LONGEST_LIST = 20  # items
_MOST_MISTAKES = 0.1  # of a class's rows; a longer list of surprising labels is hardly one of mistakes


def describe(model: Model) -> str:
    """The summary, then what the classifier has learnt: its tree, its rules or its importances."""
    if text := text_of(model.classifier, model):
        return f"{summarize(model)}\n{text}"
    return summarize(model)


def as_rules(model: Model, member_option: str | Option) -> str:
    """A rule set's rules, or a rule for each leaf of a tree."""
    rules = rules_as_text(model.classifier, model)
    if rules is None:
        raise _not_one_tree(model, member_option)
    return rules


def as_dot(model: Model, member_option: str | Option) -> str:
    """The tree in Graphviz's language."""
    return to_dot(only_tree(model, member_option), model.schema)


def as_data(model: Model) -> dict[str, Any]:
    """The model in JSON's types."""
    return {
        **LearnerDescription.of(model.learner).as_json(),
        "pruned": model.pruned,
        "seed": model.seed,
        "n_rows": model.n_rows,
        **asdict(model.schema),
        "record": model.record,
        "importances": dict(zip(model.schema.names, model.importances().tolist(), strict=True)),
        "tree_sizes": [tree.node_count for tree in model.classifier.trees],
        **data_of(model.classifier, model),
    }


def draw(model: Model, member_option: str | Option, max_depth: int | None = None) -> "Drawing":
    """The tree laid out as a picture, `max_depth` tests deep or as far as a page holds."""
    from c45ens.inspection.drawing.diagram import Drawing  # matplotlib is slow to import

    tree = only_tree(model, member_option)
    return Drawing(tree, model.schema, max_depth=max_depth, weighted=model.is_weighted)


def only_tree(model: Model, member_option: str | Option) -> Tree:
    """The tree that the model consists of. For any other model, the InputError says what to do instead."""
    if model.tree is None:
        raise _not_one_tree(model, member_option)
    return model.tree


def _not_one_tree(model: Model, member_option: str | Option) -> InputError:
    classifier = model.classifier
    if trees := classifier.trees:
        fix = "Choose one with ", member_option, f", for N from 0 to {len(trees) - 1}."
        return InputError("This model is not a single tree.", *fix)
    forms = "as text" if rules_as_text(classifier, model) is None else "as text or as rules"
    return InputError(f"This model is a {classifier.noun}, and has no tree.", f"Print it {forms}.")


def suspect_columns(model: Model, labels: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The training rows whose labels surprise the model, by column; empty if it does not look for any.

    `labels` spells each of the model's classes. "row" has positions in the training data, from 0. The other
    columns are left out if the method recorded only the rows.
    """
    rows = suspect_rows(model.record)
    if rows is None:
        return {}
    columns: dict[str, NDArray[Any]] = {"row": rows}
    if verdicts := recorded_verdicts(model.record):
        columns["label"] = labels.take(verdicts.label)
        columns["suggested"] = labels.take(verdicts.suggested)
        columns["score"] = verdicts.score
    return columns


def suspect_notices(model: Model) -> list[Message]:
    """What whoever reads the list of surprising labels should know."""
    shares = zip(model.schema.classes, model.record.get(LISTED, ()), strict=False)
    large = [f"{share:.0%} of class {quoted(label)}" for label, share in shares if share > _MOST_MISTAKES]
    if not large:
        return []
    meaning = "So many are more likely real outcomes that the columns cannot predict than wrong labels."
    return [Message(f"The surprising labels include {listed(large)}. {meaning}")]


def summarize(model: Model) -> str:
    """A line for each fact: how the model was trained, its size, and what its method recorded."""
    learner, schema = model.learner, model.schema
    facts = {
        "Method": _method_and_settings(model),
        "Target": f"{schema.target} ({_listed(schema.classes)})",
        "Trained on": f"{counted(model.n_rows, 'row')}, {counted(len(schema.attributes), 'column')}",
    }
    if size := size_of(model.classifier, model):
        facts["Size"] = size
    if isinstance(learner.class_weight, str):
        facts["Class weights"] = learner.class_weight
    elif learner.class_weight:
        facts["Class weights"] = _listed([f"{label}: {factor:g}" for label, factor in learner.class_weight])
    if learner.costs:
        costs = [f"{true} predicted as {predicted}: {cost:g}" for true, predicted, cost in learner.costs]
        facts["Costs"] = _listed(costs)
    if unused := model.unused():
        facts["Unused"] = _listed([f"{name} ({why})" for name, why in unused.items()])
    if model.tree and model.tree.node_count == 1:
        facts["One leaf"] = _why_one_leaf(model, model.tree)
    for title, fact in _recorded_facts(model):
        facts.setdefault(title, fact)  # a method's record cannot hide a fact above
    rows = [(printable(f"{title}:"), printable(fact)) for title, fact in facts.items()]
    return "".join(f"{line}\n" for line in aligned(rows, left=(0, 1), indent=0, gap=1))


def _method_and_settings(model: Model) -> str:
    """The method's title, with the pruning and each setting that is not at its default."""
    changed = model.learner.options.model_dump(exclude_defaults=True)
    changed |= model.learner.tree.model_dump(exclude_defaults=True)
    settings = [f"{name}={value}" for name, value in changed.items()]
    if model.classifier.depends_on_pruning:
        settings.insert(0, "pruned" if model.pruned else "unpruned")
    title = model.learner.declared.title
    return f"{title} ({', '.join(settings)})" if settings else title


def _recorded_facts(model: Model) -> list[tuple[str, str]]:
    """The title and the text of each entry of the record that belongs in a summary."""
    facts = []
    for key, value in model.record.items():
        title, holds = meaning_of(key)
        if holds == "rows" and isinstance(value, list):  # a model file may hold anything under any key
            facts.append((title, _spell_rows(value)))
        elif holds != "detail":
            facts.append((title, _spell_recorded(value)))
    return facts


def _spell_recorded(value: Any) -> str:
    if isinstance(value, list):
        return _listed([_spell_recorded(item) for item in value]) or "none"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _spell_rows(positions: list[Any]) -> str:
    numbers = [position + 1 for position in positions if isinstance(position, int)]
    return f"{len(numbers):,} (training rows {_listed(numbers)})" if numbers else "none"


def _listed(items: Sequence[object]) -> str:
    return listed(items, _LONGEST_LIST, last=", ")


def _why_one_leaf(model: Model, tree: Tree) -> str:
    cases, min_cases = float(tree.nodes["weight"][0]), model.learner.tree.min_cases
    if model.learner.declared.is_baseline:
        return "the baseline tests no column."
    if np.count_nonzero(tree.distributions[0]) < 2:
        return "all training cases are of one class."
    if cases < 2 * min_cases:
        advice = "Add rows or lower min_cases" if min_cases > 1 else "Add rows"
        return (
            f"{cases:g} cases are too few to split, since a test needs two branches of at least {min_cases} "
            f"(min_cases). {advice}."
        )
    if all(attribute.unused for attribute in model.schema.attributes):
        return "no column can be tested."
    if model.pruned:
        return "no test lowered the estimated error. Try it unpruned, or with a higher confidence."
    return f"no test with two branches of at least {min_cases} cases (min_cases) lowered the error."
