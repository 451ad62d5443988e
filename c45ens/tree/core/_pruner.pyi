from c45ens.common.arrays import Floats
from c45ens.datasets.dataset import Dataset
from c45ens.tree.core._tree import FlatTree, _Arrays
from c45ens.tree.growing import Paths
from c45ens.tree.settings import TreeSettings

class Pruner:
    def prune(
        self, tree: FlatTree, data: Dataset, weights: Floats, settings: TreeSettings, paths: Paths
    ) -> _Arrays: ...
    def forget(self) -> None: ...

def extra_errors(n: float, e: float, confidence: float) -> float: ...
