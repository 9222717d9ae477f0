"""The commands and formats for looking into a plan, as a person at a terminal sees them."""

import ctypes.util
import json
import os
import pty
import re
import signal
import subprocess
import tempfile
import time
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

HENCE = os.environ["HENCE"]
LUMBER = "tal-examples/lumber.tal"

SHOP = """(fluent (has ?x) (coins) - number) (closed has)
(initially (= (coins) 2) (has hat))
(action buy :precondition (>= (coins) 3) :effect (has axe) (decrease (coins) 3))
(goal (has axe))"""


def hence(*arguments: str | Path, typed: str = "", **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([HENCE, *arguments], input=typed, capture_output=True, text=True, timeout=60, env=environment)


class Inspecting(unittest.TestCase):
    def write(self, text: str) -> Path:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        path = Path(scratch.name, "quest.tal")
        path.write_text(text)
        return path

    def test_the_picture_in_the_readme_is_current(self) -> None:
        self.assertEqual(hence("plan", LUMBER, "--format", "svg").stdout, Path("docs/lumber-timeline.svg").read_text(),
                         f"run: build/hence plan {LUMBER} --format svg > docs/lumber-timeline.svg")

    def test_json_has_the_chain_beside_the_one_line_reason(self) -> None:
        shop = self.write(SHOP)
        failure = json.loads(hence("plan", shop, "--format", "json").stdout)
        self.assertNotIn("\n", failure["reason"])
        self.assertEqual(failure["why"][-1], {"depth": 0, "source": f"{shop}:2",
                                              "text": "but (coins) is 2, and no action of agent-self raises it"})

    def test_a_step_or_a_line_that_is_not_there_is_bad_usage(self) -> None:
        for arguments in (["why", "--step", "7"], ["why", "--step", "x"], ["why", "--before", "2"],
                          ["why", "--stage", "2"], ["prove", "--line", "0"]):
            self.assertEqual(hence(*arguments, LUMBER).returncode, 2, arguments)

    def test_names_stay_text_in_every_format(self) -> None:
        name = "<b>&lt'\\N"
        quest = self.write(f"(fluent (has ?x)) (action (take ?x) :effect (has ?x)) (goal (has {name}))")
        picture = ElementTree.fromstring(hence("plan", quest, "--format", "svg").stdout)
        self.assertIn(name, [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")])
        self.assertIn("\"1. (take &lt;b&gt;&amp;lt'\\\\N)\"", hence("plan", quest, "--format", "dot").stdout)
        self.assertIn(name, json.loads(hence("why", quest, "--format", "json").stdout)["why"][0]["text"])

    def test_a_failure_is_not_written_into_a_page(self) -> None:
        done = hence("plan", self.write("(goal (holds ?t <script>))"), "--format", "html")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("<script>", done.stderr)

    def test_the_environment_sets_the_width_and_the_colour(self) -> None:
        self.assertIn("\033[", hence("prove", LUMBER, FORCE_COLOR="1").stdout)
        narrow = hence("prove", LUMBER, FORCE_COLOR="1", NO_COLOR="1", COLUMNS="80").stdout
        self.assertLessEqual(max(map(len, narrow.split("\n\n")[0].splitlines())), 80)

    def test_the_trace_shows_goals_and_assumptions_and_leaves_the_result_alone(self) -> None:
        quest = self.write("(fluent (key) (open)) (closed key open) (goal (open))"
                           "(action unlock :precondition (key) :effect (open)) (action force :effect (open))")
        traced = hence("plan", quest, "--search", "deduction", "--trace")
        self.assertEqual(traced.stdout, hence("plan", quest, "--search", "deduction").stdout)
        self.assertRegex(traced.stderr, re.compile(r"try \(= \(open\) true\).*assume force", re.S))
        self.assertIn("expand the first state", hence("plan", quest, "--search", "bfs", "--trace").stderr)

    def test_the_repl_changes_the_theory_but_not_its_file(self) -> None:
        shop = self.write(SHOP)
        said = hence("repl", typed=f"load {shop}\nwhy-not\nretract (= (COINS)  2)\ntell (initially\n (= (coins) 4))\n"
                                   "plan\nwhy 1\nask (has hat)\nquit\nplan\n").stdout
        self.assertRegex(said, re.compile(r"\(coins\) is 2.*1\. buy.*gives \(has axe\) to the goal.*yes\n$", re.S))
        self.assertEqual(shop.read_text(), SHOP)

    def test_a_mistake_in_the_repl_changes_nothing(self) -> None:
        said = hence("repl", self.write(SHOP), typed="tell (initially (= (coins) 9))\nretract (has sword)\nplam\n"
                                                     "load missing.tal\ntell )\nask (= (coins) ?n)\n").stdout
        self.assertRegex(said, "(?s)contradicts.*nothing is stated.*did you mean 'plan'.*cannot read.*= 2\n$")

    @unittest.skipUnless(ctypes.util.find_library("edit"), "libedit is not installed")
    def test_on_a_terminal_the_repl_has_history_survives_ctrl_c_and_rereads_its_files(self) -> None:
        shop = self.write(SHOP)
        terminal, its_end = pty.openpty()
        # In a session of its own, since libedit passes Ctrl-C on to its whole process group.
        with subprocess.Popen([HENCE, "repl", shop], stdin=its_end, stdout=its_end, env={"TERM": "xterm"},
                              start_new_session=True) as repl:
            os.close(its_end)
            self.addCleanup(os.close, terminal)

            def enter(keys: bytes) -> bytes:
                os.write(terminal, keys)
                shown = b""
                while not shown.endswith(b"\nhence> "):
                    shown += os.read(terminal, 4096)
                return shown

            try:
                enter(b"")
                self.assertIn(b"no plan", enter(b"plan\n"))
                time.sleep(0.1)
                repl.send_signal(signal.SIGINT)
                enter(b"")
                shop.write_text(SHOP.replace("(coins) 2", "(coins) 3"))
                enter(b"reload\n")
                self.assertIn(b"1. buy", enter(b"\033[A\033[A\n"))
            finally:
                repl.kill()


unittest.main()
