"""Disables each of the kernel's checks in turn, and lists those whose loss no test notices.

Run it from the top of the project, after scripts/test. It compiles one copy of the kernel in which an environment
variable picks the check that does not throw, and links the kernel's tests against that.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

PRELUDE = """
#include <cstdlib>
#include "prover/kernel/theorem.hpp"
static bool is_off(int site) { static const int off = std::atoi(std::getenv("DISABLED")); return site == off; }
#define GUARD(site, check, ...) \\
    [&] { try { check(__VA_ARGS__); } catch (const hence::Rejected&) { if (!is_off(site)) throw; } }()
#define THROW(site, ...) do { if (!is_off(site)) throw hence::Rejected(__VA_ARGS__); } while (false)
"""
CHECK = re.compile(r"(?<!void )(?<!::)\b(require|expect|expect_equal|fail)\(|throw Rejected\(")


def instrumented(source: Path, sites: list[str]) -> str:
    text = source.read_text()

    def guard(found: re.Match[str]) -> str:
        function = re.findall(r"^\w.*?(\w+)\(", text[:found.start()], re.M)[-1]
        # These only word a rejection that another check has decided on.
        if function in ("fail", "expect", "expect_equal") or "fault.what()" in text[found.start():].split(";")[0]:
            return found[0]
        sites.append(f"{source}:{text.count(chr(10), 0, found.start()) + 1}")
        return f"GUARD({len(sites)}, {found[1]}, " if found[1] else f"THROW({len(sites)}, "

    return PRELUDE + CHECK.sub(guard, text)


def passes(program: Path, site: int) -> bool:
    environment = {**os.environ, "DISABLED": str(site)}
    try:
        return subprocess.run([program, "--abort"], env=environment, capture_output=True, timeout=60).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def main() -> int:
    sites: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        unit, program = Path(scratch, "kernel.cpp"), Path(scratch, "tests")
        texts = [instrumented(source, sites) for source in sorted(Path("prover/kernel").glob("*.cpp"))]
        unit.write_text(PRELUDE + "".join(text.removeprefix(PRELUDE) for text in texts))
        commands = subprocess.check_output(["ninja", "-C", "build", "-t", "commands", "kernel_test"], text=True)
        inputs = [word for word in shlex.split(commands.splitlines()[-1]) if re.search(r"\.(o|a|so[.\d]*)$|^-l", word)]
        subprocess.run(["c++", "-std=c++23", "-w", f"-I{Path.cwd()}", unit, *inputs, "-o", program],
                       cwd="build", check=True)
        if not passes(program, 0):
            sys.exit("the tests fail with every check in place")
        unnoticed = [site for number, site in enumerate(sites, 1) if passes(program, number)]
    print(*unnoticed, f"{len(sites) - len(unnoticed)} of {len(sites)} checks make a test fail when disabled", sep="\n")
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main())
