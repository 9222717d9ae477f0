"""Secrets and favours through the shared library."""

import ctypes as c
import os
import unittest
from pathlib import Path
from typing import Any

LIBRARY = c.CDLL(str(Path(os.environ["HENCE"]).resolve().parent / "libhence.so"))
THEORY = b"""(fluent hoard strong felled (committed ?who ?action)) (closed strong felled committed)
             (action chop :precondition strong :effect felled)"""


class Society(unittest.TestCase):
    def call(self, name: str, *arguments: Any) -> None:
        self.assertEqual(LIBRARY[f"hence_{name}"](*arguments), 0, name)

    def make(self, kind: str, maker: str, *arguments: Any) -> c.c_void_p:
        handle = c.c_void_p()
        self.call(f"{kind}_{maker}", *arguments, c.byref(handle))
        self.addCleanup(LIBRARY[f"hence_{kind}_free"], handle)
        return handle

    def belief(self, agent: c.c_void_p, subject: bytes) -> bytes | None:
        value = c.c_char_p()
        LIBRARY.hence_agent_belief(agent, subject, c.byref(value), None)
        return value.value

    def setUp(self) -> None:
        theory = self.make("theory", "from_memory", c.byref(c.c_char_p(THEORY)), c.c_size_t(1))
        self.crowd = self.make("crowd", "new", theory, None, c.c_size_t(0))
        self.ann, self.smith = (self.make("agent", "new", self.crowd, name) for name in (b"ann", b"smith"))

    def promise(self) -> bytes | None:
        self.call("crowd_think", self.crowd, c.c_double(0), c.c_uint64(0))
        return self.belief(self.ann, b"(committed smith chop)")

    def test_a_secret_is_private_and_can_be_forgotten(self) -> None:
        self.call("agent_observe", self.ann, b"(= hoard wood)", None)
        self.assertEqual((self.belief(self.ann, b"hoard"), self.belief(self.smith, b"hoard")), (b"wood", None))
        self.call("agent_forget", self.ann, b"hoard")
        self.assertIsNone(self.belief(self.ann, b"hoard"))

    def test_the_asker_hears_of_a_promise_and_of_its_end(self) -> None:
        self.call("agent_observe", self.smith, b"(strong)", None)
        self.call("agent_request", self.smith, b"ann", b"chop", c.c_double(1), None)
        self.assertEqual(self.promise(), b"true")
        self.call("agent_observe", self.smith, b"(not (strong))", None)
        self.assertEqual(self.promise(), b"false")


unittest.main()
