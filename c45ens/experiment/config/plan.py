"""From a config to a checked design with its data. Every mistake is named before anything is fitted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from c45ens.common.errors import InputError, Message, Option, Spell
from c45ens.common.files import bundled
from c45ens.common.limits import check_limit
from c45ens.common.names import canonical
from c45ens.common.options import read_rate
from c45ens.common.wording import quoted, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.folds import Folds
from c45ens.datasets.formats.charsets import read_text
from c45ens.ensembles.class_weights import read_class_weight
from c45ens.ensembles.costs import read_costs
from c45ens.experiment.config.checks import MistakeLog, load_and_check
from c45ens.experiment.config.document import Document, from_yaml
from c45ens.experiment.config.domain_entries import DomainEntry, read_domains, read_noise_kind
from c45ens.experiment.config.fields import read_each, read_model, read_one, read_size, with_keys
from c45ens.experiment.config.leaks import find_leaks
from c45ens.experiment.config.method_entries import MethodEntry, SharedSettings, read_methods, read_trees
from c45ens.experiment.config.notices import domain_notices
from c45ens.experiment.design import Design, MethodInfo, Settings
from c45ens.experiment.spelling import GROUPS, as_key, typed
from c45ens.experiment.splits import make_partition
from c45ens.tree.settings import TreeSettings

ConfigSource = str | PathLike[str] | Mapping[str, Any]

DEFAULT_METHODS = ["c45", "randomization", "bagging", "boosting"]
# The top-level keys that become domains and methods. The others are the fields of `Settings`.
_AXES = ("domain", "method", "noise", "noise_kind", "ensemble_size", "class_weight", "costs")
_DATA_SUFFIXES = (".csv", ".tsv", ".arff", ".xlsx", ".parquet", ".data", ".names", ".gz")


@dataclass(frozen=True)
class Plan:
    """A design that is ready to run."""

    design: Design
    datasets: dict[str, Dataset]  # by label
    notices: list[Message]  # already in the user's words, each placed at a domain's or a method's label
    spell: Spell  # the user's way to write an option
    all_domains: bool = True  # false if only some of the config's domains are to be run

    @property
    def warnings(self) -> list[Message]:
        """Each domain's warnings, in the user's words. A verdict opens with them, so they are no notices."""
        return [
            Message(warning.words(self.spell), place=label)
            for label, domain in self.design.domains.items()
            for warning in domain.warnings
        ]


def bundled_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}


def find_config(name: str | PathLike[str]) -> Path:
    """The file at that path, else the bundled config of that name, else the path with ".yaml" added."""
    path, configs = Path(name), bundled_configs()
    if path.exists() and not path.is_dir():
        return path
    if (known := canonical(str(name), configs)) in configs:
        return configs[known]
    if (with_suffix := Path(f"{path}.yaml")).is_file():
        return with_suffix
    fix = f"{suggestion(path.stem, configs)} `c45ens init` starts one of your own."
    raise InputError("this is neither a file nor a bundled config.", fix, place=str(name))


def load_plan(config: ConfigSource, only: Iterable[str] = ()) -> Plan:
    """Read a config, from a file or a mapping, and load its domains, or `only` those."""
    if isinstance(config, Mapping):
        return _read_plan(Document(config, "config"), "experiment", Path(), list(only))
    path = find_config(config)
    if path.suffix.lower() in _DATA_SUFFIXES:
        fix = "Run `c45ens init`, and name the file under `domain`."
        raise InputError("this is data, not a config.", fix, place=path)
    check_limit("config bytes", path.stat().st_size, str(path))
    name = path.stem.strip(".") or "experiment"
    return _read_plan(from_yaml(read_text(path), str(path)), name, path.parent, list(only))


def make_plan(
    name: str,
    settings: Settings,
    domains: dict[str, DomainEntry],
    methods: dict[str, MethodEntry],
    log: MistakeLog,
    spell: Spell,
    load: Callable[[DomainEntry], Dataset] = DomainEntry.load,
) -> Plan:
    """Check resolved entries, each under its label, and put them together. Mistakes go to `log`."""
    datasets = load_and_check(domains, methods, settings, log, load)
    # The user can do nothing about a bundled domain's rows, so only the others' folds are looked at.
    folds = {
        label: _first_folds(data, settings)
        for label, data in datasets.items()
        if not isinstance(domains[label].source, str)
    }
    infos = {label: domains[label].describe(data, settings.evaluation) for label, data in datasets.items()}
    for label, first in folds.items():
        infos[label] = replace(infos[label], leaks=find_leaks(datasets[label], first))
    design = Design(
        name=name,
        settings=settings,
        domains=infos,
        methods={label: MethodInfo.of(method.spec) for label, method in methods.items()},
    )
    check_limit("experiment cells", design.n_cells, log.origin)
    notices = [
        Message(text, place=label)
        for label, data in datasets.items()
        for text in domain_notices(data, folds.get(label), domains[label], settings, spell)
    ]
    if any(domain.costs for domain in design.domains.values()):
        notices += [
            Message("It gives no probabilities, so its predictions ignore the costs.", place=label)
            for label, method in methods.items()
            if not method.spec.gives_probabilities
        ]
    return Plan(design, datasets, notices, spell)


def _first_folds(data: Dataset, settings: Settings) -> Folds:
    """Those of the first repeat, without noise."""
    return make_partition(data, settings.seed, 0.0, settings.evaluation.folds, repeat=0, fold=0).folds


def _read_plan(document: Document, name: str, base: Path, only: list[str]) -> Plan:
    """Paths and modules are looked for in the folder `base`."""
    if not isinstance(document.value, dict):
        problem = f"a config holds keys and values, such as `domain: sonar`, not {quoted(document.value)}."
        raise InputError(problem, "`c45ens init` writes one to start from.", place=document.origin)
    values = with_keys(document, (), document.value, [*_AXES, *Settings.model_fields])
    axes = {key: values.pop(key) for key in _AXES if key in values}
    tree = values.pop("tree", {})
    if isinstance(tree, dict):
        tree = with_keys(document, ("tree",), tree, TreeSettings.model_fields)
    settings = _read_settings(document, values, tree)
    rates = read_each(document, ("noise",), axes.get("noise", 0), read_rate)
    methods = _read_methods(document, axes, tree, base)
    domains = _read_domains(document, axes, rates, base)
    chosen = _choose(document, domains, only)

    # Every series has at least one cell a repeat, so most oversized grids are refused before data is read.
    n_series = len(methods) * sum(len(domain.noise) for domain in chosen.values())
    check_limit("experiment cells", n_series * settings.evaluation.repeats, document.origin)
    plan = make_plan(name, settings, chosen, methods, document, as_key)
    return replace(plan, all_domains=len(chosen) == len(domains))


def _read_settings(document: Document, values: dict[str, Any], tree: object) -> Settings:
    values = dict(values)
    if trees := read_trees(document, ("tree",), tree):
        # Each method has its own. The first of a grid serves for the trees that the report shows.
        _, values["tree"] = trees[0]
    for group, model in GROUPS.items():
        if group in values and not isinstance(values[group], model):
            values[group] = read_model(document, (group,), model, values[group])
        for key in values.keys() & model.model_fields.keys():
            option = Option(key, typed(values.pop(key)))
            document.complain((key,), f"belongs under `{group}`.", "Write ", option, ".")
    return read_model(document, (), Settings, values, beside=_AXES)


def _read_methods(
    document: Document, axes: dict[str, Any], tree: object, base: Path
) -> dict[str, MethodEntry]:
    sizes: tuple[int, ...] = ()
    if "ensemble_size" in axes:
        sizes = read_each(document, ("ensemble_size",), axes["ensemble_size"], read_size)
    shared = SharedSettings(
        tree=tree if isinstance(tree, dict) else {},
        sizes=sizes,
        class_weight=read_one(document, (), axes.get("class_weight"), read_class_weight),
    )
    return read_methods(document, axes.get("method", DEFAULT_METHODS), shared, base)


def _read_domains(
    document: Document, axes: dict[str, Any], rates: tuple[float, ...], base: Path
) -> dict[str, DomainEntry]:
    if "domain" not in axes:
        fix = "Name a bundled domain or a file, as in `domain: sonar`."
        document.complain(("domain",), "is required.", fix)
        document.raise_mistakes()
    costs = read_one(document, (), axes.get("costs"), read_costs)
    kinds = read_each(document, ("noise_kind",), axes.get("noise_kind", "uniform"), read_noise_kind)
    return read_domains(document, axes["domain"], rates, kinds, base, costs)


def _choose(document: Document, domains: dict[str, DomainEntry], only: list[str]) -> dict[str, DomainEntry]:
    """The domains whose labels are in `only`, or all of them if it is empty."""
    wanted = [canonical(label, domains) for label in only]
    if not document.mistakes:  # else an unknown label may be that of an entry that could not be read
        for label in wanted:
            if label not in domains:
                problem = f"{document.origin} has no domain {label!r}."
                raise InputError(problem, suggestion(label, domains), place=Option("domains"))
    return {label: domain for label, domain in domains.items() if not only or label in wanted}
