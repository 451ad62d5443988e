from collections.abc import Sequence

from c45ens.common.arrays import Floats, Ints
from c45ens.tree.core._tree import FlatTree

class Predictor:
    def __init__(
        self,
        trees: Sequence[FlatTree],
        X: Floats,
        rows: Ints | None,
        interleaving: bool = True,
        majority_shortcut: bool = True,
    ) -> None: ...
    def predict(self) -> Ints: ...
    def vote(self, weights: Floats) -> Floats: ...
    def distributions(self, weights: Floats) -> Floats: ...
    def reach(self) -> tuple[Ints, Ints, Floats]: ...
