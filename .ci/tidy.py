"""Usage: tidy.py SOURCE...

Runs clang-tidy on the sources. Most of its time goes on library headers, so it precompiles the common ones, reads
each component's sources as one translation unit, and skips a unit whose preprocessed text has passed before.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

UNITS = Path("build/tidy").resolve()
PRECOMPILED = UNITS / "precompiled.pch"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "hence-tidy"


def build_flags() -> list[str]:
    """Every definition and include folder that the build uses, whichever target they are for."""
    entries = json.loads(Path("build/compile_commands.json").read_text())
    return sorted({word for entry in entries for word in shlex.split(entry["command"]) if word[:2] in ("-D", "-I")})


def component(source: Path) -> Path:
    """The folder whose sources are read together: outside the libraries, the source's own."""
    depth = {"logic": 1, "prover": 2, "agent": 1}.get(source.parts[0])
    return Path(*source.parent.parts[:depth])


def check(folder: Path, suffix: str, sources: list[Path], flags: list[str]) -> bool:
    unit = UNITS / ("-".join(folder.parts) + suffix)
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    flags = [*flags, "-Ibuild/include", "-std=c++23" if suffix == ".cpp" else "-std=c23"]
    text = subprocess.run(["c++", "-x", "c++" if suffix == ".cpp" else "c", "-E", "-C", "-P", *flags, str(unit)],
                          capture_output=True).stdout.replace(bytes(Path.cwd()), b"")
    stamp = PASSED / hashlib.sha256(text + Path(".clang-tidy").read_bytes()).hexdigest()
    if text and stamp.exists():
        return True
    if suffix == ".cpp":
        flags += ["-include-pch", str(PRECOMPILED)]
    done = subprocess.run(["clang-tidy-22", "--quiet", "--config-file=.clang-tidy", str(unit), "--", *flags],
                          capture_output=True, text=True)
    if done.returncode:
        print(done.stdout, done.stderr, sep="", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    for folder in (UNITS, PASSED):
        folder.mkdir(parents=True, exist_ok=True)
    flags = build_flags()
    subprocess.run(["clang++-22", "-std=c++23", "-fpch-instantiate-templates", *flags, "cmake/precompiled.hpp",
                    "-o", PRECOMPILED], check=True)
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for source in map(Path, sys.argv[1:]):
        groups[component(source), source.suffix].append(source)

    largest_first = sorted(groups, key=lambda key: -len(groups[key]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = [pool.submit(check, *key, groups[key], flags) for key in largest_first]
    return 0 if all(verdict.result() for verdict in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
