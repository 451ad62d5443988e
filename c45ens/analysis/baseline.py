"""Always answering the majority class: the score that a method must beat to have learnt anything."""

from dataclasses import replace

import numpy as np

from c45ens.analysis.scores import Score, Scores

MAJORITY = "majority"


def with_baseline(scores: Scores, domain: str, noise: float) -> tuple[Score, list[Score]] | None:
    """The baseline and the other methods that have results. A run without one gets it from its labels."""
    found = [score for method in scores.methods() if (score := scores.get(domain, noise, method))]
    ran = [score for score in found if score.series.method in scores.labels_of(MAJORITY)]
    if not found:
        return None
    baseline = ran[0] if ran else _derived(found[0])
    return baseline, [score for score in found if score is not baseline]


def knows_training_labels(score: Score) -> bool:
    """Whether each fold was trained on just the cases that the other folds test."""
    return bool((score.n_train + score.n_test == score.n_test.sum(axis=1, keepdims=True)).all())


def guessing(baseline: Score) -> Score:
    """The baseline with one probability for all cases. Its own vary by fold, so its pooled AUC is not 0.5."""
    answers = baseline.answers()
    proba = np.full((len(answers.truth), answers.n_classes), 1 / answers.n_classes)
    return replace(baseline, derived=replace(answers, proba=proba))


def _derived(like: Score) -> Score:
    """It answers with the classes' shares in training or, where those are not stored, in the test cases."""
    answers, sizes = like.answers(), like.n_test.ravel()
    split = np.repeat(np.arange(len(sizes)), sizes)
    counts = np.zeros((len(sizes), answers.n_classes))
    np.add.at(counts, (split, answers.truth), 1)
    counts = counts.reshape(*like.n_test.shape, -1)
    seen = np.broadcast_to(counts.sum(axis=1, keepdims=True), counts.shape)
    if knows_training_labels(like):
        seen = seen - counts
    shares = (seen / seen.sum(axis=2, keepdims=True)).reshape(len(sizes), -1)
    answers = replace(answers, prediction=shares.argmax(axis=1)[split], proba=shares[split])
    errors = np.bincount(split, answers.wrong).astype(np.int64).reshape(like.n_test.shape)
    label = MAJORITY if MAJORITY not in like.results.methods else f"{MAJORITY} class"
    return replace(like, series=like.series._replace(method=label), errors=errors, derived=answers)
