"""A model told in words, or as data for JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted, listed, printable
from c45ens.ensembles import RuleSet
from c45ens.inspection.rule_list import rule_records, rule_size, rule_text
from c45ens.inspection.trees.export import to_records
from c45ens.inspection.trees.indented import legend, to_text
from c45ens.inspection.trees.leaf_rules import to_rules
from c45ens.models.model import Model
from c45ens.tree import Tree

if TYPE_CHECKING:
    from c45ens.inspection.drawing.diagram import Drawing

_LONGEST_LIST = 20
_BAR_WIDTH = 30
_ROW_LISTS = {"suspects": "Suspect labels", "asked": "Labels asked for"}  # a record's lists of row indices


def only_tree(model: Model, chooser: str | Option) -> Tree:
    if isinstance(model.classifier, RuleSet):
        raise InputError("This model is a rule set, and has no tree.", "Print it as text or as rules.")
    if model.tree is None:
        last = len(model.classifier.trees) - 1
        raise InputError(
            "This model is not a single tree.", "Choose one with ", chooser, f", for N from 0 to {last}."
        )
    return model.tree


def draw(model: Model, chooser: str | Option, max_depth: int | None = None) -> "Drawing":
    from c45ens.inspection.drawing.diagram import Drawing  # matplotlib is slow to import

    return Drawing(only_tree(model, chooser), model.schema, max_depth=max_depth, weighted=model.is_weighted)


def as_rules(model: Model, chooser: str | Option) -> str:
    if isinstance(model.classifier, RuleSet):
        return rule_text(model)
    return to_rules(only_tree(model, chooser), model.schema)


def describe(model: Model) -> str:
    """The summary, then the tree or rules; or, for an ensemble, the importances."""
    if isinstance(model.classifier, RuleSet):
        return f"{summarize(model)}\n{rule_text(model)}"
    if tree := model.tree:
        key = legend(tree, model.pruned, model.is_weighted)
        return f"{summarize(model)}\n{key}\n\n{to_text(tree, model.schema)}"
    return f"{summarize(model)}\n{''.join(_importance_lines(model))}"


def summarize(model: Model) -> str:
    learner, schema = model.learner, model.schema
    changed = learner.options.model_dump(exclude_defaults=True) | learner.tree.model_dump(
        exclude_defaults=True
    )
    settings = ["pruned" if model.pruned else "unpruned", *(f"{k}={v}" for k, v in changed.items())]
    facts = {
        "Method": f"{learner.declared.title} ({', '.join(settings)})",
        "Target": f"{schema.target} ({_listed(schema.classes)})",
        "Trained on": f"{counted(model.n_rows, 'row')}, {counted(len(schema.attributes), 'column')}",
        "Size": _size(model),
    }
    if weights := learner.class_weight:
        pairs = [weights] if isinstance(weights, str) else [f"{label}: {value:g}" for label, value in weights]
        facts["Class weights"] = _listed(pairs)
    if costs := learner.costs:
        facts["Costs"] = _listed([f"{true} predicted as {said}: {cost:g}" for true, said, cost in costs])
    if unused := model.unused():
        facts["Unused"] = _listed([f"{name} ({why})" for name, why in unused.items()])
    if model.tree and model.tree.node_count == 1:
        facts["One leaf"] = _why_one_leaf(model, model.tree)
    for key, value in model.record.items():
        if key in _ROW_LISTS and isinstance(value, list):
            facts[_ROW_LISTS[key]] = _rows(value)
        elif key != "verdicts":  # on the suspects, for a table of their own
            facts.setdefault(key.replace("_", " ").capitalize(), _recorded(value))
    width = max(map(len, facts)) + 2
    return "".join(f"{printable(f'{name}:'):{width}}{printable(fact)}\n" for name, fact in facts.items())


def as_data(model: Model) -> dict[str, Any]:
    names = [attribute.name for attribute in model.schema.attributes]
    data = {
        **model.learner.describe(),
        "pruned": model.pruned,
        "seed": model.seed,
        "n_rows": model.n_rows,
        **asdict(model.schema),
        "record": model.record,
        "importances": dict(zip(names, model.importances().tolist(), strict=True)),
        "tree_sizes": [tree.node_count for tree in model.classifier.trees],
    }
    if isinstance(model.classifier, RuleSet):
        return data | rule_records(model, model.classifier)
    return data | {"nodes": to_records(model.tree, model.schema)} if model.tree else data


def _listed(items: Any) -> str:
    return listed(items, _LONGEST_LIST, last=", ")


def _recorded(value: Any) -> str:
    if isinstance(value, list):
        return _listed([_recorded(item) for item in value]) or "none"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _rows(indices: list[Any]) -> str:
    numbers = [index + 1 for index in indices if isinstance(index, int)]
    return f"{len(numbers):,} (training rows {_listed(numbers)})" if numbers else "none"


def _size(model: Model) -> str:
    if isinstance(model.classifier, RuleSet):
        return rule_size(model.classifier)
    if tree := model.tree:
        if tree.node_count == 1:
            return "1 node, a leaf"
        return f"{tree.node_count:,} nodes, {tree.leaf_count:,} of them leaves; depth {tree.depths.max():,}"
    sizes = [tree.node_count for tree in model.classifier.trees]
    trees = f"{counted(len(sizes), 'tree')} of {np.mean(sizes or 0):,.1f} nodes on average"
    members = model.classifier.n_members
    return trees if members == len(sizes) else f"{counted(members, 'member')}, with {trees}"


def _why_one_leaf(model: Model, tree: Tree) -> str:
    cases, least = float(tree.nodes["weight"][0]), model.learner.tree.min_cases
    if model.learner.method == "majority":
        return "the baseline tests no column."
    if np.count_nonzero(tree.distributions[0]) < 2:
        return "all training cases are of one class."
    if cases < 2 * least:
        return (
            f"{cases:g} cases are too few to split, since a test needs two branches of at least {least} "
            f"(min_cases). Add rows{' or lower min_cases' if least > 1 else ''}."
        )
    if all(attribute.unused for attribute in model.schema.attributes):
        return "no column can be tested."
    if model.pruned:
        return "no test lowered the estimated error. Try it unpruned, or with a higher confidence."
    return f"no test with two branches of at least {least} cases (min_cases) lowered the error."


def _importance_lines(model: Model) -> Iterator[str]:
    shares = model.importances()
    order = [index for index in np.argsort(-shares, kind="stable") if shares[index] > 0]
    yield "Attribute importances (share of the information gained):\n" if order else "No tree has a test.\n"
    for index in order:
        bar = "#" * round(_BAR_WIDTH * shares[index] / shares.max())
        yield f"{shares[index]:7.1%}  {bar:{_BAR_WIDTH}}  {printable(model.schema.attributes[index].name)}\n"
