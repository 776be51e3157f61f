"""What the benchmarks share: taking turns, watching a process, and printing."""

import json
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil
from tabulate import tabulate

from yakusu.corpus import read_pairs
from yakusu.hardware import usable_cores

YAKUSU = str(Path(sys.executable).with_name("yakusu"))


def distinct_pairs(paths):
    """With no source twice, so that no cache of results could count."""
    return list(dict(pair for path in paths for pair in read_pairs(path)).items())


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def in_turns(works, rounds):
    """Each work's seconds in each round, and its last result."""
    seconds, results = {name: [] for name in works}, {}
    for _ in range(rounds):
        for name, work in works.items():
            elapsed, results[name] = timed(work)
            seconds[name].append(elapsed)
    return seconds, results


def fastest(works):
    """The key of the quickest work: one try for each, and two more for the three best."""
    seconds, _ = in_turns(works, 1)
    seconds, _ = in_turns({key: works[key] for key in sorted(seconds, key=seconds.get)[:3]}, 2)
    return min(seconds, key=lambda key: min(seconds[key]))


def spread(values, digits=0):
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:,.{digits}f} ({low:,.{digits}f}-{high:,.{digits}f})"


def watch(command, **options):
    """Run a command. Gives its seconds and its peak resident memory in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, **{"stdout": subprocess.DEVNULL, **options})
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - start, round(peak / 1e6)


def report(tables, json_path):
    machine = f"{platform.machine()}, {usable_cores()} cores, Python {platform.python_version()}"
    for title, rows in tables.items():
        print(f"\n{title}\n\n{tabulate(rows, 'keys', 'github', disable_numparse=True)}")
    print(f"\n{machine}")
    if json_path:
        Path(json_path).write_text(json.dumps({"machine": machine, **tables}, indent=2) + "\n")
