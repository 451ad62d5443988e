from c45ens.tree.core._context import Context

class Piece:
    n: int
    in_place: bool
    def graft(self, with_cases: bool) -> None: ...

class Sharing:
    context: Context
    jobs: int
    def __init__(
        self, context: Context, jobs: int, fewest_grown: int, fewest_pruned: int, fewest_striped: int
    ) -> None: ...
