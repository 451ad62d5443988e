from c45ens.common.arrays import Floats, Ints

def weigh_errors(weights: Floats, rows: Ints, predicted: Ints, truth: Ints) -> tuple[float, float]: ...
def reweight(
    weights: Floats,
    rows: Ints,
    predicted: Ints,
    truth: Ints,
    if_right: float,
    if_wrong: float,
    floors: Floats,
) -> None: ...
def staged_winners(labels: Ints, votes: Floats, preference: Ints) -> tuple[Ints, Floats]: ...
def agreements(labels: Ints, weights: Floats) -> Floats: ...
