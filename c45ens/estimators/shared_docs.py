"""The entries that several docstrings of the estimators share, as parts for `fill_docstring`."""

from c45ens.common.docstrings import field_entries
from c45ens.tree import TreeSettings

# Parameters of the classes.

COMMON_PARAMETERS = (
    field_entries(TreeSettings)
    + """
prune : bool, default=True
    Whether to prune, by C4.5's estimate of the error on new cases.
class_weight : dict, "balanced" or None, default=None
    Each class's relative weight in training, as in ``{"yes": 3}``. "balanced" gives all
    classes the same total weight.
costs : dict, array-like of shape (n_classes, n_classes) or None, default=None
    The costs of mistakes: ``{true class: {predicted class: cost}}``, where other mistakes
    cost 1, or an array with a row for each true class, in the order of `classes_`.
    `predict` then gives the class of least expected cost, and `predict_proba` is weighted
    by the costs.
weighting : {"auto", "counts", "relative"}, default="auto"
    What `sample_weight` means. A count of 3 is three copies of the row, whereas relative
    weights are scaled to average 1. "auto" means counts if the weights are whole numbers and
    either the smallest positive one is 1 or the rows form a frequency table. It decides anew
    in each fit, so set "counts" to cross-validate counts. A method that holds cases out
    divides a row's count only in a frequency table, or under "counts".
units : {"auto", "rows"}, default="auto"
    What a method holds out together, unless `fit` is given `groups`. "auto" keeps a row with
    its copies, and with the other rows of an id that repeats with one class. "rows" does not.
n_jobs : int or None, default=None
    The number of threads, which fit independent members, share one large tree, and predict
    large batches. None means 1 unless `joblib.parallel_config` says otherwise, and -1 all
    cores. Threads never change the result.
"""
)

RANDOM_STATE = """
random_state : int, RandomState instance or None, default=0
    The seed of all random draws. With None or a RandomState, each fit draws a new seed.
"""

COMBINER = """
combiner : str, default="distribution"
    How the trees' answers are combined:

    - "distribution" averages their class probabilities;
    - "own" and "uniform" give each tree one vote;
    - "accuracy" weights a vote by ln((1 - e) / e), where e is the tree's training error;
    - "performance" weights it by 1 - e, where e is the error on rows that the tree did not
      learn from. Except in bagging, a fifth of the rows is held out for that;
    - "bayesian" weights the probabilities by each tree's posterior probability;
    - "likelihood" multiplies the prior odds by each tree's likelihood ratio.

    With `costs`, all but "distribution" and "bayesian" are calibrated on three inner folds.
"""

# Attributes of the classes.

COMMON_ATTRIBUTES = """
classes_ : ndarray of shape (n_classes,)
    The class labels, sorted.
n_features_in_ : int
    The number of columns seen in `fit`.
feature_names_in_ : ndarray of shape (n_features_in_,)
    The names of those columns. It exists only if they had strings for names.
feature_importances_ : ndarray of shape (n_features_in_,)
    Each column's share of the information gained.
unused_features_ : dict of str to str
    The columns that no tree was allowed to test, each with the reason, such as "constant".
record_ : dict
    What the method noted in training, such as "stop_reason" or "suspects".
model_ : Model
    The fitted classifier with the schema of its table, as a model file holds it.
"""

ENSEMBLE_ATTRIBUTES = """
estimators_ : list of C45Classifier
    The trees, each as a fitted classifier with the ensemble's `classes_`.
n_estimators_ : int
    The number of members, which is less than was asked for if the method stopped early.
"""

# Parameters of the methods.

ROWS = """
X : DataFrame or array-like of shape (n_samples, n_features)
    The rows to classify. Columns are matched by name if they have names both here and in
    `fit`, and otherwise by position. A level not seen in `fit` is an unknown value, but a
    column whose levels all seem to have been renamed is refused.
"""
