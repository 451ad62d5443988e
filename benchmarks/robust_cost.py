"""The time that `robust` takes to fit, beside the peers' at their defaults, on one thread.

    C45ENS_TABLES=FOLDER python -m benchmarks.robust_cost [--half development|held-out] [--peer NAME]...

Each learns from two thirds of a table, however large. A generated wide, sparse, binary table follows the
means. CatBoost is timed only on request, since it takes minutes.
"""

import warnings
from functools import partial
from statistics import geometric_mean

import click

from benchmarks.tables import ENTRANTS, WIDE, half_option, names_in, split
from benchmarks.timing import best_times, print_header, print_row

PEERS = list(ENTRANTS)[1:]


def ratios(name: str, peers: tuple[str, ...]) -> list[float]:
    """Prints the table's row, and returns our time over each peer's."""
    part, entrants = split(name), [ENTRANTS[learner] for learner in ("robust", *peers)]
    fits = [partial(entrant.model(part.X).fit, entrant.encode(part.X), part.y) for entrant in entrants]
    own, *others = best_times(fits, budget=0.5, repeat=False)
    print_row(name, f"{own:.3f}", *(f"{own / other:.2f}" for other in others))
    return [own / other for other in others]


@click.command(help=__doc__)
@half_option
@click.option("--peer", "peers", type=click.Choice(PEERS), multiple=True, default=PEERS[:-1])
def main(half: str | None, peers: tuple[str, ...]) -> None:
    warnings.simplefilter("ignore")
    names = names_in(half)
    print("\nrobust's time in seconds, then over each peer's\n")
    print_header("table", "robust", *peers)
    columns = list(zip(*(ratios(name, peers) for name in names), strict=True))
    print_row("geometric mean", "", *(f"{geometric_mean(column):.2f}" for column in columns))
    print_row("worst", "", *(f"{max(column):.2f}" for column in columns))
    ratios(WIDE, peers)


if __name__ == "__main__":
    main()
