from collections.abc import Sequence

from c45ens.common.arrays import Floats
from c45ens.tree.core._context import Context
from c45ens.tree.core._tree import FlatTree, _Arrays

class Worker:
    def grow(self, context: Context, sides: Sequence[bool]) -> list[_Arrays]: ...
    def prune(self, context: Context, tree: FlatTree) -> _Arrays: ...
    def weights_down(self, context: Context, tree: FlatTree, path: list[int]) -> Floats: ...
