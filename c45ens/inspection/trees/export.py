"""A tree for other programs: Graphviz's DOT, and plain data for JSON."""

from typing import Any

from c45ens.datasets.schema import Schema
from c45ens.inspection.trees.outline import Outline
from c45ens.tree import Tree

# In a quoted label Graphviz expands both backslash sequences and HTML entities.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def to_dot(tree: Tree, schema: Schema) -> str:
    """A graph with a node for each of the tree's, and each test's outcomes on the edges."""
    tree = tree.in_full()
    outline = Outline(tree, schema)
    lines = ["digraph tree {", '  node [fontname="Helvetica"];', '  edge [fontname="Helvetica"];']
    for node in range(tree.node_count):
        if outline.is_leaf(node):
            lines.append(f"  {node} [label={_quoted(outline.label(node), outline.cases(node))}, shape=box];")
            continue
        lines.append(f"  {node} [label={_quoted(outline.name(node))}];")
        for child, outcome in zip(outline.children(node), outline.outcomes(node), strict=True):
            lines.append(f"  {node} -> {child} [label={_quoted(outcome)}];")
    return "\n".join(lines) + "\n}\n"


def _quoted(*lines: str) -> str:
    """A DOT string that shows these lines as they are."""
    return '"' + "\\n".join(line.translate(_DOT_ESCAPES) for line in lines) + '"'


def to_records(tree: Tree, schema: Schema) -> list[dict[str, Any]]:
    """One record per node, the root first. The list is flat, since JSON parsers limit nesting."""
    tree = tree.in_full()
    outline = Outline(tree, schema)
    records = []
    for node, distribution in enumerate(tree.distributions):
        record: dict[str, Any] = {
            "id": node,
            "class": schema.classes[outline.labels[node]],
            "cases": outline.weights[node],
            "errors": outline.errors[node],
            "distribution": distribution.tolist(),
        }
        if not outline.is_leaf(node):
            attribute = outline.attribute(node)
            record["attribute"] = attribute.name
            if outline.is_cut(node):
                record["threshold"] = outline.thresholds[node]
            else:
                branches = tree.branch_levels(node)
                record["values"] = [[attribute.levels[level] for level in branch] for branch in branches]
            record["children"] = list(outline.children(node))
        records.append(record)
    return records
