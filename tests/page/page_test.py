"""The page that --format html writes, as a person uses it in Chromium."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser, find_chromium

SKIPPED = 77
CHROMIUM = find_chromium()
LUMBER = Path("tal-examples/lumber.tal").read_text()

LONG = """(fluent (count) - number) (initially (= (count) 0)) (goal (>= (count) 600))
(action tick :effect (increase (count) 1))"""

DOOR = """(fluent (locked) (inside)) (closed inside) (goal (inside))
(action peek :effect (observe (locked)))
(action unlock :precondition (locked) :effect (not (locked)))
(action enter :precondition (not (locked)) :effect (inside))"""

MARKUP = """; </script><!-- "quoted"
(fluent (has ?x)) (action (take ?x) :effect (has ?x)) (goal (has </script><b>&amp'x))"""


class Page(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser(str(CHROMIUM))
        cls.addClassCleanup(cls.browser.close)

    def open(self, theory: str) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        source, self.page = Path(scratch.name, "quest.tal"), Path(scratch.name, "plan.html")
        source.write_text(theory)
        self.page.write_bytes(subprocess.check_output([os.environ["HENCE"], "plan", source, "--format", "html"]))
        self.browser.open(self.page)

    def tearDown(self) -> None:
        self.browser.evaluate("new Promise(requestAnimationFrame)")
        self.assertEqual(self.browser.complaints, [])
        self.assertEqual(self.browser.requests, [self.page.as_uri()])

    def lit(self, kind: str) -> str:
        return "\n".join(self.browser.texts(f".line.{kind} .formula"))

    def test_clicking_a_step_lights_its_lines_its_premises_and_its_axiom(self) -> None:
        self.open(LUMBER)
        self.browser.click('[data-step="5"]')
        self.assertEqual(self.lit("current"), "(occurs agent-self $i-6 chop)")
        self.assertIn("(= (value (finish $i-6) (agent-owner object-lumber)) agent-self)", self.lit("own"))
        self.assertNotIn("(occurs agent-self $i-5", self.lit("own"))
        self.assertEqual(sorted(self.lit("premise").splitlines()),
                         ["(= (value (start $i-6) (agent-owner object-axe)) agent-self)",
                          "(= (value (start $i-6) (location agent-self)) (loc 1 -1))"])
        self.assertRegex(self.lit("law"), r"^\(forall .* chop\).*$")
        self.assertIn("chop", self.browser.texts("mark")[0])
        self.assertIn("to the goal", self.browser.texts("#why")[0])

    def test_a_step_folds_and_the_outline_hides_bookkeeping(self) -> None:
        self.open(LUMBER)
        whole = len(self.browser.texts(".line"))
        first = len(self.browser.texts("section:first-child .line"))
        self.browser.click(".heading")
        self.assertEqual(len(self.browser.texts(".line")), whole - first)
        self.browser.click(".heading")
        self.assertEqual(len(self.browser.texts(".line")), whole)
        self.browser.click("#outline")
        self.assertNotIn("occlude", " ".join(self.browser.texts(".line")))

    def test_a_case_of_a_branching_plan_is_a_subproof_that_folds(self) -> None:
        self.open(DOOR)
        self.assertIn("if (locked)", self.browser.texts("#timeline .case"))
        whole = len(self.browser.texts(".line"))
        self.browser.click(".toggle")
        self.assertLess(len(self.browser.texts(".line")), whole)
        self.assertEqual(len(self.browser.texts('.toggle[aria-expanded="false"]')), 1)
        self.browser.click(".toggle")
        self.assertEqual(len(self.browser.texts(".line")), whole)

    def test_the_keyboard_walks_searches_and_changes_the_theme(self) -> None:
        self.open(LUMBER)
        self.browser.press("ArrowRight", "ArrowRight")
        self.assertIn("$i-3 (walk", self.lit("current"))
        self.browser.press("/", *"lumber")
        self.assertRegex(self.browser.texts("#found")[0], r"^1 of \d+$")
        self.browser.press("Enter", "Escape")
        self.assertRegex(self.browser.texts("#found")[0], r"^2 of \d+$")
        self.assertIn("object-lumber", self.lit("current"))
        paper = "getComputedStyle(document.body).backgroundColor"
        before = self.browser.evaluate(paper)
        self.browser.press("t")
        self.assertNotEqual(self.browser.evaluate(paper), before)

    def test_a_long_proof_is_built_only_where_it_is_looked_at(self) -> None:
        self.open(LONG)
        self.browser.click('[data-step="499"]')
        self.assertEqual(self.lit("current"), "(occurs agent-self $i-500 tick)")
        self.assertLess(self.browser.evaluate("document.querySelectorAll('.line').length"), 700)

    def test_a_name_that_looks_like_markup_stays_text(self) -> None:
        self.open(MARKUP)
        for place in ("h1", "#timeline .step", ".line.current", "#why", "#text"):
            self.assertIn("</script><b>&amp'x", self.browser.texts(place)[0])
        self.assertEqual(self.browser.texts("b"), [])


if CHROMIUM is None:
    print("skipped: Chromium is not on the PATH; install it, or name it in CHROMIUM")
    sys.exit(SKIPPED)
unittest.main()
