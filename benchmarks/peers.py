"""Times c45ens beside other tree learners on one core, and prints Markdown tables of the ratios."""

import argparse
import os
import platform
import re
import sys
import warnings
from pathlib import Path
from statistics import geometric_mean

from benchmarks import inputs
from benchmarks.learners import PEERS, PREDICTING, SIZES, Build, Learner, Timing, clear_caches
from benchmarks.timing import print_header, print_row
from c45ens.tree.simd.builds import usable_builds

QUICK_PEERS = ["scikit-learn", "intelex", "onnx"]  # the others take several minutes more

Timings = dict[str, Timing | None]  # by learner


def measure(name: str, tasks: list[str], learners: dict[str, Learner]) -> dict[str, Timings]:
    """One input's timings, by task."""
    data = inputs.load(name)
    taken: dict[tuple[str, str], Timing | None] = {}  # by learner and task, so that none is timed twice
    by_task: dict[str, Timings] = {task: {} for task in tasks}
    for task in tasks:
        for label, learner in learners.items():
            # No peer has randomization, and most do not prune anyway.
            as_bagging = label in PEERS and task in ("randomization", "unpruned-bagging")
            its_task = "bagging" if as_bagging else task
            if (label, its_task) not in taken:
                taken[label, its_task] = learner(its_task, data)
            by_task[task][label] = taken[label, its_task]
    clear_caches()
    return by_task


def print_table(task: str, by_input: dict[str, Timings], others: list[str]) -> None:
    """`others` are the peers, and perhaps the release, which does not count as one."""
    unit, scale = ("ns per row and tree", 1e9) if task in PREDICTING else ("ms per tree", 1e3)
    print(f"\n{task}: our time in {unit}, then each peer's time over ours; test error in brackets\n")
    print_header("input", "c45ens", *others, "fastest peer")
    ratios: dict[str, list[float]] = {label: [] for label in [*others, "fastest"]}
    for name, timings in by_input.items():
        own = timings["c45ens"]
        assert own
        entries, peer_ratios = [], []
        for label in others:
            timing = timings[label]
            if timing is None:
                entries.append("not run")
                continue
            ratio = timing.seconds / own.seconds
            entries.append(f"{ratio:.1f}x ({timing.error:.3f})")
            ratios[label].append(ratio)
            if label in PEERS:
                peer_ratios.append(ratio)
        fastest = ""
        if peer_ratios:
            ratios["fastest"].append(min(peer_ratios))
            fastest = f"{min(peer_ratios):.1f}x"
        print_row(name, f"{own.seconds * scale:.3g} ({own.error:.3f})", *entries, fastest)
    means = (f"{geometric_mean(column):.2f}x" if column else "" for column in ratios.values())
    print_row("geometric mean", "", *means)


def cpu_name() -> str:
    if sys.platform != "linux":
        return platform.processor()
    fields = dict(re.findall(r"(.+?)\t+: (.*)", Path("/proc/cpuinfo").read_text()))
    if "model name" not in fields:
        return platform.machine()
    return f"{fields['model name']} (family {fields.get('cpu family')}, model {fields.get('model')})"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help="domains, such as sick or sick+20, or other tables")
    parser.add_argument(
        "--held-out",
        action="store_true",
        help="the inputs kept out of tuning: real tables in $C45ENS_TABLES, or else the other domains",
    )
    parser.add_argument("--tasks", nargs="+", choices=list(SIZES), default=list(SIZES))
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=QUICK_PEERS)
    parser.add_argument("--avx2", action="store_true", help="keep c45ens, but not its peers, from AVX-512")
    parser.add_argument(
        "--release", type=Path, metavar="DIR", help="also time the c45ens that is built there"
    )
    options = parser.parse_args()
    if options.release and not (options.release / "c45ens").is_dir():
        parser.error(f"{options.release} is not a checkout of c45ens")
    return options


def input_names(options: argparse.Namespace) -> list[str]:
    if options.inputs:
        return list(options.inputs)
    if options.held_out:
        return inputs.HELD_OUT_REAL or inputs.HELD_OUT
    return inputs.TUNED


def main() -> None:
    options = parse_options()
    if hasattr(os, "sched_setaffinity"):  # one core, for this process and those that it starts
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    warnings.simplefilter("ignore")
    learners: dict[str, Learner] = {"c45ens": Build(Path(__file__).parents[1], options.avx2)}
    if options.release:
        learners["release"] = Build(options.release.resolve(), options.avx2)
    learners |= {peer: PEERS[peer].learner for peer in options.peers if PEERS[peer].is_installed}
    build = next(name for name in usable_builds() if not (options.avx2 and name.endswith("512")))
    print(f"One core of {cpu_name()}, with the {build.lstrip('_') or 'plain'} kernels")
    results = {}
    for name in input_names(options):
        print(name, end=" ", file=sys.stderr, flush=True)
        results[name] = measure(name, options.tasks, learners)
    others = [label for label in learners if label != "c45ens"]
    for task in options.tasks:
        print_table(task, {name: by_task[task] for name, by_task in results.items()}, others)


if __name__ == "__main__":
    main()
