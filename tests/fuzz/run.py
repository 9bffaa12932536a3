"""Fuzzes the parsers, and prints a Markdown table. See `make fuzz` and `make fuzz-short`.

Each target works in BUILD/runs/TARGET, where its log, its corpus and any failing input stay.
To repeat a failure: MAPCTL_FUZZ=TARGET BUILD/parsers FILE
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import SEEDS

# Under the low limits of this build, no input of 4 KiB is a reason to ask for 16 MB.
BOUNDS = ["-max_len=4096", "-malloc_limit_mb=16", "-timeout=120", "-print_final_stats=1"]


def plant(folder, seeds):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)


def launch(folder, words, environment):
    """Returns the exit status, the CPU seconds and the log."""
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(words, cwd=folder, env=os.environ | environment, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    return status, usage.ru_utime + usage.ru_stime, (folder / "log").read_text(errors="replace")


def fuzz(target, options):
    """Prints the target's row, and returns whether nothing was found."""
    folder = options.build.resolve() / "runs" / target
    program = [options.build.resolve() / "parsers", *BOUNDS]
    plant(folder / "seeds", SEEDS[target])
    if options.runs:
        plant(folder / "corpus", [])
        extent = ["-seed=1", "-reload=0", f"-runs={options.runs}"]
    else:
        (folder / "corpus").mkdir(exist_ok=True)
        extent = [f"-max_total_time={options.seconds}"]
    chosen = {"MAPCTL_FUZZ": target}
    # A seed that is refused would leave most of its parser untried.
    strict = chosen | {"MAPCTL_FUZZ_VALID": "1"}
    status, cpu, log = launch(folder, [*program, *(folder / "seeds").iterdir()], strict)
    if status == 0:
        status, cpu, log = launch(folder, [*program, *extent, "corpus", "seeds"], chosen)
    runs = re.search(r"number_of_executed_units: (\d+)", log)
    result = f"see {folder}" if status else "none"
    print(f"| {target} | {int(runs[1]) if runs else 0:,} | {cpu:.0f} | {result} |", flush=True)
    if status:
        print(*log.splitlines()[-60:], sep="\n", file=sys.stderr)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("targets", nargs="*", help=", ".join(SEEDS))
    parser.add_argument("--jobs", type=int, default=1)
    extent = parser.add_mutually_exclusive_group(required=True)
    extent.add_argument("--seconds", type=int, help="go on from the corpus of earlier runs")
    extent.add_argument("--runs", type=int, help="start afresh, with a fixed seed")
    options = parser.parse_intermixed_args()
    print("| target | inputs | CPU seconds | finding |\n|---|--:|--:|---|", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        clean = list(pool.map(lambda target: fuzz(target, options), options.targets or SEEDS))
    sys.exit(0 if all(clean) else 1)


if __name__ == "__main__":
    main()
