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
    return np.allclose(score.n_train + score.n_test, score.n_test.sum(axis=1, keepdims=True), rtol=1e-9)


def _derived(like: Score) -> Score:
    """It answers with the classes' shares in training or, where those are not stored, in the test cases."""
    answers = like.answers()
    sampling = answers.sampling
    counts = np.zeros((like.n_test.size, answers.n_classes))
    np.add.at(counts, (sampling.split, answers.truth), sampling.weights)
    counts = counts.reshape(*like.n_test.shape, -1)
    seen = np.broadcast_to(counts.sum(axis=1, keepdims=True), counts.shape)
    if knows_training_labels(like):
        seen = seen - counts
    shares = (seen / seen.sum(axis=2, keepdims=True)).reshape(like.n_test.size, -1)
    answers = replace(answers, prediction=shares.argmax(axis=1)[sampling.split], proba=shares[sampling.split])
    label = MAJORITY if MAJORITY not in like.results.methods else f"{MAJORITY} class"
    series = like.series._replace(method=label)
    return replace(like, series=series, errors=sampling.by_split(answers.wrong), derived=answers)
