"""How every benchmark takes a wall time, and prints its rows as they come."""

import time
from collections.abc import Callable, Sequence


def best_times(jobs: Sequence[Callable[[], object]], budget: float, repeat: bool = True) -> list[float]:
    """Each job's fastest run within the budget. They take turns, so that a busy spell hits all alike.

    With `repeat` there are at least two rounds, unless one takes a second.
    """
    best, rounds, spent = [float("inf")] * len(jobs), 0, 0.0
    while not rounds or spent < budget or (repeat and rounds < 2 and spent < 1):
        for place, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            seconds = time.perf_counter() - start
            best[place], spent = min(best[place], seconds), spent + seconds
        rounds += 1
    return best


def best_time(job: Callable[[], object], budget: float = 0.25, repeat: bool = True) -> float:
    return best_times([job], budget, repeat)[0]


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*names: str) -> None:
    """The start of a Markdown table."""
    print_row(*names)
    print_row(*["---"] * len(names))
