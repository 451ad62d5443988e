"""One tree for each of a user's own domains, kept so that the report can describe data that is gone."""

from collections.abc import Mapping
from pathlib import Path

from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import make_learner
from c45ens.experiment.design import Design
from c45ens.experiment.folder.layout import TREES
from c45ens.experiment.hashing import digest
from c45ens.models.model import Model, fit_model
from c45ens.models.storage import read_model, write_model

MAX_DOMAINS = 4  # a run on more is a study of methods, not of its data


def own_domains(design: Design) -> list[str]:
    """The domains from files and DataFrames, if they are few enough to describe one by one."""
    own = [label for label, domain in design.domains.items() if "name" not in domain.source]
    return own if len(own) <= MAX_DOMAINS else []


def tree_path(folder: Path, domain: str) -> Path:
    return folder / TREES / f"{digest(domain)[:12]}.model"  # a label need not be fit for a file name


def write_trees(folder: Path, design: Design, datasets: Mapping[str, Dataset]) -> None:
    """Store a pruned C4.5 tree for each of `own_domains`, grown on all its training rows, without noise."""
    for domain in own_domains(design):
        learner, data = make_learner("c45", tree=design.settings.tree), datasets[domain]
        model = fit_model(learner, data, data.training_weights(), prune=True, seed=0, jobs=1)
        (folder / TREES).mkdir(exist_ok=True)
        write_model(model, tree_path(folder, domain))


def read_tree(folder: Path, domain: str) -> Model | None:
    """The domain's stored tree, or None if it has none, as in a folder of version 1."""
    return read_model(path) if (path := tree_path(folder, domain)).is_file() else None
