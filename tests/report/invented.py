"""Result folders whose errors a test chooses, written by the runner's own store."""

import numpy as np
from click.testing import CliRunner

from c45ens.analysis.scores import Scores
from c45ens.cli.main import main
from c45ens.experiment.cell import Cell, Outcome, encode_cell
from c45ens.experiment.competitors.learner_spec import LearnerSpec
from c45ens.experiment.design import Design, DomainInfo, MethodInfo, Settings
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import FORMAT_VERSION, MANIFEST, Manifest, Missing
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.summary import write_summary
from c45ens.tree import TreeSettings

TRUTH = np.array([0] * 80 + [1] * 20)
MEMBERS = 6
WATCHED = [0.2, 0.4, 0.5, 0.5, 0.6, 0.5]


def wrong_on_last(count):
    """Predictions that miss the last `count` cases, so the minority class first."""
    return np.where(np.arange(len(TRUTH)) >= len(TRUTH) - count, 1 - TRUTH, TRUTH)


def outcome(errors, name, proba=False):
    members = 1 if name == "c45" or "sampling" in name else MEMBERS
    stages = np.arange(1, MEMBERS + 1) * 10 if "sampling" in name else np.arange(1, members + 1)
    return Outcome(
        wrong_on_last(errors),
        np.stack([wrong_on_last(errors + 2 * member) for member in range(members)]),
        stages,
        errors + np.arange(len(stages))[::-1],
        "labels" if "sampling" in name else "members",
        {"watched_weight": WATCHED} if name == "boosting" else {},
        members,
        np.eye(2)[wrong_on_last(errors)] if proba else None,
    )


def invent(
    folder,
    errors,
    *,
    pruning="pruned",
    repeats=1,
    names=None,
    stand_ins=(),
    indexes=None,
    notices=(),
    proba=False,
    **evaluation,
):
    """`errors` maps (domain, noise, method) to the errors in 100 test cases, split after split.

    One split a repeat makes a train/test domain. A pair is (pruned, unpruned), a triple adds the choice of
    the inner cross-validation, and None is a cell that failed.
    """
    folder.mkdir(parents=True, exist_ok=True)
    splits = {domain: len(counts) // repeats for (domain, _, _), counts in errors.items()}
    domains = {
        domain: DomainInfo(
            (indexes or {}).get(domain),
            "A close copy." if domain in stand_ins else None,
            "cv" if count > 1 else "holdout",
            1000,
            ("a", "b"),
            200 * (at + 1),
            domain,
            tuple(sorted({noise for name, noise, _ in errors if name == domain})),
        )
        for at, (domain, count) in enumerate(splits.items())
    }
    declared = {label: (names or {}).get(label, label) for _, _, label in errors}
    methods = {
        label: MethodInfo(
            name,
            name.title(),
            LearnerSpec(
                method=name,
                options={"label": label},
                tree=TreeSettings(),
                size=None if name == "c45" else MEMBERS,
            ),
        )
        for label, name in declared.items()
    }
    evaluation = {"folds": max(2, *splits.values()), "repeats": repeats, "test": "paper", **evaluation}
    settings = Settings(pruning=pruning, evaluation=evaluation)
    design = Design("invented", settings, domains, methods)
    found, missing = [], []
    for series in design.series():
        found.append((series, []))
        for cell_id, count in zip(design.cells(series), errors[series], strict=True):
            if count is None:
                missing.append(Missing(*cell_id, "ValueError: <b>boom</b>"))
                continue
            counts = count if isinstance(count, tuple) else (count,)
            prunings = zip(("pruned", "unpruned"), counts, strict=False)
            outcomes = {name: outcome(count, declared[series.method], proba) for name, count in prunings}
            cell = Cell(np.arange(100), TRUTH, 900, round(900 * series.noise), outcomes, *counts[2:])
            key = design.spec(cell_id).key
            (folder / layout.CELLS).mkdir(exist_ok=True)
            layout.cell_store(folder).path(key).write_bytes(encode_cell(cell, key))
            found[-1][1].append((cell_id, cell))
    write_summary(folder, found)
    manifest = Manifest(FORMAT_VERSION, "0", True, design, missing, list(notices))
    (folder / MANIFEST).write_bytes(manifest.encode())
    (folder / layout.CONFIG).write_text(f"domain: {list(domains)}\n", encoding="utf-8")
    (folder / layout.PROVENANCE).write_text('{"machine": "<i>any</i>", "versions": {"c45ens": "0"}}')
    return Scores(Results(folder))


def study(methods=("c45", "randomization", "bagging", "boosting"), domains=("one", "two"), noises=(0.0, 0.2)):
    """Errors of three folds, in which each method beats the one before it by about five cases."""
    return {
        (domain, noise, method): [
            30 - 5 * at + round(50 * noise) + fold * (1 + at % 2) // 2 for fold in range(3)
        ]
        for domain in domains
        for noise in noises
        for at, method in enumerate(methods)
    }


def command(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
