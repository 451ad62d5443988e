"""Tables whose attributes are other classifiers' answers."""

from collections.abc import Sequence

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.ensembles.task import Task
from c45ens.tree import Tree, grow_sides


def label_schema(schema: Schema, n_labels: int, also: Sequence[Attribute] = ()) -> Schema:
    """Columns that each hold a predicted class, and then `also`."""
    labels = (Attribute(f"member {i}", "nominal", schema.classes) for i in range(n_labels))
    return Schema((*labels, *also), schema.classes, schema.target)


def learn_over(task: Task, schema: Schema, answers: Floats, positions: Ints | slice) -> Tree:
    """C4.5 from `answers` to the true class. They have a row for each of task.rows[positions]."""
    table = Dataset(schema, answers, task.y[positions])
    (tree,) = grow_sides(table, task.cases[positions], task.settings, task.sides)
    return tree
