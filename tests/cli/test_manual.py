"""Holds the man pages to the tables of commands and options."""

import re
import unittest

from harness import ROOT
from tables import commands, operand_choices, options

PAGES = {path.name: path.read_text() for path in (ROOT / "man").glob("*.[1-9]")}


def references(page):
    return [f"{name}.{section}" for name, section in re.findall(r"\bXr (\S+) (\d)", page)]


def macro_lines(page):
    return [line for line in page.splitlines() if line.startswith(".")]


def flags(lines):
    """`Fl -name` is a long option, and `Fl n` a short one; both come without the dashes."""
    return {name for line in lines for name in re.findall(r"\bFl \\?-?([\w-]+)", line)}


def described(page):
    return flags(line for line in macro_lines(page) if line.startswith(".It "))


def mentions(page, word):
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", page.replace("\\-", "-"))


class Source(unittest.TestCase):
    def test_it_asks_only_for_options_that_exist(self):
        """A slip on a path that no other test takes would abort a user's run."""
        source = "".join(path.read_text() for path in (ROOT / "cli").rglob("*.c"))
        asked = re.findall(r'call_(?:has|nth|text|integer|real|choice)\([^,()]+,\s*"(.*?)"', source)
        self.assertGreater(len(asked), 50)
        self.assertEqual(set(asked).difference(*map(options, commands())), set())


class Manual(unittest.TestCase):
    maxDiff = None

    def test_commands_and_pages_match(self):
        pages = {name for name in PAGES if re.fullmatch(r"mapctl-.*\.1", name)}
        self.assertEqual(pages, {f"mapctl-{command}.1" for command in (*commands(), "mpi")})
        self.assertEqual(pages - set(references(PAGES["mapctl.1"])), set())

    def test_references_lead_to_pages(self):
        for name, page in PAGES.items():
            ours = {target for target in references(page) if target.startswith("mapctl")}
            self.assertEqual(ours - PAGES.keys(), set(), name)

    def test_every_option_and_choice_is_described(self):
        """In the command's page or, if other commands have it too, in one that it refers to."""
        missing = []
        for command in commands():
            own = PAGES.get(f"mapctl-{command}.1", "")
            others = [PAGES[name] for name in references(own) if name in PAGES]
            missing += [(command, w) for w in operand_choices(command) if not mentions(own, w)]
            for name, (letter, choices) in options(command).items():
                shared = sum(options(c).get(name) == (letter, choices) for c in commands()) > 1
                pages = [own, *others] if shared else [own]
                if not any({name, letter or name} <= described(page) for page in pages):
                    missing.append((command, f"--{name}"))
                missing += [
                    (command, f"--{name} {choice}")
                    for choice in choices
                    if not any(mentions(page, choice) for page in pages)
                ]
        self.assertEqual(missing, [])

    def test_no_page_names_an_option_that_does_not_exist(self):
        """Options of other programs are set with Ql or Li, and not with Fl."""
        spellings = {
            f"mapctl-{command}.1": {*options(command), *(o[0] for o in options(command).values())}
            for command in commands()
        }
        # tests/programs/test_distributed.py holds that program's page to its --help.
        spellings["mapctl-mpi.1"] = described(PAGES["mapctl-mpi.1"])
        anywhere = {"version"}.union(*spellings.values())
        unknown = [
            (name, flag)
            for name, page in PAGES.items()
            for flag in (flags(macro_lines(page)) - anywhere)
            | (described(page) - spellings.get(name, anywhere))
        ]
        self.assertEqual(unknown, [])

    def test_examples_use_options_of_their_command(self):
        unknown = [
            (name, command, flag)
            for name, page in PAGES.items()
            for command, rest in re.findall(
                r"\bmapctl ([a-z]+) ([^|\n]*)", page.replace("\\e\n", " ").replace("\\-", "-")
            )
            if command in commands()
            for flag in re.findall(r"--([\w-]+)", re.split(r" -- |\bmapctl ", rest)[0])
            if flag not in options(command)
        ]
        self.assertEqual(unknown, [])
