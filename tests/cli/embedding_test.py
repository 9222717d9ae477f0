"""The shared library, as C, C# and any foreign-function interface see it."""

import ctypes as c
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["HENCE"]).resolve().parent
LIBRARY = BUILD / "libhence.so"
EXAMPLES = Path("tal-examples/agents")
OK, NONE, BAD_INPUT = 0, 1, -2

JILLS_DAY = """\
frame 0: planned (not (thirsty jill))
frame 0: jill begins (walk well)
frame 10: jill begins draw
frame 20: jill begins (walk home)
frame 25: broken (not (thirsty jill)) it assumed (= (water jill) 1), but (= (water jill) 0)
frame 25: aborted (walk home) its plan was dropped
frame 25: planned (not (thirsty jill))
frame 25: jill begins draw
frame 35: jill begins (walk home)
frame 45: jill begins drink
frame 55: achieved (not (thirsty jill))
frame 90: planned (not (thirsty jill))
frame 90: jill begins (walk well)
frame 100: jill begins draw
frame 110: jill begins (walk home)
frame 120: jill begins drink
frame 130: achieved (not (thirsty jill))
"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=60,
                          env={**os.environ, "LD_LIBRARY_PATH": str(BUILD)}).stdout


def declared_functions() -> set[str]:
    headers = "".join(header.read_text() for header in Path("agent").rglob("*.h"))
    return set(re.findall(r"^HENCE_API [^(]*\b(hence_\w+)\(", headers, re.M))


class Examples(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.game = Path(scratch.name) / "game.exe"

    def check_day(self, *command: str | Path) -> None:
        self.assertEqual(output_of(*command, EXAMPLES / "well.tal").replace(" \n", "\n"), JILLS_DAY)

    def test_the_game_loop_in_c(self) -> None:
        output_of("cc", "-std=c23", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", BUILD / "include",
                  EXAMPLES / "game.c", LIBRARY, "-o", self.game)
        self.check_day(self.game)

    @unittest.skipUnless(shutil.which("mcs") and shutil.which("mono"), "Mono is not installed")
    def test_the_game_loop_in_c_sharp(self) -> None:
        output_of("mcs", EXAMPLES / "Game.cs", f"-out:{self.game}")
        self.check_day("mono", self.game)

    def test_the_library_exports_the_c_interface_and_nothing_else(self) -> None:
        exported = {line.split()[-1] for line in output_of("nm", "-D", "--defined-only", LIBRARY).splitlines()}
        self.assertEqual(exported, declared_functions())

    def test_the_public_headers_need_no_other_library(self) -> None:
        included = output_of("c++", "-std=c++23", "-I.", "-M", "agent/agent.hpp", "agent/hence.h")
        self.assertNotRegex(included, "boost|z3|fmt|nlohmann")


class List(c.Structure):
    _fields_ = [("items", c.POINTER(c.c_char_p)), ("count", c.c_size_t)]

    def texts(self) -> list[bytes]:
        return [self.items[i] for i in range(self.count)]


class Order(c.Structure):
    _fields_ = [("id", c.c_uint32), ("goal", c.c_uint32),
                *((name, c.c_char_p) for name in ("actor", "action", "name")),
                *((name, List) for name in ("arguments", "open", "tried", "learns", "workers")),
                ("duration", c.c_double)]


class Provenance(c.Structure):
    _fields_ = [("source", c.c_char_p), ("time", c.c_double)]


class Finding(c.Structure):
    _fields_ = [("verdict", c.c_int), ("variables", List), ("values", List)]


class Intention(c.Structure):
    _fields_ = [("goal", c.c_uint32), *((name, List) for name in ("steps", "watched", "trusted", "hopes"))]


def texts(*items: bytes) -> tuple[Any, c.c_size_t]:
    return (c.c_char_p * len(items))(*items), c.c_size_t(len(items))


class Calls(unittest.TestCase):
    def setUp(self) -> None:
        self.library = c.CDLL(str(LIBRARY))
        self.library.hence_error.restype = c.c_char_p

    def status(self, name: str, *arguments: Any) -> int:
        return int(self.library[f"hence_{name}"](*(c.c_double(x) if isinstance(x, float) else x for x in arguments)))

    def call(self, name: str, *arguments: Any) -> None:
        self.assertEqual(self.status(name, *arguments), OK, self.library.hence_error())

    def get(self, kind: Any, name: str, *arguments: Any) -> Any:
        result = kind()
        self.call(name, *arguments, c.byref(result))
        return result

    # The theory is freed at once, and the crowd before its agent.
    def start(self, text: bytes) -> None:
        theory = self.get(c.c_void_p, "theory_from_memory", *texts(text))
        self.crowd = self.get(c.c_void_p, "crowd_new", theory, None, c.c_size_t(0))
        self.npc = self.get(c.c_void_p, "agent_new", self.crowd, b"npc")
        self.library.hence_theory_free(theory)
        self.addCleanup(lambda: self.library.hence_agent_free(self.npc))
        self.addCleanup(self.library.hence_crowd_free, self.crowd)

    def order(self) -> Any:
        self.call("agent_think", self.npc, 0.0, c.c_uint64(0))
        return self.get(Order, "agent_next", self.npc)

    def test_errors_are_codes_with_messages(self) -> None:
        self.assertEqual(self.status("theory_from_memory", *texts(b"(goal"), c.byref(c.c_void_p())), BAD_INPUT)
        self.assertIn(b"text-1:1:1: error", self.library.hence_error())
        self.start(b"(fluent fed)")
        self.assertEqual(self.status("agent_observe", self.npc, b"\xff", None), BAD_INPUT)
        self.assertEqual(self.status("agent_next", self.npc, c.byref(Order())), NONE)

    def test_null_pointers_are_refused(self) -> None:
        for name in declared_functions():
            if re.match("hence_(theory|crowd|agent)_", name):
                status = self.library[name](*[None] * 6)
                self.assertTrue(name.endswith("_free") or status == BAD_INPUT, name)

    def test_a_question_is_bound_answered_saved_and_restored(self) -> None:
        self.start(Path("tal-examples/lumber.tal").read_bytes())
        goal = self.get(c.c_uint32, "agent_want", self.npc, None, 1.0, 0)
        question = self.order()
        self.assertEqual((question.goal, question.name, question.open.count), (goal.value, b"ask-value", 1))
        bound = self.get(Order, "agent_bind", self.npc, question.id, *texts(b"agent-ann"))
        self.assertEqual(bound.learns.texts(), [b"(agent-owner object-axe)"])
        self.call("crowd_set_time", self.crowd, 5.0)
        self.call("agent_succeed", self.npc, bound.id, *texts(b"agent-smith"), c.byref(Provenance(b"agent-ann", 4)))

        saved = self.get(c.c_char_p, "agent_save", self.npc)
        self.library.hence_agent_free(self.npc)
        self.npc = self.get(c.c_void_p, "agent_restore", self.crowd, saved)
        self.assertEqual(self.get(c.c_char_p, "agent_name", self.npc).value, b"npc")
        value = c.c_char_p()
        told = self.get(Provenance, "agent_belief", self.npc, b"(agent-owner object-axe)", c.byref(value))
        self.assertEqual((value.value, told.source, told.time), (b"agent-smith", b"agent-ann", 4))
        finding = self.get(Finding, "agent_ask", self.npc, b"(= (agent-owner object-axe) ?who)")
        self.assertEqual((finding.verdict, finding.values.texts()), (0, [b"agent-smith"]))
        self.assertEqual(self.order().arguments.texts()[1], b"(location agent-smith)")

    def test_a_callback_gives_a_cost(self) -> None:
        self.start(b"""(sort road high low) (fluent (toll ?r - road) - number home) (closed home)
                       (action (ride ?r - road) :cost (toll ?r) :effect home)""")
        supplier = c.CFUNCTYPE(c.c_double, c.c_void_p, c.c_char_p, c.POINTER(c.c_char_p), c.c_size_t)(
            lambda context, agent, arguments, count: 3 if (context, agent, arguments[0]) == (7, b"npc", b"low") else 9)
        self.call("crowd_supply", self.crowd, b"toll", supplier, c.c_void_p(7))
        self.call("agent_want", self.npc, b"home", 1.0, 0, None)
        self.assertEqual(self.order().action, b"(ride low)")
        self.assertEqual(self.get(Intention, "agent_intention", self.npc).trusted.texts(), [b"(toll low)"])


unittest.main()
