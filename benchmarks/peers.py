"""Times c45ens beside other tree learners on one core, and prints Markdown tables of the ratios."""

import argparse
import os
import warnings
from functools import cache
from statistics import geometric_mean

from benchmarks import inputs
from benchmarks.learners import PEERS, SIZES, Timing, ours
from benchmarks.timing import print_header, print_row

load = cache(inputs.load)


@cache
def time_peer(peer: str, task: str, name: str) -> Timing | None:
    if task in ("randomization", "unpruned-bagging"):  # no peer has the one; most do not prune anyway
        return time_peer(peer, "bagging", name)
    learner, installed = PEERS[peer]
    return learner(task, load(name)) if installed else None


def compare(task: str, names: list[str], peers: list[str]) -> None:
    unit, scale = ("ns per row and tree", 1e9) if task == "prediction" else ("ms per tree", 1e3)
    print(f"\n{task}: our time in {unit}, then each peer's time over ours; test error in brackets\n")
    print_header("input", "c45ens", *peers, "fastest peer")
    ratios: dict[str, list[float]] = {peer: [] for peer in [*peers, "fastest"]}
    for name in names:
        own, cells, row = ours(task, load(name)), [], []
        for peer in peers:
            timing = time_peer(peer, task, name)
            if timing:
                row.append(timing.seconds / own.seconds)
                ratios[peer].append(row[-1])
            cells.append(f"{row[-1]:.1f}x ({timing.error:.3f})" if timing else "not run")
        ratios["fastest"] += [min(row)] if row else []
        fastest = f"{min(row):.1f}x" if row else ""
        print_row(name, f"{own.seconds * scale:.3g} ({own.error:.3f})", *cells, fastest)
    print_row("geometric mean", "", *(f"{geometric_mean(r):.1f}x" if r else "" for r in ratios.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help="domains, such as sick or sick+20, or generated tables")
    parser.add_argument("--held-out", action="store_true", help="the inputs that were kept out of tuning")
    parser.add_argument("--tasks", nargs="+", choices=list(SIZES), default=list(SIZES))
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    warnings.simplefilter("ignore")
    names = options.inputs or (inputs.HELD_OUT if options.held_out else inputs.TUNED)
    for task in options.tasks:
        compare(task, names, options.peers)


if __name__ == "__main__":
    main()
