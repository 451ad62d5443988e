from collections.abc import Sequence

from c45ens.common.arrays import Floats, Ints

class Ranks:
    def __init__(self, X: Floats, n_levels: Ints, usable: Sequence[bool], jobs: int = 1) -> None: ...
