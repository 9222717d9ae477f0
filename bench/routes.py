"""Times `hence route --scen` beside other route finders, as whole processes, and checks each length.

Each peer is NAME=COMMAND, where the command holds {map} and {scen}. The first peer should be a plain A*.
"""

import argparse
import math
import shlex
import subprocess
import sys
import time
from pathlib import Path

TARGET_RATIO = 5  # to the first peer, on maps where it takes longer than LARGE_SECONDS
LARGE_SECONDS = 0.2


def best_of(runs: int, command: list[str]) -> tuple[float, str]:
    best, output = math.inf, ""
    for _ in range(runs):
        began = time.perf_counter()
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        best = min(best, time.perf_counter() - began)
    return best, output


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hence", default="build/hence")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("folder", type=Path, help="holds NAME.map and NAME.map.scen")
    parser.add_argument("peers", nargs="*")
    options = parser.parse_args()
    met = True
    for scenario in sorted(options.folder.glob("*.map.scen")):
        grid = scenario.with_suffix("")
        seconds, output = best_of(options.runs, [options.hence, "route", str(grid), "--scen", str(scenario)])
        stated = [float(line.split()[-1]) for line in scenario.read_text().splitlines()[1:] if line.strip()]
        wrong = sum(not math.isclose(float(a), b, rel_tol=1e-5) for a, b in zip(output.split(), stated, strict=True))
        row = f"{grid.stem}: {len(stated)} queries, {wrong} wrong, {seconds:.3f} s"
        met = met and wrong == 0
        for place, (name, command) in enumerate(peer.split("=", 1) for peer in options.peers):
            theirs, _ = best_of(options.runs, [word.format(map=grid, scen=scenario) for word in shlex.split(command)])
            row += f"; {name} {theirs:.3f} s, ratio {theirs / seconds:.1f}"
            met = met and (place > 0 or theirs < LARGE_SECONDS or theirs / seconds >= TARGET_RATIO)
        print(row, flush=True)
    print("targets met" if met else "targets missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
