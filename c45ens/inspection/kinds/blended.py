"""What is shown of the ensemble that `robust` fits."""

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import counted
from c45ens.ensembles.robust.classifier import BlendedEnsemble
from c45ens.inspection.explain.contributions import Contributions, Contributor, propagate
from c45ens.inspection.kinds.committees import path_attribution
from c45ens.inspection.kinds.generic import contributions_of, size_of
from c45ens.models.model import Model


@size_of.register
def _blended_size(ensemble: BlendedEnsemble, model: Model) -> str:
    boosted = f"{counted(ensemble.boosted.n_trees, 'boosted tree')} in {counted(ensemble.n_members, 'round')}"
    if not ensemble.forest.n_trees:
        return f"{boosted}; a forest did not help"
    share = ensemble.blend.shares[1]
    return f"{boosted}, and a forest of {ensemble.forest.n_trees:,} with {share:.0%} of the blend"


@contributions_of.register
def _blended_contributions(ensemble: BlendedEnsemble) -> Contributor:
    """Each part's trees are explained over the bins, and the blend is one step for `propagate`."""
    parts = [path_attribution(trees, np.ones(len(trees)), "distribution") for trees in ensemble.parts]

    def by_attribute(scores: Contributions, n_attributes: int) -> Contributions:
        n_rows, _, n_classes = scores.by_column.shape
        summed = np.zeros((n_rows, n_attributes, n_classes))
        for column, attribute in enumerate(ensemble.binning.attributes):
            summed[:, attribute] += scores.by_column[:, column]
        return Contributions(scores.base, summed, scores.total)

    def contribute(X: Floats) -> Contributions:
        table = ensemble.binning.table(X)
        scores = [by_attribute(attribute_paths(table), X.shape[1]) for attribute_paths in parts]
        return propagate(ensemble.proba, scores, ensemble.predict_proba(X))

    return contribute
