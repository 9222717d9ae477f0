"""Exit codes, output files and limits, as a script that calls the program sees them."""

import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

HENCE = os.environ["HENCE"]
LUMBER = Path("tal-examples/lumber.tal").resolve()

# Every step flips two switches, so all 41 can never be on, and no relaxation shows it.
ENDLESS = f"""
(sort switch {" ".join(f"s{k}" for k in range(41))}) (fluent (on ?s)) (closed on)
(action (flip ?x ?y - switch) :precondition (not (= ?x ?y))
  :effect (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x))
          (when (on ?y) (not (on ?y))) (when (not (on ?y)) (on ?y)))
(goal (forall (?s - switch) (on ?s)))"""


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def hence(self, code: int, *arguments: str | Path) -> str:
        done = subprocess.run([HENCE, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=60)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stderr if code == 2 else done.stdout

    def test_a_plan_as_json_has_its_steps_and_assumptions(self) -> None:
        plan = json.loads(self.hence(0, "plan", LUMBER, "--format", "json"))
        self.assertEqual((plan["status"], plan["cost"], len(plan["steps"])), ("proved", 6, 6))
        self.assertEqual(plan["orderings"], [[k, k + 1] for k in range(1, 6)])
        self.assertEqual(plan["assumes"], [f"(not (= {plan['steps'][0]['learns'][0]} agent-self))"])

    def test_the_same_input_gives_the_same_output(self) -> None:
        self.assertEqual(self.hence(0, "prove", LUMBER), self.hence(0, "prove", LUMBER))

    def test_a_saved_proof_replays_for_its_own_goal_only(self) -> None:
        self.hence(0, "plan", LUMBER, "--proof-file", "proof")
        self.assertIn("0 steps rest on Z3", self.hence(0, "check", LUMBER, "--proof", "proof"))
        self.assertIn("rejected: line", self.hence(1, "check", LUMBER, "--proof", "proof", "--goal", "(rich)"))

    def test_a_saved_plan_validates_with_its_run_time_values(self) -> None:
        self.hence(0, "plan", LUMBER, "--plan-file", "plan")
        self.hence(0, "validate", LUMBER, "--plan", "plan")
        steps = (self.folder / "plan").read_text().splitlines()
        self.write("short", "\n".join(steps[:4] + steps[5:]))
        self.assertIn("step 5", self.hence(1, "validate", LUMBER, "--plan", "short"))

    def test_no_plan_leaves_no_file_and_gives_a_reason(self) -> None:
        stale = self.write("plan", "(old)")
        said = self.hence(1, "plan", LUMBER, "--goal", "(holds ?t king)", "--plan-file", stale, "--format", "json")
        self.assertEqual(json.loads(said)["status"], "no-plan")
        self.assertIn("king", json.loads(said)["reason"])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_output_file_never_replaces_an_input(self) -> None:
        theory = self.write("quest.tal", "(goal true)")
        self.assertIn("is an input", self.hence(2, "plan", theory, "--plan-file", "./quest.tal"))
        self.assertEqual(theory.read_text(), "(goal true)")

    def test_bad_input_and_bad_usage_exit_2(self) -> None:
        self.write("open.tal", "(p)\n(goal (q)")
        self.assertTrue(self.hence(2, "plan", "open.tal").startswith("open.tal:2:1: error: "))
        self.assertIn("cannot read missing.tal", self.hence(2, "plan", "missing.tal"))
        self.assertIn("no goal", self.hence(2, "plan", self.write("aimless.tal", "(p)")))
        self.assertIn("cannot write", self.hence(2, "plan", LUMBER, "--plan-file", "no/such/folder"))
        self.hence(2, "plan", LUMBER, "--search", "luck")
        self.assertIn("did you mean 'plan'", self.hence(2, "plna", LUMBER))
        self.hence(2)

    def test_an_axiom_outside_the_fragment_is_named(self) -> None:
        theory = self.write("rain.tal", "(goal true)\n(-> (holds ?t rain) (holds ?u wet))")
        self.assertIn("rain.tal:2", self.hence(3, "plan", theory))

    def test_limits_end_in_giving_up(self) -> None:
        endless = self.write("endless.tal", ENDLESS)
        self.assertIn("time limit", self.hence(3, "plan", endless, "--time-limit", "0.2"))
        self.assertIn("memory limit", self.hence(3, "plan", endless, "--memory-limit", "8", "--search", "bfs"))

    def test_an_action_with_a_dozen_free_parameters_is_refused_or_solved_within_the_limits(self) -> None:
        parameters = " ".join(f"?p{k}" for k in range(12))
        theory = self.write("wide.tal", f"""
            (sort thing {" ".join(f"t{k}" for k in range(30))}) (fluent (marked {parameters}) (done))
            (closed marked done)
            (action (mark {parameters} - thing) :effect (marked {parameters}))
            (action (finish-up {parameters} - thing) :precondition (marked {parameters}) (not (= ?p0 ?p1))
              :effect (done))
            (goal (done))""")
        done = subprocess.run([HENCE, "plan", theory, "--memory-limit", "300", "--time-limit", "5"],
                              capture_output=True, text=True, timeout=30)
        self.assertRegex(f"{done.returncode} {done.stdout}", r"(?s)^(0 .*cost 2|3 gave up: .*limit)")

    def test_products_of_unknowns_do_not_hang_z3(self) -> None:
        x = [f"(value t-now x{k % 12})" for k in range(24)]
        facts = [f"(= (+ (* {x[k]} {x[k]} {x[k + 1]} {x[k + 5]}) (* {x[k + 3]} {x[k + 7]} {x[k + 2]})) {7 * k + 3})"
                 for k in range(12)]
        theory = self.write("quartic.tal", "".join(facts) + f"(goal (> {x[0]} 1000))")
        self.assertIn("gave up", self.hence(3, "ask", theory, "--time-limit", "2"))
        bounded = self.write("bounded.tal", f"(<= 0 {x[0]}) (<= {x[0]} 3) (<= 0 {x[1]}) (<= {x[1]} 4)")
        self.hence(0, "ask", bounded, "--goal", f"(<= (* {x[0]} {x[1]}) 12)")

    def test_endless_input_is_refused_at_a_limit(self) -> None:
        self.assertIn("larger than the limit", self.hence(2, "plan", "/dev/zero"))
        os.mkfifo(self.folder / "silent")
        self.hence(3, "plan", "silent", "--time-limit", "0.1")

    def test_nesting_and_cycles_end_quickly_under_a_cap_on_memory_and_time(self) -> None:
        caps = ("--memory-limit", "100", "--time-limit", "10")
        self.assertIn("limit of 256", self.hence(2, "plan", self.write("deep.tal", "(" * 10**6), *caps))
        self.assertIn("4096 bits", self.hence(2, "plan", self.write("vast.tal", "(goal (< 1 1e999999999))"), *caps))
        self.write("b.tal", '(include "a.tal")')
        self.hence(0, "plan", self.write("a.tal", '(include "b.tal") (goal true)'), *caps)

    def test_ctrl_c_stops_cleanly(self) -> None:
        with subprocess.Popen([HENCE, "plan", self.write("endless.tal", ENDLESS)], stdout=subprocess.PIPE) as running:
            time.sleep(1)
            running.send_signal(signal.SIGINT)
            self.assertEqual((running.communicate(timeout=30)[0], running.returncode), (b"gave up: interrupted\n", 3))

    def test_ctrl_c_stops_cleanly_while_a_file_is_being_read(self) -> None:
        slow = self.folder / "slow"
        os.mkfifo(slow)
        for command in (["plan"], ["route", "--scen", "none"]):
            # Opening the pipe waits until the program has opened it too.
            with subprocess.Popen([HENCE, *command, slow], stderr=subprocess.PIPE) as running, slow.open("w"):
                running.send_signal(signal.SIGINT)
                self.assertEqual((running.communicate(timeout=30)[1], running.returncode),
                                 (b"gave up: interrupted\n", 3))


unittest.main()
