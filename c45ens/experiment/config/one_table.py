"""The plan that compares methods on one table, made without a config."""

from collections.abc import Callable, Sequence
from pathlib import Path

from c45ens.common.errors import Spell
from c45ens.common.limits import check_limit
from c45ens.datasets.domains.catalogue import is_domain
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles import METHODS, make_learner
from c45ens.ensembles.class_weights import check_class_weight
from c45ens.ensembles.costs import Costs
from c45ens.experiment.config.checks import check_folds
from c45ens.experiment.config.domain_entries import DomainEntry, default_label
from c45ens.experiment.config.method_entries import describe_learner, method_name
from c45ens.experiment.config.plan import Plan, make_plan
from c45ens.experiment.config.weighing import weighed
from c45ens.experiment.design import Settings

DEFAULT_METHODS = ("c45", "bagging", "boosting", "randomization", "robust")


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
    """The baseline comes first, and has no class weights. `size` is for the methods that take one."""
    learners = {}
    for name in map(method_name, ["majority", *(methods or DEFAULT_METHODS)]):
        takes_size = name in METHODS and METHODS[name].default_size
        learners[name] = make_learner(name, None, settings.tree, size if takes_size else None)
    data = load_dataset(file, options).case_by_case()
    source = file if is_domain(file) else Path(file).expanduser()
    label = default_label(source)
    check_folds(label, data, settings)
    for learner in learners.values():
        learner.check(data.schema)
    check_class_weight(class_weight, data.schema.classes)
    entries = {label: DomainEntry((), source, options, (0.0,), costs_for(data.schema.classes))}
    described = {
        name: weighed(describe_learner(learner), None if name == "majority" else class_weight)
        for name, learner in learners.items()
    }
    plan = make_plan(f"evaluate-{label}", settings, entries, {label: data}, described, spell)
    check_limit("experiment cells", plan.design.n_cells, label)
    return plan
