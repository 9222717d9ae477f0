"""Runs the examples in the README and the docs.

Each page gets a scratch folder that mirrors the top of the project. A `tal` block must load; if its first line is
`;; NAME.tal` it is also saved under that name. In a `console` block each `$ ` line is run, and the lines below it must
appear in its output in that order, with `...` standing for anything.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HENCE = Path(os.environ["HENCE"])
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def squeezed(text: str) -> str:
    return " ".join(text.split())


class Examples(unittest.TestCase):
    def run_console(self, block: str, folder: Path) -> None:
        for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            done = subprocess.run(["bash", "-c", command], cwd=folder, text=True, timeout=120,
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            self.assertIn(done.returncode, (0, 1, 2, 3) if expected.strip() else (0,), f"{command}\n{done.stdout}")
            rest = squeezed(done.stdout)
            for piece in map(squeezed, re.split(r"\n|\.\.\.", expected)):
                self.assertIn(piece, rest, command)
                rest = rest[rest.index(piece) + len(piece):]

    def load_tal(self, block: str, folder: Path) -> None:
        named = re.match(r";+ *([\w-]+\.tal)\b", block)
        path = folder / (named[1] if named else "example.tal")
        path.write_text(block)
        done = subprocess.run([HENCE, "translate", path], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_examples_run(self) -> None:
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                (folder / "build").symlink_to(HENCE.parent)
                (folder / "tal-examples").symlink_to(ROOT / "tal-examples")
                for kind, block in re.findall(r"^```(tal|console)\n(.*?)^```", page.read_text(), re.M | re.S):
                    (self.load_tal if kind == "tal" else self.run_console)(block, folder)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
            for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


unittest.main()
