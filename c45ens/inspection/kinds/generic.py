"""The functions that dispatch on the kind of classifier, each with its default.

`classifier` is always `model.classifier`. It comes first because `singledispatch` chooses by the first
argument; the model adds the names, the costs and the settings.
"""

from functools import singledispatch
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import counted, printable
from c45ens.ensembles import Classifier
from c45ens.inspection.explain.contributions import Contributions, Contributor, RawInputs, propagate
from c45ens.inspection.explain.decision_paths import Reasoner, TreeReasons
from c45ens.inspection.trees.export import to_records
from c45ens.inspection.trees.indented import legend, to_text
from c45ens.inspection.trees.leaf_rules import to_rules
from c45ens.models.model import Model

_BAR_WIDTH = 30  # characters, for the most important attribute


@singledispatch
def size_of(classifier: Classifier, model: Model) -> str | None:
    """The summary's "Size" line, or None to leave it out."""
    if tree := model.tree:
        if tree.node_count == 1:
            return "1 node, a leaf"
        return f"{tree.node_count:,} nodes, {tree.leaf_count:,} of them leaves; depth {tree.depths.max():,}"
    members = counted(classifier.n_members, "member")
    sizes = [tree.node_count for tree in classifier.trees]
    if not sizes:
        return members if classifier.n_members > 1 else None
    trees = f"{counted(len(sizes), 'tree')} of {np.mean(sizes):,.1f} nodes on average"
    return trees if classifier.n_members == len(sizes) else f"{members}, with {trees}"


@singledispatch
def text_of(classifier: Classifier, model: Model) -> str:
    """The lines below the summary: the classifier's own description, or its tree, or its importances."""
    if (description := classifier.describe(model.schema)) is not None:
        return description
    if tree := model.tree:
        return f"{legend(tree, model.pruned, model.is_weighted)}\n\n{to_text(tree, model.schema)}"
    return _importance_chart(model)


@singledispatch
def rules_as_text(classifier: Classifier, model: Model) -> str | None:
    """The classifier as if-then rules, or None if it cannot be written so."""
    return to_rules(model.tree, model.schema) if model.tree else None


@singledispatch
def data_of(classifier: Classifier, model: Model) -> dict[str, Any]:
    """The keys that this kind adds to the JSON that every model has."""
    return {"nodes": to_records(model.tree, model.schema)} if model.tree else {}


@singledispatch
def reasons_of(classifier: Classifier, model: Model) -> Reasoner | None:
    """A function that gives the tests that each row passes, or None if no tests decide alone."""
    return TreeReasons(model.tree, model.schema) if model.tree else None


@singledispatch
def contributions_of(classifier: Classifier) -> Contributor:
    """A function that splits the classifier's probabilities for some rows into contributions.

    It is prepared once and called for each block of rows. It needs no model, since it also serves for the
    members of other classifiers. The default treats the classifier as a black box, and asks it again with
    values made unknown.
    """

    def contribute(X: Floats) -> Contributions:
        return propagate(classifier.predict_proba, [RawInputs(X)], classifier.predict_proba(X))

    return contribute


def _importance_chart(model: Model) -> str:
    """A bar for each attribute that matters, the most important first."""
    shares = model.importances()
    has_trees = bool(model.classifier.trees)
    order = [index for index in np.argsort(-shares, kind="stable") if shares[index] > 0]
    if not order:
        return "No tree has a test.\n" if has_trees else ""
    measure = " (share of the information gained)" if has_trees else ""
    lines = [f"Attribute importances{measure}:\n"]
    for index in order:
        bar = "#" * round(_BAR_WIDTH * shares[index] / shares.max())
        name = printable(model.schema.attributes[index].name)
        lines.append(f"{shares[index]:7.1%}  {bar:{_BAR_WIDTH}}  {name}\n")
    return "".join(lines)
