from c45ens.common.arrays import Floats, Ints

def estimate(
    X: Floats, rows: Ints, y: Ints, cases: Floats, n_levels: Ints, starts: Ints, n_classes: int
) -> Floats: ...
def posteriors(
    X: Floats, rows: Ints, n_levels: Ints, starts: Ints, table: Floats, log_priors: Floats
) -> Floats: ...
