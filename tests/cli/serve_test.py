"""`hence serve`, as an engine that talks to it over pipes sees it."""

import json
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

HENCE = os.environ["HENCE"]
WELL = "tal-examples/agents/well.tal"
QUENCHED = "(not (thirsty jill))"


class Serve(unittest.TestCase):
    def start(self, *files: str) -> None:
        process = subprocess.Popen([HENCE, "serve", *files], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self.requests, self.replies = process.stdin, process.stdout

        def stop() -> None:
            self.assertEqual(process.communicate(timeout=10)[0], b"")
            self.assertEqual(process.returncode, 0)

        self.addCleanup(stop)

    def start_with(self, text: str, **settings: float) -> None:
        self.start()
        self.call("load", text=text, settings=settings)
        self.jill("spawn")

    def exchange(self, line: bytes) -> Any:
        self.requests.write(line + b"\n")
        self.requests.flush()
        return json.loads(self.replies.readline())

    def call(self, op: str, **fields: Any) -> Any:
        reply = self.exchange(json.dumps({"op": op, **fields}).encode())
        self.assertTrue(reply["ok"], reply)
        return reply.get("result")

    def jill(self, op: str, **fields: Any) -> Any:
        return self.call(op, agent="jill", **fields)

    def order(self) -> Any:
        self.assertTrue(self.call("think"))
        return self.jill("next")

    def play(self) -> list[str]:
        done = []
        while order := self.order():
            done.append(order["action"])
            self.jill("succeed", order=order["order"])
        return done

    def test_an_agent_plans_acts_and_replans(self) -> None:
        self.start(WELL)
        self.jill("spawn")
        goal = self.jill("want", formula=QUENCHED, standing=True)
        self.assertFalse(self.call("think", work=0))
        self.assertEqual(self.jill("status"), "thinking")
        walk = self.order()
        self.assertEqual((walk["name"], walk["arguments"], walk["goal"]), ("walk", ["well"], goal))
        self.assertEqual(self.jill("under-way"), [walk])
        self.jill("succeed", order=walk["order"])
        self.assertEqual(self.jill("intention")["steps"], ["draw", "(walk home)", "drink"])
        self.assertIn("conclude", self.jill("proof"))
        self.jill("observe", facts="(= (at jill) home)")
        self.assertEqual(self.play(), ["(walk well)", "draw", "(walk home)", "drink"])
        self.assertEqual([notice["kind"] for notice in self.jill("notices")],
                         ["planned", "broken", "planned", "achieved"])
        self.assertEqual(self.call("counts")["replans"], 1)

    def test_goals_and_orders_can_be_taken_back(self) -> None:
        self.start_with(Path(WELL).read_text(), attempts=1)
        thirst = self.jill("want", formula=QUENCHED)
        stroll = self.jill("want", formula="(= (at jill) well)", priority=0)
        self.jill("priority", goal=stroll, priority=5)
        self.jill("abort", order=self.order()["order"])
        self.assertEqual(self.jill("intention")["goal"], stroll)
        self.jill("drop", goal=stroll)
        self.jill("fail", order=self.order()["order"])
        self.assertIsNone(self.order())
        self.assertIn("keeps failing: (walk well)", self.jill("why-not", goal=thirst))
        self.jill("want", formula="(>= (water jill) 9)")
        self.jill("cancel")
        self.assertEqual(self.jill("notices")[-1]["kind"], "undecided")

    def test_beliefs_have_sources_and_answer_questions(self) -> None:
        self.start_with(Path(WELL).read_text())
        self.call("time", time=3)
        self.jill("observe", facts="(= (at jack) well)", source="miller", time=2)
        self.assertEqual(self.jill("belief", subject="(at jack)"), {"value": "well", "source": "miller", "time": 2})
        self.assertEqual(self.jill("ask", question="(= (at jack) ?where)"),
                         {"verdict": "yes", "variables": ["?where"], "answers": [["well"]]})
        self.jill("vanish", object="jack")
        self.jill("forget", subject="(water jill)")
        self.assertIsNone(self.jill("belief", subject="(at jack)"))
        self.assertIsNone(self.jill("belief", subject="(water jill)"))
        self.jill("request", asker="miller", action="(walk well)")
        self.assertEqual(self.play(), ["(walk well)"])

    def test_values_are_bound_and_learned(self) -> None:
        self.start_with(Path("tal-examples/lumber.tal").read_text())
        self.jill("want")
        for value in ("agent-smith", "(loc 4 2)"):
            question = self.jill("bind", order=self.order()["order"], values=["agent-ann"])
            self.assertEqual(len(question["learns"]), 1)
            self.jill("succeed", order=question["order"], values=[value], source="agent-ann")
        self.assertEqual(self.play()[:2], ["(walk (loc 4 2))", "(buy object-axe agent-smith)"])

    def test_workers_take_timed_orders(self) -> None:
        self.start_with("action mine\nduration 10\nborrow 1 peasant\nproduce 100 gold\nhave 1 peasant\ngoal 100 gold\n")
        self.jill("enlist", worker="ann", resource="peasant")
        self.jill("want")
        order = self.order()
        self.assertEqual((order["workers"], order["duration"], self.jill("due")), (["ann"], 10, 10))
        self.jill("dismiss", worker="ann")
        self.assertEqual(self.jill("under-way"), [])

    def test_an_agent_is_saved_and_restored(self) -> None:
        self.start_with(Path(WELL).read_text())
        self.jill("want", formula=QUENCHED)
        self.jill("succeed", order=self.order()["order"])
        self.assertIn("(goal", self.jill("dump"))
        saved = self.jill("save")
        self.jill("remove")
        self.assertEqual(self.call("restore", saved=saved), "jill")
        self.assertEqual(self.play(), ["draw", "(walk home)", "drink"])

    def test_a_callback_is_a_line_that_the_engine_answers(self) -> None:
        self.start_with("(sort road high) (fluent (toll ?r - road) - number)")
        self.call("supply", fluent="toll")
        for answer, value in ((b"2.5", "2.5"), (b"null", None), (b"[[", None)):
            call = self.exchange(b'{"op": "belief", "agent": "jill", "subject": "(toll high)"}')
            self.assertEqual(call, {"call": "toll", "agent": "jill", "arguments": ["high"]})
            self.assertEqual(self.exchange(answer).get("result", {}).get("value"), value)

    def test_a_bad_line_gets_an_error_and_changes_nothing(self) -> None:
        self.start_with(Path(WELL).read_text())
        self.jill("want", formula=QUENCHED)
        self.order()
        before = self.jill("save")
        for line, complaint in {
            b"hello": "not JSON",
            b'{"op": "counts"} {': "not JSON",
            b'{"op": "counts"}\0{': "not JSON",
            b'{"op": "\xff"}': "not JSON",
            b'{"op": "time", "time": 1e999}': "too large",
            b"[1]": "expected a JSON object",
            b"{}": '"op" must be a string',
            b'{"op": "obsreve"}': "did you mean 'observe'",
            b'{"op": "next", "agent": "jack"}': "no agent called jack",
            b'{"op": "spawn", "agent": "Jill"}': "already an agent",
            b'{"op": "want", "agent": "jill", "priorty": 2}': "did you mean 'priority'",
            b'{"op": "want", "agent": "jill", "formula": "(thirsty jill)", "standing": 1}': "true or false",
            b'{"op": "observe", "agent": "jill", "facts": "(= (water jill) 3) (thirsti jill)"}': "text:1:",
            b'{"op": "succeed", "agent": "jill", "order": 1.5}': "cannot be 1.5",
            b'{"op": "succeed", "agent": "jill", "order": 1, "values": [[]]}': "a value must be",
            b'{"op": "succeed", "agent": "jill", "order": 1, "time": 9}': "still to come",
            b'{"op": "time", "time": -1}': "cannot go back",
            b'{"op": "load", "text": "(goal"}': "text:1:1",
            b'{"op": "load", "settings": {"patience": 0}}': "must be from 1",
            b'{"op": "load", "settings": {"pashence": 1}}': "no setting",
            b'{"op": "restore", "saved": "(hence-agent 9)"}': "expected version 1",
            b'{"id": ' + b"[" * 100_000: "nests deeper than 16",
            b'{"id": "' + b"x" * (16 << 20) + b'"}': "longer than 16 MB",
        }.items():
            with self.subTest(line[:80]):
                reply = self.exchange(line)
                self.assertFalse(reply["ok"])
                self.assertIn(complaint, reply["error"])
                self.assertEqual(self.jill("save"), before)

    def test_lines_may_be_as_engines_write_them(self) -> None:
        self.start()
        self.assertEqual(self.exchange(b'\xef\xbb\xbf{"op": "counts", "id": "[\\"[' + b"[" * 20 + b'"}\r'),
                         {"id": '["[' + "[" * 20, "ok": False, "error": "error: no theory is loaded"})
        self.assertEqual(self.exchange(b'\r\n\n{"op": "load", "text": "", "settings": null, "id": [1]}'),
                         {"id": [1], "ok": True})
        self.assertEqual(self.call("spawn", agent="Zoë"), "Zoë")
        self.assertEqual(self.call("status", agent="ZOË"), "idle")


unittest.main()
