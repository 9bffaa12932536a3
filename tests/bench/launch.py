"""What `run` and `exec` add to a launch, and what `map` takes around its search, in Markdown.

Usage: python3 tests/bench/launch.py [MAPCTL [exec | run | map]...]
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

MAPCTL = str(Path(sys.argv[1] if len(sys.argv) > 1 else "build/mapctl").resolve())
MILLION = ("million.graph", "--hosts", "n[1-8192]", "--topology", "pack:2 l3:8 core:8 pu:2")


def run(*words, env=os.environ):
    """Wall seconds and peak megabytes."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, env), 0)
    assert status == 0, words
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def exec_table():
    print("| ranks in the table | ms that `exec` adds (median of 100) |\n|---|---|")
    alone = statistics.median(run("true")[0] for _ in range(100))
    for ranks in (1_000, 100_000, 1_000_000):
        run(MAPCTL, "pattern", "ring", f"--ranks={ranks}", "-q", "-o", "ring.graph")
        machine = ("--hierarchy", f"{ranks // 100}:100", "--hosts", f"node[1-{ranks // 100}]")
        run(MAPCTL, "map", "ring.graph", *machine, "--strategy=packed", "-q", "-o", "job.map")
        env = {"PATH": os.environ["PATH"], "SLURMD_NODENAME": f"node{ranks // 100}"}
        env["SLURM_PROCID"] = str(ranks - 100)
        words = (MAPCTL, "exec", "--mapping", "job.map", "--", "true")
        wrapped = statistics.median(run(*words, env=env)[0] for _ in range(100))
        print(f"| {ranks:,} | {1000 * (wrapped - alone):.1f} |")


def run_table():
    """The launcher does nothing, so the time is all mapctl's."""
    print("\n| 4,096 ranks on 32 hosts | seconds that `run` adds (median of 5) |\n|---|---|")
    Path("srun").write_text("#!/bin/sh\n")
    Path("srun").chmod(0o755)
    machine = ("--hosts", "n[1-32]", "--topology", "pack:2 l3:8 core:8 pu:2")
    rng = random.Random(1)
    for name, pattern in (
        ("stencil 16x16x16", "stencil --dims 16x16x16"),
        ("pencil 64x64", "pencil --dims 64x64"),
        ("training 8x8x64", "training --tensor 8 --pipeline 8 --data 64"),
        ("allreduce", "allreduce --ranks 4096"),
        ("irregular, 12 near neighbours", None),
    ):
        if pattern:
            run(MAPCTL, "pattern", *pattern.split(), "-q", "-o", "run.graph")
        else:
            near = ((v, (v + rng.randint(1, 200)) % 4096) for v in range(4096) for _ in range(6))
            Path("run.edges").write_text(
                "".join(f"{a} {b} {rng.randint(1, 99)}\n" for a, b in near)
            )
            run(MAPCTL, "convert", "run.edges", "-q", "-o", "run.graph")
        words = (MAPCTL, "run", "run.graph", *machine, "-q", "--launcher", "./srun", "--", "true")
        print(f"| {name} | {statistics.median(run(*words)[0] for _ in range(5)):.2f} |")


def map_table():
    print("\n| 1,048,576 ranks, `--strategy packed` | seconds | MB |\n|---|---|---|")
    run(MAPCTL, "pattern", "stencil", "--dims", "128x128x64", "-q", "-o", "million.graph")
    for options in (
        *(f"--format {name}" for name in ("list", "table", "json", "rankfile", "slurm", "hydra")),
        "--keep-hosts",
        "--rank-per-thread --fill spread",
        "--oversubscribe --cores-per-rank 3",
    ):
        words = (*MILLION, "--strategy=packed", *options.split(), "-q", "-o", "job")
        seconds, megabytes = run(MAPCTL, "map", *words)
        print(f"| `{options}` | {seconds:.2f} | {megabytes:.0f} |")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for table in sys.argv[2:] or ("exec", "run", "map"):
        {"exec": exec_table, "run": run_table, "map": map_table}[table]()
