"""Times hence on a knowledge-seeking quest of growing size, as a whole process with proof and check.

The hero crafts a chain of goods. Each takes the one before, a workshop, and a tool whose owner and whereabouts must be
asked for, so the shortest plan has six steps a tool. Ten wares and ten villagers for each tool have no bearing on it.
Classical planners get a twin of the quest with the unknowns and the money compiled away. Their commands hold {domain}
and {problem}.
"""

import argparse
import json
import math
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

STEPS_A_TOOL = 6
FF_TOOLS, FF_RATIO = 20, 2
LAMA_TOOLS, LAMA_RATIO = 100, 20
MOST_TOOLS, MOST_GROWTH, MOST_MEGABYTES = 1000, 30, 1024

LUMBER = Path(__file__).resolve().parent.parent / "tal-examples" / "lumber.tal"

TWIN = """(define (domain quest) (:requirements :strips :typing) (:types item spot)
  (:predicates (hero-at ?s - spot) (heard-of ?s - spot) (seller-named ?i - item) (owned ?i - item)
               (stall ?i - item ?s - spot) (made-of ?good ?tool ?part - item ?s - spot))
  (:action ask-who :parameters (?i - item) :precondition (and) :effect (seller-named ?i))
  (:action ask-where :parameters (?i - item ?s - spot)
    :precondition (and (seller-named ?i) (stall ?i ?s)) :effect (heard-of ?s))
  (:action walk :parameters (?here ?there - spot)
    :precondition (and (hero-at ?here) (heard-of ?there)) :effect (and (not (hero-at ?here)) (hero-at ?there)))
  (:action buy :parameters (?i - item ?s - spot)
    :precondition (and (seller-named ?i) (stall ?i ?s) (hero-at ?s)) :effect (owned ?i))
  (:action craft :parameters (?good ?tool ?part - item ?s - spot)
    :precondition (and (made-of ?good ?tool ?part ?s) (owned ?tool) (owned ?part) (hero-at ?s))
    :effect (owned ?good)))
"""


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def quest(tools: int) -> str:
    """The actions are those of the lumber example, without its facts and its goal."""
    dice = random.Random(tools)
    prices = [dice.randint(1, 9) for _ in range(tools)]
    stated = {"(location agent-self)": "(loc 0 0)", "(tmoney-wealth agent-self)": str(sum(prices))}
    stated |= {f"(tmoney-price tool{k})": str(price) for k, price in enumerate(prices, 1)}
    for k in range(10 * tools):
        stated[f"(tmoney-price ware{k})"] = str(dice.randint(1, 9))
        stated[f"(location villager{k})"] = f"(loc {dice.randint(1, 99)} {dice.randint(1, 99)})"
    forms = [f"(= (value t-now {fluent}) {value})" for fluent, value in stated.items()]
    for k in range(1, tools + 1):
        needs = [f"tool{k}", f"good{k - 1}"][: min(k, 2)]
        owns = " ".join(f"(= (value (start ?i) (agent-owner {item})) ?agent)" for item in needs)
        forms.append(
            f"(-> (and {owns} (= (value (start ?i) (location ?agent)) (loc -{k} 0)) (occurs ?agent ?i craft{k}))"
            f" (= (value (finish ?i) (agent-owner good{k})) ?agent))"
        )
    dice.shuffle(forms)
    actions = [line for line in LUMBER.read_text().splitlines() if not line.startswith(("(= ", "(goal "))]
    return "\n".join([*actions, *forms, f"(goal (= (value ?t (agent-owner good{tools})) agent-self))\n"])


def twin_problem(tools: int) -> str:
    each = range(1, tools + 1)
    items = " ".join(f"good{k} tool{k}" for k in each)
    spots = " ".join(f"stall{k} shop{k}" for k in each)
    facts = " ".join(
        f"(stall tool{k} stall{k}) (heard-of shop{k}) (made-of good{k} tool{k} good{k - 1} shop{k})" for k in each
    )
    return f"""(define (problem quest) (:domain quest) (:objects good0 {items} - item home {spots} - spot)
  (:init (hero-at home) (owned good0) {facts}) (:goal (owned good{tools})))
"""


def fastest(runs: int, words: list[str], folder: Path) -> Run:
    """Times are of the processor, children included, so that other work on the machine counts for little."""
    best = Run(math.inf, 0, "")
    program = os.path.abspath(words[0]) if os.sep in words[0] else words[0]
    began = time.perf_counter()
    for _ in range(runs):
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen([program, *words[1:]], stdout=output, cwd=folder)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode != 0:
                sys.exit(f"{words[0]} failed")
            output.seek(0)
            run = Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())
        best = min(best, run, key=lambda one: one.seconds)
        if time.perf_counter() - began > 5:
            break
    return best


def holds(claim: str, truth: bool) -> bool:
    print(f"{'met' if truth else 'MISSED'}: {claim}")
    return truth


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hence", default="build/hence")
    parser.add_argument("--ff", metavar="COMMAND", help="such as 'FF/ff -o {domain} -f {problem}'")
    parser.add_argument("--lama", metavar="COMMAND", help="Fast Downward with --alias lama-first")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    met = []
    ours = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for tools in (FF_TOOLS, LAMA_TOOLS, MOST_TOOLS):
            (folder / "quest.tal").write_text(quest(tools))
            run = ours[tools] = fastest(options.runs, [options.hence, "plan", "--format", "json", "quest.tal"], folder)
            steps = len(json.loads(run.output)["steps"])
            figures = f"{steps} steps, {1000 * run.seconds:.1f} ms, {run.megabytes:.0f} MB"
            met.append(holds(f"the shortest plan for {tools} tools ({figures})", steps == STEPS_A_TOOL * tools))
        growth = ours[MOST_TOOLS].seconds / ours[LAMA_TOOLS].seconds
        met.append(holds(f"ten times the tools take at most {MOST_GROWTH} times as long ({growth:.1f})",
                         growth <= MOST_GROWTH))
        met.append(holds(f"they take under {MOST_MEGABYTES} MB", ours[MOST_TOOLS].megabytes < MOST_MEGABYTES))
        (folder / "domain.pddl").write_text(TWIN)
        peers = [("FF", options.ff, FF_TOOLS, FF_RATIO), ("lama-first", options.lama, LAMA_TOOLS, LAMA_RATIO)]
        for name, command, tools, target in peers:
            if command:
                (folder / "problem.pddl").write_text(twin_problem(tools))
                words = shlex.split(command.format(domain="domain.pddl", problem="problem.pddl"))
                seconds = fastest(options.runs, words, folder).seconds
                ratio = seconds / ours[tools].seconds
                claim = f"at least {target} times as fast as {name} on {tools} tools ({seconds:.3f} s, {ratio:.1f})"
                met.append(holds(claim, ratio >= target))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
