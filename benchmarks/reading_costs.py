"""Peak memory of reading awkward files, each in a process of its own under a cap of 1 GB (Linux).

python -m benchmarks.reading_costs
"""

import gzip
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import openpyxl
from openpyxl.styles import PatternFill

from benchmarks.timing import print_header, print_row

CAP = 1 << 30
_READ = """
import sys, time
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset
start = time.perf_counter()
try:
    outcome = f"{len(load_dataset(sys.argv[1])):,} rows"
except InputError as error:
    outcome = error.messages[0].problem
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(int(peak) // 1024, f"{time.perf_counter() - start:.1f}", outcome, sep="|")
"""


def workbook(folder: Path, scale: int, far: bool) -> Path:
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    for row in range(500 * scale):
        book.active.append([row % 7, "pq"[row % 2]])
    if far:
        book.active["XFD1"].fill = PatternFill("solid", fgColor="FFFF00")
    book.save(path := folder / "table.xlsx")
    return path


def zipped(folder: Path, scale: int) -> Path:
    """16 MB for each unit of `scale`. Gzip members may follow one another, so one is made and repeated."""
    member = gzip.compress(b"5.1,3.5,1.4,0.2,setosa\n7.0,3.2,4.7,1.4,versicolor\n" * 100_000)
    path = folder / "table.csv.gz"
    path.write_bytes(gzip.compress(b"a,b,c,d,y\n") + member * (16_000_000 * scale // len(member)))
    return path


def measure(path: Path) -> list[str]:
    """Peak megabytes, seconds and the outcome."""
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (CAP, CAP))
    command = [sys.executable, "-c", _READ, str(path)]
    return subprocess.check_output(command, preexec_fn=cap, text=True).strip().split("|")


CASES = {
    "A plain workbook": partial(workbook, far=False),
    "The same with a coloured cell at XFD1": partial(workbook, far=True),
    "A gzip file past the row limit": partial(zipped),
}

if __name__ == "__main__":
    print_header("Input", "File, KB", "Peak, MB", "Seconds", "Outcome")
    with tempfile.TemporaryDirectory() as scratch:
        for name, make in CASES.items():
            for times in (1, 10):
                file = make(Path(scratch), times)
                print_row(name, f"{file.stat().st_size // 1000:,}", *measure(file))
