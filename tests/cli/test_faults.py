"""A fault in a solve or a plot is named, and leaves the older results as they were."""

import os
import signal
import subprocess

from program import PATIENCE, PROGRAM
from studies import FAULTY, StudyTest

# Stand-ins for gnuplot. Each writes the pictures that its script names, and then does the rest.
DRAW = """#!/bin/sh
for name in $(sed -n 's/^set output "\\(.*\\)"$/\\1/p' "$2"); do
    echo "a picture of some length {ending}" > "$name"
done
{rest}
"""
WHOLE = DRAW.format(ending="IEND</svg>%%EOF", rest="")
FAULTS = [(DRAW.format(ending="", rest=""), 2, "is that disk full?"),
          (DRAW.format(ending="", rest="exit 1"), 2, "gnuplot failed"),
          (DRAW.format(ending="", rest="kill $PPID; exit 1"), -signal.SIGTERM, ": interrupted")]
DIVERGING = "--solver=faulty:fault=diverge"


class Faults(StudyTest):
    def call_with(self, gnuplot, *words):
        (self.folder / "gnuplot").write_text(gnuplot)
        (self.folder / "gnuplot").chmod(0o755)
        return subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "PATH": f"{self.folder}:{os.defpath}"},
                              timeout=PATIENCE)

    def contents(self, pattern):
        return {file: file.read_bytes() for file in self.folder.glob(pattern) if file.is_file()}

    def assert_faults_spare(self, pattern, *words):
        self.assertEqual(self.call_with(WHOLE, *words).returncode, 0)
        before = self.contents(pattern)
        self.assertIn(".svg", {file.suffix for file in before})
        for gnuplot, code, cause in FAULTS:
            with self.subTest(cause):
                done = self.call_with(gnuplot, *words)
                self.assertEqual(done.returncode, code, done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertEqual(self.contents(pattern), before)
                self.assertEqual(self.files("out/**/*.part"), [])

    def test_a_comparison_keeps_its_older_plots(self):
        self.assert_faults_spare("out/drift*", "compare", "stack:2", "--steps=5", "--out=out")

    def test_a_report_keeps_its_older_page_and_plots(self):
        self.suite(self.study())
        self.assert_faults_spare("out/**/*", "report", "out")

    def test_a_solve_that_reaches_nan_has_diverged_and_replaces_no_solution(self):
        self.call("freeze", "stack:2", "--at=2", "--out=p.hdf5")
        before = self.contents("p.hdf5")
        shown = self.call("solve", "p.hdf5", FAULTY, DIVERGING, "--out=p.hdf5", code=3)
        self.assertIn("diverge diverged", shown.stdout)
        self.assertNotIn("Wrote", shown.stdout)
        self.assertEqual(self.contents("p.hdf5"), before)
        rows = self.document("converge", "p.hdf5", FAULTY, DIVERGING, "--solver=si")
        self.assertEqual([row["status"] for row in rows["solvers"]], ["diverged", "ok"])
        study = self.study(converge={"problems": ["p.hdf5"], "solvers": ["faulty:fault=diverge"]})
        self.assertEqual(self.suite(study, FAULTY)["statuses"], {"ok": 1, "diverged": 1})
