"""Runs hence and its peers in turn on a suite of PDDL tasks, as whole processes, and holds the result to a target.

Each line of the suite is `DOMAIN PROBLEM`, relative to the suite's folder. Each peer is NAME=COMMAND, where the
command holds {domain}, {problem} and {plan}. A task is solved when the plan file exists and VAL, if given, accepts it.
"""

import argparse
import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

TARGETS = json.loads(Path(__file__).with_name("targets.json").read_text())
FLOOR_SECONDS = 0.01  # below this, a time is mostly the cost of starting a process
VAL_SECONDS = 60  # on recursive derived predicates, VAL may never finish
LONG_SECONDS = 0.1  # the share of proof and check is taken over the tasks that take longer


@dataclass
class Run:
    seconds: float
    megabytes: float
    steps: int
    value: float | None  # the plan's cost or metric, according to VAL
    phases: dict[str, float]


def kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def judge(val: str, domain: Path, problem: Path, plan: Path) -> str:
    try:
        words = [val, "-t", "0.001", str(domain), str(problem), str(plan)]
        return subprocess.run(words, capture_output=True, text=True, timeout=VAL_SECONDS).stdout
    except subprocess.TimeoutExpired:
        return ""


def attempt(command: str, domain: Path, problem: Path, limit: float, val: str | None) -> Run | None:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as errors:
        plan = Path(scratch, "plan")
        words = [word.format(domain=domain, problem=problem, plan=plan) for word in shlex.split(command)]
        words[0] = os.path.abspath(words[0]) if os.sep in words[0] else words[0]
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=errors, cwd=scratch, start_new_session=True)
        timer = threading.Timer(limit, kill, [process.pid])
        timer.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        timer.cancel()
        if process.returncode != 0 or not plan.exists():
            return None
        value = None
        if val:
            verdict = judge(val, domain, problem, plan)
            if "Plan valid" not in verdict:
                print(f"VAL does not accept the plan of {words[0]} for {problem}", file=sys.stderr)
                return None
            value = next(map(float, re.findall(r"Final value: (\S+)", verdict)), None)
        errors.seek(0)
        phases: dict[str, float] = {}
        for phase, spent in re.findall(r"^(\w+): ([\d.]+) s$", errors.read(), re.M):
            phases[phase] = phases.get(phase, 0) + float(spent)
        steps = len(re.findall(r"^[^;\n]*\(", plan.read_text(), re.M))
        return Run(max(seconds, FLOOR_SECONDS), usage.ru_maxrss / 1024, steps, value, phases)


def compare(name: str, ours: list[Run | None], theirs: list[Run | None]) -> dict[str, float]:
    both = [(a, b) for a, b in zip(ours, theirs) if a and b]
    values = [(a.value, b.value) for a, b in both if a.value and b.value and min(a.value, b.value) > 0]
    figures = {
        "solved": sum(run is not None for run in ours),
        "speed-up": geometric_mean([b.seconds / a.seconds for a, b in both] or [1]),
        "length": geometric_mean([max(a.steps, 1) / max(b.steps, 1) for a, b in both] or [1]),
        "value": geometric_mean([a / b for a, b in values] or [1]),
        "memory": geometric_mean([a.megabytes / b.megabytes for a, b in both] or [1]),
    }
    ratios = ", ".join(f"{key} {figure:.2f}" for key, figure in figures.items() if key != "solved")
    print(f"against {name}: solved {figures['solved']} to {sum(run is not None for run in theirs)}; {ratios}")
    return figures


def fastest_of(runs: list[Run | None]) -> Run | None:
    solved = [run for run in runs if run]
    return min(solved, key=lambda run: run.seconds) if solved else None


def proof_share(runs: list[Run | None]) -> float:
    slow = [run for run in runs if run and run.seconds > LONG_SECONDS]
    proving = sum(run.phases.get("proof", 0) + run.phases.get("check", 0) for run in slow)
    return proving / sum(run.seconds for run in slow) if slow else 0


def meets(target: dict[str, dict[str, float]], figures: dict[str, float]) -> bool:
    missed = [key for key, bound in target["at least"].items() if figures[key] < bound]
    missed += [key for key, bound in target["at most"].items() if round(figures[key], 6) > bound]
    print(f"missed: {', '.join(missed)}" if missed else "the target is met")
    return not missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hence", default="build/hence")
    parser.add_argument("--optimal", action="store_true")
    parser.add_argument("--val", help="the path to VAL's Validate")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each run")
    parser.add_argument("--target", choices=TARGETS, help="from targets.json, held against each task's fastest peer")
    parser.add_argument("suite", type=Path)
    parser.add_argument("peers", nargs="*", metavar="NAME=COMMAND")
    options = parser.parse_args()

    hence = shlex.quote(options.hence) + " plan {domain} {problem} --plan-file {plan} --stats"
    planners = {"hence": hence + " --optimal" * options.optimal} | dict(peer.split("=", 1) for peer in options.peers)
    folder = options.suite.resolve().parent
    rows = []
    print("task", *(f"{name} s/steps/MB" for name in planners), sep="\t")
    for domain, problem in map(str.split, options.suite.read_text().strip().splitlines()):
        row = [attempt(c, folder / domain, folder / problem, options.limit, options.val) for c in planners.values()]
        cells = [f"{run.seconds:.3f}/{run.steps}/{run.megabytes:.0f}" if run else "-" for run in row]
        print(problem, *cells, sep="\t", flush=True)
        rows.append(row)

    ours = [row[0] for row in rows]
    for column, name in list(enumerate(planners))[1:]:
        compare(name, ours, [row[column] for row in rows])
    fastest = [fastest_of(row[1:]) for row in rows]
    figures = compare("the fastest", ours, fastest) | {"proof share": proof_share(ours)}
    print(f"proof and check: {figures['proof share']:.1%} of the time on tasks of over {LONG_SECONDS} s")
    return 0 if not options.target or meets(TARGETS[options.target], figures) else 1


if __name__ == "__main__":
    sys.exit(main())
