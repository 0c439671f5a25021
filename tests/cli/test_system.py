"""What the program asks of the system, on Linux's path or, in a build with CLAB_POSIX, POSIX's."""

import json
import os
import pathlib
import shutil
import subprocess
import unittest

from program import PATIENCE, PROGRAM
from studies import FAULTY, StudyTest

POSIX = os.environ.get("CLAB_POSIX") == "1"
HOGGED_MB = 300
RUN = ("run", "stack:2", "--steps=2")


class System(StudyTest):
    def ask(self, called, *words, path=""):
        done = subprocess.run([called, *words, "--json"], cwd=self.folder, capture_output=True,
                              env={**os.environ, "PATH": path}, timeout=PATIENCE, check=True)
        return json.loads(done.stdout)

    def test_it_finds_its_peers_studies_and_build_however_it_is_called(self):
        for folder in ("bin", "decoy", "folder/contactlab"):
            (self.folder / folder).mkdir(parents=True)
        (self.folder / "decoy/contactlab").write_text("not executable")
        (self.folder / "bin/contactlab").symlink_to(PROGRAM)
        (self.folder / "here").symlink_to(PROGRAM)
        solvers, build = self.document("list", "solvers"), self.document(*RUN)["build"]
        self.assertRegex(build, "^[0-9a-f]{16,}$")
        for called, path in (("bin/contactlab", ""), ("here", "bin:"),
                             ("contactlab", f"none:decoy:folder:{self.folder}/bin")):
            with self.subTest(called):
                self.assertEqual(self.ask(called, *RUN, path=path)["build"], build)
                self.assertEqual(self.ask(called, "list", "solvers", path=path), solvers)
                self.assertTrue(self.ask(called, "suite", "quick", "--dry-run", path=path)["runs"])

    @unittest.skipUnless(POSIX, "on Linux the linker makes the identity")
    def test_the_build_changes_with_any_byte_of_the_program(self):
        copy = pathlib.Path(shutil.copy(PROGRAM, self.folder))
        build = self.document(*RUN)["build"]
        self.assertEqual(self.ask(copy, *RUN)["build"], build)
        copy.write_bytes(copy.read_bytes().replace(b"Wrote ", b"Wrate ", 1))
        self.assertNotEqual(self.ask(copy, *RUN)["build"], build)

    def test_the_peak_of_memory_is_the_runs_own_or_null(self):
        large, small = self.document("compare", "stack:2", "--steps=2", FAULTY,
                                     "--solver=faulty:fault=hog", "--solver=si")["runs"]
        self.assertTrue(HOGGED_MB < large["peak_memory_mb"] < 2 * HOGGED_MB, large)
        if POSIX:
            self.assertIsNone(small["peak_memory_mb"])
        else:
            self.assertTrue(1 < small["peak_memory_mb"] < HOGGED_MB, small)

    def test_each_run_of_a_study_has_a_peak_of_its_own(self):
        self.suite(self.study(scenes=["pyramids:20", "stack:2"], steps=2))
        large, small = [float(row["peak_memory_mb"]) for row in self.rows("out/runs.csv")]
        self.assertTrue(1 < small < large - 5, (small, large))

    @unittest.skipUnless(POSIX, "Linux has counters")
    def test_a_profile_says_that_it_has_no_counters(self):
        profile = self.document("profile", "stack:2", "--steps=10")
        self.assertEqual(set(profile["counters"].values()), {None})
        self.assertIn("they need Linux", " ".join(profile["notes"]))
