"""Which members to keep once all are grown. This is also called ensemble pruning."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.common.threads import checkpoint
from c45ens.ensembles._tallies import agreements
from c45ens.ensembles.options import SIZE, EnsembleOptions
from c45ens.ensembles.task import Member, Task
from c45ens.tree import predict_each

MAX_COMPARED = 5_000  # time and memory grow with the square of this
BLOCK_COMPARISONS = 2**26  # pairs of members times rows to compare between two checks for Ctrl-C


def check_comparable(options: EnsembleOptions, size: int) -> None:
    """Refuse an ensemble that is too large for its selection."""
    if options.selection in SELECTIONS and size > MAX_COMPARED:
        problem = f"{options.selection} selection compares all pairs of members, so it takes at most"
        raise InputError(f"{problem} {MAX_COMPARED:,}, not {size:,}.", "Use fewer.", place=SIZE)


def cohen_kappa(agreed: Floats, by_chance: Floats, total: float = 1.0) -> Floats:
    """Cohen's (1960) kappa of pairs that agree on `agreed` of `total` cases; 1 if both give only one class.

    `by_chance` is, summed over the classes, the product of the cases that each of the two gives that class.
    """
    room = total**2 - by_chance  # for agreement beyond chance
    varies = by_chance < total**2 * (1 - 1e-12)  # false where that room is only rounding
    return np.asarray(np.divide(agreed * total - by_chance, room, out=np.ones_like(room), where=varies))


def _compare(task: Task, members: Sequence[Member]) -> tuple[Floats, Floats, Floats]:
    """On the training cases: each member's accuracy, each pair's agreement, and that agreement by chance."""
    trees, n_classes = [member.tree for member in members], task.data.n_classes
    right, agreed = np.zeros(len(trees)), np.zeros((len(trees), len(trees)))
    totals = np.zeros((len(trees), n_classes))  # the weight of the cases that each member gives each class
    step = 1 + BLOCK_COMPARISONS // max(len(trees), 100) ** 2
    for start in range(0, len(task.rows), step):
        checkpoint()
        block = slice(start, start + step)
        labels, cases = predict_each(trees, task.data.X, task.rows[block]), task.cases[block]
        right += ((labels == task.y[block]) * cases).sum(axis=1)
        agreed += agreements(labels, cases)
        totals += [np.bincount(predicted, cases, n_classes) for predicted in labels]
    return right / task.total, agreed / task.total, totals @ totals.T / task.total**2


def lowest_kappa(task: Task, members: Sequence[Member], options: EnsembleOptions) -> list[int]:
    """Kappa pruning (Margineantu and Dietterich, 1997): the members of the pairs that agree least."""
    accuracy, agreement, chance = _compare(task, members)
    kappa = cohen_kappa(agreement, chance)
    first, second = np.triu_indices(len(members), 1)
    kept: set[int] = set()
    for pair in kappa[first, second].argsort(kind="stable"):
        # The more accurate comes first, since there may be only one place left.
        new = sorted({int(first[pair]), int(second[pair])} - kept, key=lambda t: (-accuracy[t], t))
        kept.update(new[: options.keep - len(kept)])
        if len(kept) == options.keep:
            break
    return sorted(kept)


def accurate_and_diverse(task: Task, members: Sequence[Member], options: EnsembleOptions) -> list[int]:
    """Greedy forward selection, by accuracy plus a reward for disagreeing with those already chosen."""
    accuracy, agreement, _ = _compare(task, members)
    disagreement = np.zeros(len(members))
    kept: list[int] = []
    for n_kept in range(options.keep):
        merit = accuracy + options.diversity * disagreement / max(n_kept, 1)
        merit[kept] = -np.inf
        kept.append(int(merit.argmax()))
        disagreement += 1 - agreement[kept[-1]]
    return kept


# Each returns the numbers of the members to keep. Out-of-bag selection acts during growth: see assembly.py.
SELECTIONS: Mapping[str, Callable[[Task, Sequence[Member], EnsembleOptions], list[int]]] = {
    "kappa": lowest_kappa,
    "diversity": accurate_and_diverse,
}
