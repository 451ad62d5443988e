from collections.abc import Iterable

from c45ens.tree.core._tree import FlatTree

class UnsuitableTree(Exception): ...

class MaskPlan:
    total_vote: float
    n_trees: int
    n_columns: int
    n_forks: int
    n_toggles: int
    n_masks: int
    def __init__(
        self,
        trees: Iterable[FlatTree],
        votes: Iterable[float],
        by_distribution: bool,
        *,
        merging_leaves: bool,
        bucket_search: bool,
    ) -> None: ...
