from c45ens.tree.core._context import Context

class SubtreeTask:
    n: int
    in_place: bool
    def graft(self, with_cases: bool) -> None: ...

class BaseParallelGrower:
    context: Context
    jobs: int
    def __init__(
        self,
        context: Context,
        jobs: int,
        min_cases_to_grow: int,
        min_cases_to_prune: int,
        min_cases_to_share: int,
    ) -> None: ...
