"""Sums up the listing of `gcov -t` on stdin, and fails if the tests run too few lines."""

import os
import sys
from collections import defaultdict

GOAL = 90
PARTS = ("core", "formats")


def read_listing(listing):
    """Whether each line ran, by file and line. A header is listed once for each file using it."""
    files = defaultdict(lambda: defaultdict(bool))
    for row in listing:
        count, number, text = (cell.strip() for cell in (row + "::").split(":", 2))
        if number == "0" and text.startswith("Source:"):
            lines = files[os.path.normpath(text.split(":")[1].strip())]
        elif number.isdigit() and count != "-":
            lines[int(number)] |= count[0].isdigit()
    return files


def main():
    files = {name: lines for name, lines in read_listing(sys.stdin).items() if lines}
    reached = True
    for part in PARTS:
        ran = total = 0
        for name in sorted(name for name in files if name.startswith(part + "/")):
            lines = files[name]
            missed = [str(number) for number in sorted(lines) if not lines[number]]
            if 100 * len(missed) > (100 - GOAL) * len(lines):
                print(f"  {name}: of {len(lines)} lines, no test runs {' '.join(missed)}")
            ran, total = ran + len(lines) - len(missed), total + len(lines)
        print(f"{part}: {100 * ran / total:.1f}% of {total:,} lines")
        reached &= 100 * ran >= GOAL * total
    sys.exit(0 if reached else f"the goal is {GOAL}%")


if __name__ == "__main__":
    main()
