"""Times three days of tal-examples/village as a whole process, with its 30 villagers and with 300.

The larger village has ten of each villager, who all use the same shops. Only Wayland stays the one smith.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_SECONDS, SCALE, MOST_GROWTH = 2, 10, 15
VILLAGE = Path(__file__).resolve().parent.parent / "tal-examples" / "village"


def namesakes(copies: int) -> str:
    """A world that adds so many copies of each villager, with what is going to happen to them."""
    text = re.sub(r";.*", "", (VILLAGE / "villagers.tal").read_text())
    forms = [form for form in re.split(r"\n(?=\()", text) if form.startswith(("(character", "(at "))]
    casts = re.findall(r"\(character (\([^)]*\)|\S+)", text)
    names = re.compile(r"(?<![\w-])(" + "|".join(re.findall(r"\w+", " ".join(casts))) + r")(?![\w-])")
    return "\n".join(names.sub(rf"\1-{copy}", form) for copy in range(copies) for form in forms if names.search(form))


def measure(hence: str, runs: int, *worlds: Path) -> tuple[float, str]:
    """The least processor time of the runs, and what the runtime counted."""
    times = []
    for _ in range(runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([hence, "run", VILLAGE / "village.tal", "--stats",
                               *(f"--world={path}" for path in worlds)],
                              capture_output=True, text=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times), ", ".join(re.findall(r"^(?:searches|reuses|rechecks|replans): \d+", done.stderr, re.M))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hence", default="build/hence")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    small, counts = measure(options.hence, options.runs, VILLAGE / "villagers.tal")
    print(f"30 villagers: {small:.3f} s; {counts}")
    with tempfile.TemporaryDirectory() as scratch:
        more = Path(scratch) / "more.tal"
        more.write_text(namesakes(SCALE - 1))
        large, counts = measure(options.hence, options.runs, VILLAGE / "villagers.tal", more)
    print(f"{30 * SCALE} villagers: {large:.3f} s, {large / small:.1f} times as much; {counts}")
    met = small < MOST_SECONDS and large <= MOST_GROWTH * small
    print("targets met" if met else "targets missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
