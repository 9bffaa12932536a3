"""Times the loading of large machines, and prints a Markdown table.

usage: machines.py [MAPCTL]

Each figure is the best of three runs of `mapctl topology`, of the whole process.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HOSTS = 16384
HOST = "package:2 l3:8 core:8 pu:2"
ALL = f"n[1-{HOSTS}]"


def measure(command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def fabric():
    """Three tiers of 64-port switches, as `ibnetdiscover -p` lists them: each cable twice."""
    leaves = HOSTS // 32
    cables = [(h // 32, h % 32, f"CA {h + 1} 1 {h:#x}", f"n{h} mlx5_0") for h in range(HOSTS)]
    for s in range(2 * leaves):
        for port in range(32):
            above = (
                leaves + s // 32 * 32 + port if s < leaves else 2 * leaves + s % 32 * 8 + port % 8
            )
            far_port = s % 32 if s < leaves else (s - leaves) // 32 * 4 + port // 8
            cables.append((s, 32 + port, f"SW 0 {far_port + 1} {above:#x}", f"s{above}"))
    for s, port, far, name in cables:
        near = f"SW 0 {port + 1} {s:#x}"
        yield f"{near} 4x NDR - {far} ( 's{s}' - '{name}' )\n"
        yield f"{far} 4x NDR - {near} ( '{name}' - 's{s}' )\n"


def cases(mapctl, folder):
    def file(name, lines):
        (folder / name).write_text("".join(lines))
        return str(folder / name)

    head = f"version: 1\nkinds: {{k: '{HOST}'}}\nhosts:\n"
    entries = [f"- {{names: n{h}, cpus: '0-{h % 64},128-255'}}\n" for h in range(HOSTS)]
    leaves = [f"SwitchName=s{s} Nodes=n[{32 * s + 1}-{32 * s + 32}]\n" for s in range(HOSTS // 32)]
    own = os.environ | {"HWLOC_SYNTHETIC": HOST, "SLURMD_NODENAME": "NAME"}
    line = subprocess.check_output([mapctl, "topology", "--gather"], env=own, text=True)
    gathered = [line.replace("NAME", f"n{h}") for h in range(HOSTS)]
    paths = [f"n{h} spine{h // 1024}/leaf{h // 32}\n" for h in range(HOSTS)]
    on = ["--topology", HOST, "--network"]
    return {
        "--hierarchy": ["--hierarchy", f"{HOSTS}:2:64"],
        "one host and --hosts": ["--topology", HOST, "--hosts", ALL],
        "the same below 512 switches": ["--topology", HOST, "--network", file("t.conf", leaves)],
        "on a torus": [*on, "torus:32x32x16"],
        "on a dragonfly": [*on, "dragonfly:64x32x8"],
        "on a fabric of 1,280 switches": [*on, file("fabric", fabric())],
        "a table of paths": [*on, file("paths", paths)],
        "YAML, one hostlist": ["--topology", file("one.yaml", [head, f"- names: {ALL}"])],
        "YAML, CPUs listed per host": ["--topology", file("each.yaml", [head, *entries])],
        "YAML, gathered": ["--topology", file("gathered.yaml", gathered)],
    }


def main():
    mapctl = sys.argv[1] if len(sys.argv) > 1 else "build/mapctl"
    print(f"| {HOSTS:,} hosts of 128 cores | seconds | peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, options in cases(mapctl, Path(folder)).items():
            seconds, peak = min(measure([mapctl, "topology", *options]) for _ in range(3))
            print(f"| {name} | {seconds:.2f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
