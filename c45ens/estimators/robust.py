"""The scikit-learn classifier for the `robust` method."""

from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from c45ens.estimators.classifiers import EnsembleEstimator
from c45ens.inspection.suspects import suspect_columns


@dataclass(eq=False, repr=False)
class RobustC45Classifier(EnsembleEstimator):
    """`n_estimators` randomized trees that attend to hard cases but not to wrong labels.

    Its probabilities are calibrated on the votes of trees that did not see a row. That takes 20 trees, as
    does `suspects_`. `n_jobs` threads never change the result. The other parameters are those of
    `C45Classifier`.
    """

    n_estimators: int = 150

    _method: ClassVar[str] = "robust"

    @property
    def suspects_(self) -> pd.DataFrame:
        """The training rows whose labels look wrong, the most suspect first.

        `row` is a position from 0, `suggested` the likeliest class other than `label`, and `score` the
        chance that the label is wrong.
        """
        if "verdicts" not in self.record_:
            raise AttributeError('This older model has only record_["suspects"]. Fit it again for suspects_.')
        return pd.DataFrame(suspect_columns(self.model_, self._labels))
