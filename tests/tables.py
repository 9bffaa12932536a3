"""The tables of commands and options, as --help prints them."""

import functools
import re
import subprocess

from harness import MAPCTL

OPTION = re.compile(r"^  (?:-(\w),|   ) --([\w-]+)(?: (\S+))?", re.MULTILINE)


def help_text(*words):
    return subprocess.check_output([MAPCTL, *words, "--help"], text=True)


@functools.cache
def commands():
    return re.findall(r"^  (?!mapctl)([a-z]+) ", help_text(), re.MULTILINE)


@functools.cache
def options(command):
    """{name: (letter, choices)}, either of which may be empty."""
    return {
        name: (letter, value.split("|") if re.fullmatch(r"[a-z0-9|-]+", value) else [])
        for letter, name, value in OPTION.findall(help_text(command))
    }


def operand_choices(command):
    found = re.search(r"^[A-Z]+: (.*)", help_text(command), re.MULTILINE)
    return found[1].split(", ") if found else []
