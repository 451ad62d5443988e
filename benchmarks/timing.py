"""How every benchmark takes a wall time, and prints its rows as they come."""

import time
from collections.abc import Callable, Sequence

SLOW_ROUND = 1.0  # seconds; a round this long is steady enough not to be repeated


def best_times(jobs: Sequence[Callable[[], object]], budget: float, repeat: bool = True) -> list[float]:
    """Each job's fastest run in seconds, over rounds that take about `budget` seconds in all.

    The jobs take turns, so that a busy spell hits all alike. There is always one round, and with `repeat`
    a second, unless the first was slow.
    """
    best = [float("inf")] * len(jobs)
    rounds = 0
    spent = 0.0
    while rounds == 0 or spent < budget or (repeat and rounds == 1 and spent < SLOW_ROUND):
        for position, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            seconds = time.perf_counter() - start
            best[position] = min(best[position], seconds)
            spent += seconds
        rounds += 1
    return best


def best_time(job: Callable[[], object], budget: float = 0.25, repeat: bool = True) -> float:
    return best_times([job], budget, repeat)[0]


def print_row(*entries: str) -> None:
    """A row of a Markdown table."""
    print("| " + " | ".join(entries) + " |", flush=True)


def print_header(*names: str) -> None:
    """The start of a Markdown table."""
    print_row(*names)
    print_row(*["---"] * len(names))
