from c45ens.common.arrays import Floats, Ints
from c45ens.tree import Tree

class Attribution:
    base: Floats
    def __init__(self, tree: Tree, nodes: Ints, labels: Ints, values: Floats) -> None: ...
    def add(self, X: Floats, contributions: Floats) -> None: ...
