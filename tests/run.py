"""Runs the tests of the binary: all of them, or those named as in `cli.test_map`.

With MAPCTL_NO_SKIP set, a test that would skip for lack of a tool or of data fails the run.
"""

import os
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main():
    paths = sorted(HERE.glob("*/test_*.py"))
    names = sys.argv[1:] or [f"{path.parent.name}.{path.stem}" for path in paths]
    result = unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromNames(names))
    for test, reason in result.skipped:
        print(f"skipped {test}: {reason}")
    failed, skipped = len(result.failures) + len(result.errors), len(result.skipped)
    print(
        f"{max(result.testsRun - failed - skipped, 0)} passed, {failed} failed, {skipped} skipped"
    )
    sys.exit(1 if failed or (skipped and os.environ.get("MAPCTL_NO_SKIP")) else 0)


if __name__ == "__main__":
    main()
