"""Presses Tab in real interactive shells, and reads back the line that they made of it."""

import os
import pty
import re
import select
import subprocess

from harness import MAPCTL, Case, needs
from tables import commands, operand_choices, options

# What is typed before a Tab, and the line after it.
LINES = {
    "mapctl patt": "mapctl pattern",
    "mapctl help rec": "mapctl help record",
    "mapctl pattern sten": "mapctl pattern stencil",
    "mapctl pattern --corners sten": "mapctl pattern --corners stencil",
    "mapctl pattern ring --corn": "mapctl pattern ring --corners",
    "mapctl pattern barrier --algorithm br": "mapctl pattern barrier --algorithm bruck",
    "mapctl pattern barrier --algorithm=br": "mapctl pattern barrier --algorithm=bruck",
    "mapctl pattern ring --ranks tra": "mapctl pattern ring --ranks tra",
    "mapctl pattern ring -o tra": r"mapctl pattern ring -o traffic\ 1.graph",
    "mapctl convert tra": r"mapctl convert traffic\ 1.graph",
    "mapctl convert -q tra": r"mapctl convert -q traffic\ 1.graph",
    "mapctl record --corn": "mapctl record --corn",
    "mapctl record -o x -- mapct": "mapctl record -o x -- mapctl",
    "mapctl record -o x -- cat tra": r"mapctl record -o x -- cat traffic\ 1.graph",
}


def unique_beginnings(start, names):
    """Each name without its last letter, where no other name begins so."""
    return {
        f"{start} {name[:-1]}": f"{start} {name}"
        for name in names
        if sum(other.startswith(name[:-1]) for other in names) == 1
    }


def lines_from_tables():
    lines = unique_beginnings("mapctl", commands())
    for command in commands():
        start = f"mapctl {command}"
        lines |= unique_beginnings(start, operand_choices(command))
        lines |= unique_beginnings(start, [f"--{name}" for name in options(command)])
        for name, (_, choices) in options(command).items():
            lines |= unique_beginnings(f"{start} --{name}", choices)
    return lines


class Completion(Case):
    def read_until(self, keyboard, pattern):
        seen = b""
        while not (found := re.search(pattern, seen)):
            self.assertTrue(select.select([keyboard], [], [], 60)[0], seen)
            seen += os.read(keyboard, 4096)
        return found[1].decode()

    def check(self, shell, setup, lines):
        """`setup` binds Ctrl-T to print the line between << and >>, and to clear it."""
        self.write("traffic 1.graph", "")
        self.write("setup", setup + "\nPS1='<<''ready>>'\n")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/mapctl").symlink_to(MAPCTL)
        path = f"{self.folder}/bin:/usr/bin:/bin"
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen(
            ["setsid", "--ctty", *shell],
            **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
            cwd=self.folder,
            env={"PATH": path, "HOME": self.folder, "TERM": "dumb"},
        ) as process:
            try:
                os.write(keyboard, b". ./setup\n")
                self.read_until(keyboard, rb"<<(ready)>>")
                for typed, expected in lines.items():
                    os.write(keyboard, typed.encode() + b"\t\x14")
                    line = self.read_until(keyboard, rb"<<(mapctl.*?)>>")
                    self.assertEqual(line.rstrip(" ="), expected)
            finally:
                process.kill()

    @needs("bash", "setsid")
    def test_bash(self):
        setup = r"""source <(mapctl completion bash)
            bind -x '"\C-t": echo "<<$READLINE_LINE>>"; READLINE_LINE='"""
        self.check(["bash", "--norc", "-i"], setup, LINES | lines_from_tables())

    SHOW = """show() { print -r -- "<<$BUFFER>>"; BUFFER=; }; zle -N show; bindkey '^T' show
        autoload compinit
        """

    @needs("zsh", "setsid")
    def test_zsh_from_fpath(self):
        self.mapctl("completion", "zsh", "-o", "_mapctl")
        setup = self.SHOW + "fpath=($PWD $fpath); compinit -D -u"
        self.check(["zsh", "-f", "-i"], setup, LINES | lines_from_tables())

    @needs("zsh", "setsid")
    def test_zsh_sourced(self):
        setup = self.SHOW + "compinit -D -u; source <(mapctl completion zsh)"
        self.check(["zsh", "-f", "-i"], setup, LINES)

    def test_unknown_shell(self):
        self.refused("completion", "fish", saying="bash, zsh", status=2)
