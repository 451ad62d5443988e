"""Result folders whose labels and probabilities a test chooses."""

import numpy as np
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

from c45ens.analysis.scores import Scores
from c45ens.experiment.cell import Cell, Outcome
from c45ens.experiment.competitors.learner_spec import LearnerSpec
from c45ens.experiment.design import Design, DomainInfo, MethodInfo, Settings
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import FORMAT_VERSION, MANIFEST, Manifest
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.summary import write_summary
from c45ens.tree import TreeSettings


def labels(*counts):
    return np.repeat(np.arange(len(counts)), counts)


def guesses(truth, skill, seed=0, bias=0):
    """Probabilities with ties and zeros, as trees give. `bias` favours the first class."""
    logits = np.random.default_rng(seed).normal(size=(len(truth), truth.max() + 1))
    logits[np.arange(len(truth)), truth] += skill
    logits[:, 0] += bias
    votes = (softmax(logits, axis=1) * 20).round()
    return votes / votes.sum(axis=1, keepdims=True)


def answered(folder, truth, probas, folds=5, *, costs=None, mute=(), domains=("d",), classes=None):
    """`folds` is a number of stratified folds, or each case's fold. `mute` methods store no probabilities."""
    fold_of = np.arange(len(truth)) % folds if isinstance(folds, int) else folds
    count = int(fold_of.max()) + 1
    classes = classes or tuple("abcdefghijklmnop"[: truth.max() + 1])
    info = DomainInfo(None, None, "cv" if count > 1 else "holdout", len(truth), classes, 1, "0", costs=costs)
    methods = {
        name: MethodInfo(name, name, LearnerSpec(method=name, options={}, tree=TreeSettings(), size=None))
        for name in probas
    }
    settings = Settings(evaluation={"folds": max(count, 2)})
    design = Design("answered", settings, dict.fromkeys(domains, info), methods)

    def cell(method, fold):
        rows, one = np.flatnonzero(fold_of == fold), np.ones(1, int)
        proba = probas[method][rows]
        predicted = proba.argmax(axis=1)
        outcome = Outcome(
            predicted, predicted[None], one, one, "members", {}, 1, None if method in mute else proba
        )
        return Cell(rows, truth[rows], len(truth) - len(rows) or 500, 0, {"pruned": outcome})

    folder.mkdir(exist_ok=True)
    cells = [(one, [(at, cell(at.method, at.fold)) for at in design.cells(one)]) for one in design.series()]
    write_summary(folder, cells)
    (folder / MANIFEST).write_bytes(Manifest(FORMAT_VERSION, "0", True, design, []).encode())
    (folder / layout.CONFIG).write_text("domain: d\n", encoding="utf-8")
    (folder / layout.PROVENANCE).write_text("{}")
    return Scores(Results(folder))


def auc_within_folds(truth, proba, folds, weights=None):
    """scikit-learn's AUC of each fold, weighted by ab / (a + b); the mean of each class against the rest."""
    weights = np.ones(len(truth)) if weights is None else weights
    of_classes = []
    for label in [1] if proba.shape[1] == 2 else range(proba.shape[1]):
        found = []
        for fold in np.unique(folds):
            is_positive, w = truth[folds == fold] == label, weights[folds == fold]
            if (a := w[is_positive].sum()) and (b := w[~is_positive].sum()):
                auc = roc_auc_score(is_positive, proba[folds == fold, label], sample_weight=w)
                found.append((auc, a * b / (a + b)))
        if len(found) >= min(2, len(np.unique(folds))):
            aucs, shares = zip(*found, strict=True)
            of_classes.append(np.average(aucs, weights=shares))
    return np.mean(of_classes)
