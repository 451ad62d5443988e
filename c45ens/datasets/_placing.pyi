from c45ens.common.arrays import Floats, Ints

def place_units(
    order: Ints, starts: Ints, classes: Ints, shares: Floats, n_classes: int, n_folds: int
) -> Ints: ...
