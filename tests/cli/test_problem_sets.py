"""From ranges of steps and folders of problems to a paper's figures and tables."""

import json
import re
import shutil
import statistics
import subprocess
import unittest

from program import BOX, GROUND, PATIENCE, ProgramTest, needs_gnuplot

ODD_NAME = "[a]_b%c\\d&#$~^{--}"


def residuals(problem):
    return [[each["residual"] for each in row["history"]] for row in problem["solvers"]]


class Ranges(ProgramTest):
    def test_each_step_of_a_range_is_that_step_alone(self):
        flags = ("--solver=si", "--max-iterations=5")
        together = self.document("converge", "pile:20", "--at=80:105:10", *flags)["problems"]
        self.assertEqual([each["at"] for each in together], [80, 90, 100])
        self.assertEqual(residuals(together[2]),
                         residuals(self.document("converge", "pile:20", "--at=100", *flags)))
        files = self.document("freeze", "pile:20", "--at=80:105:10", "--out=set")["problems"]
        self.assertEqual([each["file"] for each in files],
                         [f"set/pile-20-at-{step:06}.hdf5" for step in (80, 90, 100)])
        stored = self.document("converge", "set", *flags)["problems"]
        self.assertEqual(list(map(residuals, stored)), list(map(residuals, together)))

    def test_steps_without_contacts_are_left_out_and_named(self):
        scene = self.scene(bodies=[GROUND, {**BOX, "position": [0, 1]}])
        done = self.call("freeze", scene, "--at=5:35:15", "--out=set")
        self.assertIn("step 5 has no contacts", done.stderr)
        self.assertIn("scene-at-000035.hdf5", self.files("set/*"))
        self.assertNotIn("scene-at-000005.hdf5", self.files("set/*"))
        self.assert_refused(["converge", scene, "--at=1:5"], "no contacts at any step from 1 to 5")

    def test_a_step_in_two_ranges_is_stored_once(self):
        for steps in ("4:6:2", "6:10:4"):
            self.call("freeze", "stack:2", f"--at={steps}", "--out=set")
        self.assertEqual(len(self.document("converge", "set", "--solver=si")["problems"]), 3)

    def test_bad_ranges_and_empty_folders_are_refused(self):
        for text in ("9:3", "1:2:3:4", "1:", "a:b"):
            self.assert_refused(["converge", "stack:2", f"--at={text}"], "--at")
        self.assert_refused(["converge", "stack:2", "--at=1:9:0"], "the stride of --at")
        (self.folder / "empty").mkdir()
        self.assert_refused(["converge", "empty"], "empty", "no problem files")


class Limits(ProgramTest):
    def test_a_limit_in_time_replaces_that_on_iterations(self):
        document = self.document("converge", "pile:40", "--at=60", "--solver=jacobi", "--repeats=3",
                                 "--tolerance=0", "--seconds=0.002")
        (row,) = document["solvers"]
        self.assertEqual((document["seconds"], row["solves"], row["converged"]), (0.002, 3, False))
        self.assertLess(row["iterations"], document["max_iterations"])
        self.assertGreater(document["max_iterations"], 10**6)
        self.assertEqual(row["history"][-1]["iteration"], row["iterations"])

    def test_the_tolerance_is_for_the_measure(self):
        for measure in ("residual", "fclib_error"):
            (row,) = self.document("converge", "stack:5", "--at=9", "--solver=si-cold",
                                   "--tolerance=1e-5", f"--measure={measure}")["solvers"]
            self.assertTrue(row["history"][-1][measure] <= 1e-5 < row["history"][-2][measure])


class Papers(ProgramTest):
    def setUp(self):
        super().setUp()
        self.call("freeze", "stack:3", "--at=10:30:10", "--out=set")
        (self.folder / "set/stack-3-at-000010.hdf5").rename(self.folder / f"set/{ODD_NAME}.hdf5")
        self.flags = ("--solver=si-cold", "--solver=nncg:warm_start=false")

    @needs_gnuplot
    def test_the_table_and_the_band_follow_from_the_solves(self):
        problems = self.document("converge", "set", *self.flags, "--out=out")["problems"]
        self.assertCountEqual(
            [(row["problem"], float(row["si-cold (ms)"])) for row in self.rows("out/problems.csv")],
            [(each["file"][4:-5], each["solvers"][0]["ms"]) for each in problems])
        last = self.read("out/convergence.dat").split("\n\n\n")[0].splitlines()[-1].split()
        ends = [each["solvers"][0]["residual"] for each in problems]
        low, median, high = statistics.quantiles(ends, method="inclusive")
        for found, wanted in zip(last[1:], (median, low, high)):
            self.assertAlmostEqual(float(found) / wanted, 1, places=6)

    @needs_gnuplot
    def test_the_band_ends_at_the_last_iterate_however_its_time_rounds(self):
        first, last = 0.043, 0.1
        self.assertLess(first * (last / first), last)
        (self.folder / "study.yaml").write_text(
            "converge:\n  problems: [set]\n  solvers: [si-cold]\n  max_iterations: 2\n")
        self.call("suite", "study.yaml", "--out=out", path="")
        ends = []
        for file in self.folder.glob("out/runs/*.json"):
            record = json.loads(file.read_text())
            for iterate, ms in zip(record["history"], (0, first, last), strict=True):
                iterate["ms"] = ms
            file.write_text(json.dumps({**record, "ms": last}))
            ends.append(record["residual"])
        self.call("report", "out")
        end = self.read("out/plots/convergence.dat").split("\n\n\n")[0].splitlines()[-1].split()
        self.assertAlmostEqual(float(end[1]) / statistics.median(ends), 1, places=6)

    @needs_gnuplot
    @unittest.skipUnless(shutil.which("pdflatex") and shutil.which("pdftotext"),
                         "LaTeX is absent: install texlive-latex-base poppler-utils")
    def test_they_compile_in_latex_and_names_stay_text(self):
        self.call("converge", "set", *self.flags, "--out=out")
        (self.folder / "paper.tex").write_text(
            r"\documentclass{article}\usepackage{graphicx}\begin{document}\tt"
            r"\includegraphics{out/profile-time}\par\input{out/solvers}\par\input{out/problems}"
            r"\end{document}")
        for words in (["pdflatex", "-halt-on-error", "paper"], ["pdftotext", "paper.pdf"],
                      ["pdftotext", "-bbox", "out/profile-time.pdf", "figure.html"]):
            subprocess.run(words, cwd=self.folder, check=True, capture_output=True,
                           timeout=PATIENCE)
        self.assertRegex(self.read("paper.txt"), r"\[a\].?b%c\\d&#\$")
        self.assertNotIn("Performance", self.read("figure.html"))
        width = float(re.search(r'page width="([\d.]+)', self.read("figure.html")).group(1))
        self.assertAlmostEqual(width / 72, 3.4, delta=0.05)

    def test_a_study_takes_the_same_and_gives_the_same(self):
        (self.folder / "study.yaml").write_text(
            "converge:\n  problems: [set, stack:2]\n  at: 5:15:10\n  solvers: [si-cold]\n"
            "  measure: fclib_error\n  tolerance: 1e-5\n  seconds: 20\n")
        self.call("suite", "study.yaml", "--out=out", path="")
        records = [json.loads(self.read(file)) for file in self.folder.glob("out/runs/*.json")]
        problems = self.document("converge", "set", "stack:2", "--at=5:15:10", "--solver=si-cold",
                                 "--measure=fclib_error", "--tolerance=1e-5")["problems"]
        self.assertCountEqual([each["fclib_error"] for each in records],
                              [each["solvers"][0]["fclib_error"] for each in problems])
        self.assertEqual(len(self.rows("out/plots/problems.csv")), 5)


class GlobalForm(ProgramTest):
    def test_a_loaded_plank_is_stored_without_its_matrix_and_loses_nothing(self):
        plank = {"position": [0, 0.5], "shapes": [{"box": [1000, 1]}]}
        scene = self.scene(bodies=[GROUND, plank, *({**BOX, "position": [2 * i - 450, 1.49]}
                                                    for i in range(450))])
        self.call("freeze", scene, "--at=2", "--out=p.hdf5")
        self.assertLess((self.folder / "p.hdf5").stat().st_size, 10**6)
        self.assertEqual(self.document("inspect", "p.hdf5")["form"], "global")
        flags = ("--solver=si", "--max-iterations=5")
        self.assertEqual(residuals(self.document("converge", "p.hdf5", *flags)),
                         residuals(self.document("converge", scene, "--at=2", *flags)))
