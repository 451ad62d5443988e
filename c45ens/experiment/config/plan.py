"""From a config to a checked design with its data. Every mistake is named before anything is fitted."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from c45ens.common.errors import InputError, Message, Option, Spell
from c45ens.common.files import bundled
from c45ens.common.limits import check_limit
from c45ens.common.names import canonical
from c45ens.common.options import read_rate
from c45ens.common.wording import quoted, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.formats.text import read_text
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles.class_weights import check_class_weight
from c45ens.ensembles.costs import cost_matrix
from c45ens.experiment.config.checks import check_folds, check_test, fold_notices
from c45ens.experiment.config.document import Document, from_yaml
from c45ens.experiment.config.domain_entries import DomainEntry, read_domains, read_noise_kind
from c45ens.experiment.config.fields import read_each, read_model, read_size, with_keys
from c45ens.experiment.config.method_entries import read_methods, read_trees
from c45ens.experiment.config.weighing import costs_at
from c45ens.experiment.design import Design, LearnerSpec, MethodInfo, Settings
from c45ens.experiment.external.rivals import check_takes_weights, gives_probabilities
from c45ens.experiment.spelling import GROUPS, as_key, typed
from c45ens.tree.settings import TreeSettings

ConfigSource = str | PathLike[str] | Mapping[str, Any]

DEFAULT_METHODS = ["c45", "randomization", "bagging", "boosting"]
_AXES = ("domain", "method", "noise", "noise_kind", "ensemble_size", "class_weight", "costs")


@dataclass(frozen=True)
class Plan:
    design: Design
    datasets: dict[str, Dataset]  # by label
    all_domains: bool  # false if only some of the config's domains are to be run
    notices: list[
        Message
    ]  # about the data and its folds, in the user's words, each placed at its domain's label
    spell: Spell = as_key  # the user's way to write an option


def bundled_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}


def find_config(name: str | PathLike[str]) -> Path:
    """The file at that path, else the bundled config of that name."""
    path, configs = Path(name), bundled_configs()
    if path.exists() and not path.is_dir():
        return path
    if (known := canonical(str(name), configs)) in configs:
        return configs[known]
    if (spelt_out := Path(f"{path}.yaml")).is_file():
        return spelt_out
    fix = f"{suggestion(path.stem, configs)} `c45ens init` starts one of your own."
    raise InputError("this is neither a file nor a bundled config.", fix, place=str(name))


def load_plan(config: ConfigSource, only: Iterable[str] = ()) -> Plan:
    """Read a config, from a file or a mapping, and load its domains, or `only` those."""
    if isinstance(config, Mapping):
        return _plan(Document(config, "config"), "experiment", Path(), list(only))
    path = find_config(config)
    if path.suffix.lower() in (".csv", ".tsv", ".arff", ".xlsx", ".parquet", ".data", ".names", ".gz"):
        fix = "Run `c45ens init`, and name the file under `domain`."
        raise InputError("this is data, not a config.", fix, place=path)
    check_limit("config bytes", path.stat().st_size, str(path))
    name = path.stem.strip(".") or "experiment"
    return _plan(from_yaml(read_text(path), str(path)), name, path.parent, list(only))


def _plan(document: Document, name: str, base: Path, only: list[str]) -> Plan:
    if not isinstance(document.value, dict):
        problem = f"a config holds keys and values, such as `domain: sonar`, not {quoted(document.value)}."
        raise InputError(problem, "`c45ens init` writes one to start from.", place=document.origin)
    values = with_keys(document, (), document.value, [*_AXES, *Settings.model_fields])
    axes = {key: values.pop(key) for key in _AXES if key in values}
    tree = values.pop("tree", {})
    tree = with_keys(document, ("tree",), tree, TreeSettings.model_fields) if isinstance(tree, dict) else tree
    trees = read_trees(
        document, ("tree",), tree
    )  # each method has its own; the first serves the report's tree
    settings = _read_settings(document, values | ({"tree": trees[0][1]} if trees else {}))
    noise = read_each(document, ("noise",), axes.get("noise", 0), read_rate)
    size = axes.get("ensemble_size")
    sizes = () if size is None else read_each(document, ("ensemble_size",), size, read_size)
    methods = read_methods(
        document,
        axes.get("method", DEFAULT_METHODS),
        tree if isinstance(tree, dict) else {},
        sizes,
        axes.get("class_weight"),
        base,
    )
    if "domain" not in axes:
        document.complain(
            ("domain",), "is required.", "Name a bundled domain or a file, as in `domain: sonar`."
        )
        document.raise_mistakes()
    costs = costs_at(document, (), axes.get("costs"))
    kinds = read_each(document, ("noise_kind",), axes.get("noise_kind", "uniform"), read_noise_kind)
    entries = read_domains(document, axes["domain"], noise, kinds, base, costs)
    chosen = _choose(document, entries, only)

    # Every series has at least one cell a repeat, so most oversized grids are refused before data is read.
    n_series = len(methods) * sum(len(entry.noise) for entry in chosen.values())
    check_limit("experiment cells", n_series * settings.evaluation.repeats, document.origin)
    datasets = {}
    for label, entry in chosen.items():
        with document.catching(entry.place):
            datasets[label] = load_dataset(entry.source, entry.options).case_by_case()
            _check_domain(label, datasets[label], entry, settings)
    with document.catching(("evaluation",)):
        check_test(settings.evaluation, any(data.n_test for data in datasets.values()))
    for label, data in datasets.items():
        entry = chosen[label]
        is_own = entry.costs is not costs
        with document.catching(entry.place if is_own else (), within=f"on {label}"):
            cost_matrix(entry.costs, data.schema.classes)
    for (place, method), (label, data) in product(methods.values(), datasets.items()):
        with document.catching(place, within=f"on {label}"):
            if isinstance(method.settings, LearnerSpec):
                method.settings.learner.check(data.schema)
            elif data.weights is not None or method.settings.class_weight:
                check_class_weight(method.settings.class_weight, data.schema.classes)
                check_takes_weights(method)
    document.raise_mistakes()

    labelled = {label: method for label, (_, method) in methods.items()}
    plan = make_plan(name, settings, chosen, datasets, labelled, as_key)
    check_limit("experiment cells", plan.design.n_cells, document.origin)
    return replace(plan, all_domains=len(chosen) == len(entries))


def make_plan(
    name: str,
    settings: Settings,
    entries: dict[str, DomainEntry],
    datasets: dict[str, Dataset],
    methods: dict[str, MethodInfo],
    spell: Spell,
) -> Plan:
    """From parts that were checked, each by label."""
    domains = {label: entries[label].describe(data, settings.evaluation) for label, data in datasets.items()}
    notices = [
        Message(_without_folders(notice.words(spell), entries[label]), place=label)
        for label, data in datasets.items()
        for notice in _notices(data, entries[label], settings)
    ]
    if any(domain.costs for domain in domains.values()):
        notices += [
            Message("It gives no probabilities, so its predictions ignore the costs.", place=label)
            for label, method in methods.items()
            if not gives_probabilities(method)
        ]
    return Plan(Design(name, settings, domains, methods), datasets, True, notices, spell)


def _notices(data: Dataset, entry: DomainEntry, settings: Settings) -> Iterator[Message]:
    yield from data.notices
    if data.weights is not None:
        once = "once" if data.weights.all() else "once, even one of weight 0"
        yield Message(
            f"Its weights are {data.weighting}. They apply in training; errors count each test row {once}."
        )
    if not isinstance(entry.source, str):  # a bundled domain is what it is
        yield from fold_notices(data, settings, min(entry.noise), entry.noise_kind)


def _without_folders(text: str, entry: DomainEntry) -> str:
    """Notices end up in the report, so they name a file without saying where it is."""
    for file in (entry.source, entry.options.test):
        if isinstance(file, Path) and file.parent.name:
            text = text.replace(str(file.with_suffix("")), file.stem)
    return text


def _read_settings(document: Document, values: dict[str, Any]) -> Settings:
    for group, model in GROUPS.items():
        if group in values and not isinstance(values[group], model):
            values[group] = read_model(document, (group,), model, values[group])
        for key in values.keys() & model.model_fields.keys():
            document.complain(
                (key,), f"belongs under `{group}`.", "Write ", Option(key, typed(values.pop(key))), "."
            )
    return read_model(document, (), Settings, values, beside=_AXES)


def _choose(document: Document, entries: dict[str, DomainEntry], only: list[str]) -> dict[str, DomainEntry]:
    wanted = [canonical(label, entries) for label in only]
    if not document.mistakes:  # else it may be the very entry that could not be read
        for label in wanted:
            if label not in entries:
                problem = f"{document.origin} has no domain {label!r}."
                raise InputError(problem, suggestion(label, entries), place=Option("domains"))
    return {label: entry for label, entry in entries.items() if not only or label in wanted}


def _check_domain(label: str, data: Dataset, entry: DomainEntry, settings: Settings) -> None:
    check_folds(label, data, settings)
    if any(entry.noise) and np.count_nonzero(np.bincount(data.y)) < 2:
        raise InputError(
            f"{label} has one class, so noise has no other to change a label to.", "Use noise 0."
        )
