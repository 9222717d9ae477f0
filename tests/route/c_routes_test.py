"""Routes through the shared library."""

import ctypes as c
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HENCE"]).resolve().parent
LIBRARY = BUILD / "libhence.so"
ROUTES = Path("tal-examples/routes")
OK, NONE, BAD_INPUT = 0, 1, -2


class Journey(c.Structure):
    _fields_ = [("creature", c.c_char_p), ("start", c.c_char_p), ("to", c.c_char_p), ("time", c.c_double)]


class Route(c.Structure):
    _fields_ = [("stops", c.c_void_p), ("count", c.c_size_t), ("arrival", c.c_double)]


class Routes(unittest.TestCase):
    def setUp(self) -> None:
        self.library = c.CDLL(str(LIBRARY))
        self.library.hence_error.restype = c.c_char_p
        self.map, self.route = c.c_void_p(), Route()
        self.assertEqual(self.library.hence_map_new((ROUTES / "hall.map").read_bytes(), c.byref(self.map)), OK)
        self.assertEqual(self.library.hence_map_change(self.map, (ROUTES / "pit.overlay").read_bytes()), OK)
        self.addCleanup(lambda: self.library.hence_map_free(self.map))

    def find(self, *journey: bytes | float | None) -> int:
        return int(self.library.hence_map_route(self.map, c.byref(Journey(*journey)), c.byref(self.route)))

    def test_a_route_depends_on_the_creature(self) -> None:
        self.assertEqual((self.find(b"bat", b"west", b"east", 5), self.route.count, self.route.arrival), (OK, 13, 17))
        self.assertEqual((self.find(None, b"1 1", b"east", 0), self.route.arrival), (OK, 20))
        self.assertEqual(self.find(None, b"west", b"0 0", 0), NONE)

    def test_bad_input_is_refused(self) -> None:
        self.assertEqual(self.find(None, b"15 1", b"east", 0), BAD_INPUT)
        self.assertIn(b"from:1:1: error", self.library.hence_error())
        self.assertEqual(self.find(None, b"west", b"east", float("nan")), BAD_INPUT)
        self.assertEqual(self.find(None, b"west", None, 0), BAD_INPUT)
        for name in ("map_new", "map_change", "map_route", "walk_new", "walk_advance"):
            self.assertEqual(self.library[f"hence_{name}"](None, None, None), BAD_INPUT, name)

    def test_a_walk_outlives_its_map(self) -> None:
        walk = c.c_void_p()
        journey = Journey(b"bat", b"west", b"east", 0)
        self.assertEqual(self.library.hence_walk_new(self.map, c.byref(journey), c.byref(walk)), OK)
        self.library.hence_map_free(self.map)
        self.map = c.c_void_p()
        self.assertEqual(self.library.hence_walk_advance(walk, c.c_double(10), c.byref(self.route)), OK)
        self.assertEqual((self.route.count, self.route.arrival), (3, 12))
        self.library.hence_walk_free(walk)

    def test_the_guard_is_told_what_walks_cost_and_reconsiders(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            guard = Path(scratch) / "guard"
            subprocess.run(["cc", "-std=c23", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", BUILD / "include",
                            ROUTES / "guard.c", LIBRARY, f"-Wl,-rpath,{BUILD}", "-o", guard], check=True)
            told = subprocess.run([guard], check=True, capture_output=True, text=True, timeout=60).stdout
        self.assertEqual(told.splitlines(), ["0: (leave-by north) from 0 1", "2: finds no route at 1 0",
                                             "2: (leave-by south) from 1 0", "11: arrives at 6 2"])


unittest.main()
