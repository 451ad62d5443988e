from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints

_Arrays: TypeAlias = tuple[NDArray[Any], NDArray[Any], Ints]
NODE: np.dtype[np.void]
CLASS_WEIGHT: np.dtype[np.void]

class FlatTree:
    nodes: NDArray[Any]
    class_weights: NDArray[Any]
    subsets: Ints
    n_classes: int
    n_attributes: int
    costs: Floats | None
    def __new__(
        cls,
        nodes: NDArray[Any],
        class_weights: NDArray[Any],
        subsets: Ints,
        n_classes: int,
        costs: Floats | None = None,
    ) -> Self: ...

def compact(tree: FlatTree, collapse: bool = False) -> tuple[_Arrays, Ints]: ...
