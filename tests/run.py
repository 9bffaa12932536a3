"""Runs the tests of the binary: those named as in `cli` or `cli.test_map`, or all but `programs`.

With MAPCTL_NO_SKIP set, a test that would skip for lack of a tool or of data fails the run.
"""

import io
import os
import sys
import time
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run(name):
    """Prints a module's report in one piece, and returns its counts."""
    report, start = io.StringIO(), time.monotonic()
    tests = unittest.defaultTestLoader.loadTestsFromName(name)
    result = unittest.TextTestRunner(report, verbosity=0).run(tests)
    failed, skipped = len(result.failures) + len(result.errors), len(result.skipped)
    lines = [f"{name}: {'FAILED' if failed else 'ok'} in {time.monotonic() - start:.0f} s"]
    lines += [f"  skipped {test}: {reason}" for test, reason in result.skipped]
    print("\n".join(lines + [report.getvalue()] * bool(failed)), flush=True)
    passed = max(result.testsRun - failed - skipped, 0)
    return Counter(passed=passed, failed=failed, skipped=skipped)


def expand(word, modules):
    return [module for module in modules if module.startswith(f"{word}.")] or [word]


def main():
    paths = sorted(HERE.glob("*/test_*.py"))
    modules = [f"{path.parent.name}.{path.stem}" for path in paths]
    quick = [module for module in modules if not module.startswith("programs.")]
    names = [name for word in sys.argv[1:] for name in expand(word, modules)] or quick
    # MPI ranks wait busily, so the launches have the machine to themselves.
    launches = [name for name in names if name.startswith(("launch", "programs"))]
    with ProcessPoolExecutor(min(len(os.sched_getaffinity(0)), 8)) as pool:
        total = sum(pool.map(run, [name for name in names if name not in launches]), Counter())
    total = sum(map(run, launches), total)
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    sys.exit(bool(total["failed"] or (total["skipped"] and os.environ.get("MAPCTL_NO_SKIP"))))


if __name__ == "__main__":
    main()
