"""An outside project gets hence in each of the documented ways, and plans with it."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["HENCE"]).parent
CONSUMER = Path(__file__).with_name("consumer")


def run(*command: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


class Packages(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def assert_plans(self, *program: str | Path) -> None:
        self.assertIn("6. chop", run(*program, ROOT / "tal-examples/lumber.tal", folder=self.folder))
        # This one includes the speech library.
        self.assertIn("request", run(*program, ROOT / "tal-examples/hire-the-smith.tal", folder=self.folder))

    def assert_consumer_plans(self, *options: str) -> None:
        build = self.folder / "build"
        run("cmake", "-S", CONSUMER, "-B", build, "-G", "Ninja", *options)
        run("cmake", "--build", build, "--parallel", str(os.cpu_count()), "--target", "quest")
        self.assert_plans(build / "quest")

    def test_an_installation_is_found_and_its_headers_hide_spirit_and_z3(self) -> None:
        prefix = self.folder / "prefix"
        run("cmake", "--install", BUILD, "--prefix", prefix)
        self.assert_plans(prefix / "bin/hence", "plan")
        self.assert_consumer_plans(f"-DCMAKE_PREFIX_PATH={prefix}")
        headers = run("c++", "-std=c++23", "-M", f"-I{prefix}/include", CONSUMER / "quest.cpp")
        self.assertIn("hence/prover/prover.hpp", headers)
        self.assertIsNone(re.search(r"boost/spirit|/z3[^/\s]*\.h", headers))

    def test_a_cpack_archive_works_wherever_it_is_unpacked(self) -> None:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        with tarfile.open(next(self.folder.glob("hence-*.tar.gz"))) as archive:
            archive.extractall(self.folder / "unpacked")
        prefix = next((self.folder / "unpacked").iterdir())
        self.assert_plans(prefix / "bin/hence", "plan")
        self.assert_consumer_plans(f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_fetchcontent_builds_it_from_a_git_url(self) -> None:
        repository = self.folder / "hence"
        shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".git", "build*"))
        for words in ("init -b main", "add .", "-c user.name=test -c user.email=test@example.org commit -m All"):
            run("git", *words.split(), folder=repository)
        self.assert_consumer_plans(f"-DHENCE_URL={repository.as_uri()}", "-DCMAKE_UNITY_BUILD=ON")

    def test_the_manual_shows_this_program(self) -> None:
        self.assertIn((CONSUMER / "quest.cpp").read_text(), (ROOT / "docs/library.md").read_text())


unittest.main()
