from collections.abc import Callable, Sequence

from c45ens.common.arrays import Floats
from c45ens.tree.core._context import Context
from c45ens.tree.core._pieces import Piece, Sharing
from c45ens.tree.core._tree import FlatTree, _Arrays

class _Builder:
    witness: Callable[..., None] | None

class Worker:
    grower: _Builder
    pruner: _Builder
    def grow(self, context: Context, sides: Sequence[bool], team: Sharing | None = None) -> list[_Arrays]: ...
    def grow_piece(self, team: Sharing, piece: Piece) -> None: ...
    def prune_piece(self, team: Sharing, piece: Piece) -> None: ...
    def prune(self, context: Context, tree: FlatTree) -> _Arrays: ...
    def weights_down(self, context: Context, tree: FlatTree, path: list[int]) -> Floats: ...

class TooManyFractions(Exception): ...
