"""The plan that compares methods on one table, made without a config, as `c45ens evaluate` needs it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from c45ens.common.errors import Message, Option, Spell
from c45ens.common.wording import listed
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.catalogue import is_domain
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles import find_method, make_learner, method_name
from c45ens.ensembles.class_weights import check_class_weight
from c45ens.ensembles.costs import Costs
from c45ens.experiment.competitors.learner_spec import LearnerSpec
from c45ens.experiment.config.document import Place
from c45ens.experiment.config.domain_entries import DomainEntry, default_label
from c45ens.experiment.config.method_entries import MethodEntry
from c45ens.experiment.config.plan import Plan, make_plan
from c45ens.experiment.design import Settings

# Each of their trees is grown from the whole table, so they take nearly all the time on a large one.
_PAPER_ENSEMBLES = ("bagging", "boosting", "randomization")
DEFAULT_METHODS = ("c45", *_PAPER_ENSEMBLES, "robust")
FULL_SIZE_VALUES = 250_000  # rows times attributes; past it, the default ensembles shrink in proportion
FEWEST_TREES = 25


@dataclass(frozen=True)
class _RaiseAtOnce:
    """A `MistakeLog` that lets the first mistake through as it is, since there is no config to point into."""

    origin: str

    def catching(self, place: Place, within: str = "") -> AbstractContextManager[None]:
        return nullcontext()

    def raise_mistakes(self) -> None:
        pass


def plan_one_table(
    file: str,
    options: ReadOptions,
    methods: Sequence[str],
    size: int | None,
    settings: Settings,
    spell: Spell,
    class_weight: ClassWeight,
    costs_for: Callable[[Sequence[Label]], Costs],
) -> Plan:
    """The baseline and then `methods`, on a file or a bundled domain, without noise.

    `size` is for the methods that take one, and `class_weight` for all but the baseline. `costs_for` is given
    the data's classes, since costs that are written as text cannot be read without them.
    """
    # A misspelt method is refused before a long file is read.
    chosen = {
        name: find_method(name) for name in map(method_name, ["majority", *(methods or DEFAULT_METHODS)])
    }
    data = load_dataset(file, options)
    smaller = {} if methods or size is not None else _smaller_sizes(data)
    if smaller:
        data = replace(data, notices=(*data.notices, _sizes_notice(smaller)))

    entries = {}
    for name, method in chosen.items():
        own_size = smaller.get(name, size) if method.default_size else None
        learner = make_learner(name, None, settings.tree, own_size)
        spec = LearnerSpec.of_learner(learner, name)
        entries[name] = MethodEntry((), spec if method.is_baseline else spec.with_class_weight(class_weight))

    source = file if is_domain(file) else Path(file).expanduser()
    label = default_label(source)
    domain = DomainEntry((), source, options, noise=(0.0,), costs=costs_for(data.schema.classes))
    log = _RaiseAtOnce(label)
    plan = make_plan(f"evaluate-{label}", settings, {label: domain}, entries, log, spell, load=lambda _: data)
    check_class_weight(class_weight, data.schema.classes)  # also if only the baseline runs
    return plan


def _smaller_sizes(data: Dataset) -> dict[str, int]:
    """The ensembles' sizes that keep a first look at a large table quick. A small table needs none."""
    n_values = len(data) * len(data.schema.used)
    if n_values <= FULL_SIZE_VALUES:
        return {}
    usual = {name: find_method(name).default_size or 0 for name in _PAPER_ENSEMBLES}
    return {name: max(size * FULL_SIZE_VALUES // n_values, FEWEST_TREES) for name, size in usual.items()}


def _sizes_notice(sizes: dict[str, int]) -> Message:
    each = listed([f"{name} has {size}" for name, size in sizes.items()])
    return Message(
        f"The table is large, so the ensembles have fewer trees than usual, and may score worse: {each}.",
        "A method that you name, as with ",
        Option("method", "boosting"),
        ", has its full size.",
    )
