from collections.abc import Sequence

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.tree.core._tree import _Arrays
from c45ens.tree.growing import Paths
from c45ens.tree.settings import Randomization, TreeSettings

class Grower:
    def grow(
        self,
        data: Dataset,
        weights: Floats,
        whole: Floats,
        settings: TreeSettings,
        randomization: Randomization | None,
        random_below_root: bool,
        seed: int,
        allowed: Ints | None,
        costs: Floats | None,
        sides: Sequence[bool],
        paths: Paths,
    ) -> list[_Arrays]: ...
    def forget(self) -> None: ...
