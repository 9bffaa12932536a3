"""Compares what a command prints with what a page of the docs shows."""

import re

NUMBER = re.compile(r"\d+(?:\.\d+)?")
TIME = re.compile(r"[\d.]+ [mun]?s\b")


def assert_like(case, printed, shown):
    """The same words, and figures within 3% or one unit, which leaves a search room to change."""
    printed, shown = TIME.sub("TIME", printed), TIME.sub("TIME", shown)
    case.assertEqual(NUMBER.sub("N", printed).split(), NUMBER.sub("N", shown).split())
    for got, said in zip(NUMBER.findall(printed), NUMBER.findall(shown), strict=True):
        case.assertAlmostEqual(
            float(got), float(said), delta=max(0.03 * float(said), 1), msg=printed
        )
