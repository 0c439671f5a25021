import os
import re
import subprocess
from xml.etree import ElementTree

from program import RUNAWAY, TOPPLING, ProgramTest, needs_gnuplot

BRIEF = ("--steps", "10", "--out", "out")


class Plots(ProgramTest):
    def texts(self, name):
        picture = ElementTree.parse(self.folder / "out" / name)
        return ["".join(text.itertext()).strip() for text in picture.iterfind(".//{*}text")]

    def blocks(self, name):
        return [[[float(cell) for cell in line.split()] for line in block.strip().splitlines()[2:]]
                for block in self.read("out/" + name).split("\n\n\n")[:-1]]

    @needs_gnuplot
    def test_each_plot_can_be_drawn_again_from_its_folder(self):
        self.assertEqual(self.call("compare", "stack:3", *BRIEF).stderr, "")
        self.assertEqual(self.call("converge", "stack:3", "--at=5", "--out", "out").stderr, "")
        scripts = self.files("out/*.gp")
        self.assertEqual(len(scripts), 5)
        moved = (self.folder / "out").rename(self.folder / "moved")
        for script in scripts:
            svg, png = ((moved / script).with_suffix(suffix) for suffix in (".svg", ".png"))
            drawn = svg.read_bytes()
            self.assertEqual(png.read_bytes()[:4], b"\x89PNG")
            svg.unlink()
            subprocess.run(["gnuplot", script], cwd=moved, check=True)
            self.assertEqual(svg.read_bytes(), drawn)

    def test_the_plotted_numbers_are_the_records(self):
        record = self.document("run", "stack:3", *BRIEF, path="")
        self.assertAlmostEqual(self.blocks("drift-stack-3.dat")[0][-1][1], record["drift_max"], 8)
        (_, _, median, _, p99, most), = self.blocks("step-times-stack-3.dat")[0]
        for shown, key in [(median, "p50"), (p99, "p99"), (most, "max")]:
            self.assertAlmostEqual(shown / record[f"step_ms_{key}"], 1, 4)

    def test_no_box_lies_left_of_the_first_labelled_tick(self):
        self.call("compare", "stack:10", *BRIEF, path="")
        script = self.read("out/step-times-stack-10.gp")
        left = float(re.search(r"xrange \[(\S+):", script)[1])
        labelled = [float(tick) for tick in re.findall(r'"[^" ]+" (\de\S+) 0', script)]
        least = min(block[0][0] for block in self.blocks("step-times-stack-10.dat"))
        self.assertTrue([tick for tick in labelled if left <= tick <= least])

    def test_a_long_line_is_thinned_but_keeps_its_peak(self):
        record = self.document("run", "bounce", "--steps=30000", "--dt=1e-4", "--out=out", path="")
        drawn = [y for _, y in self.blocks("jitter-bounce.dat")[0]]
        measured = [float(row["jitter_linear"]) for row in self.rows("out/" + record["series"])]
        self.assertLess(len(drawn), len(measured))
        self.assertAlmostEqual(max(drawn), max(measured), 6)
        self.assertIn(f"thinned to {len(drawn)} of {len(measured) - 1} points",
                      self.read("out/jitter-bounce.dat"))

    def test_the_data_name_each_series_and_each_columns_unit(self):
        self.call("run", "stack:2", *BRIEF, path="")
        self.assertEqual(self.read("out/drift-stack-2.dat").splitlines()[:2],
                         ["# si, sat", "# simulated time (s)\tdrift_max (m)\t# not thinned"])
        self.assertIn("\tp99 step time (ms)\t", self.read("out/step-times-stack-2.dat"))

    def test_solvers_have_colours_and_narrowphases_dashes(self):
        self.call("compare", "stack:2", "pyramid:2", *BRIEF, "--narrowphase", "sat",
                  "--narrowphase", "gjk-epa", path="")
        pattern = r'set style line \d+ linecolor rgb "(\S+)" dashtype (\S+)'
        styles, = {tuple(re.findall(pattern, self.read("out/" + script)))
                   for script in self.files("out/*.gp")}
        colours, dashes = zip(*styles)
        self.assertEqual([colours.index(colour) for colour in colours], [0, 0, 2, 2, 4, 4])
        self.assertEqual([dashes.index(dash) for dash in dashes], [0, 1] * 3)

    @needs_gnuplot
    def test_legends_mark_collapsed_and_diverged_runs(self):
        scenes = [self.scene("fall.json", **TOPPLING), self.scene("away.json", **RUNAWAY)]
        self.call("compare", *scenes, "--solver", "si", "--steps", "120", "--out", "out")
        for plot in ("drift", "jitter", "step-times"):
            self.assertIn("si, sat (diverged)", self.texts(f"{plot}-away.svg"))
            self.assertIn("si, sat (collapsed at", " ".join(self.texts(f"{plot}-fall.svg")))

    @needs_gnuplot
    def test_zeros_and_single_steps_are_drawn_without_complaint(self):
        still = self.scene("still.json", gravity=[0, 0])
        self.assertEqual(self.call("run", still, "--steps", "1", "--out", "out").stderr, "")
        self.assertEqual(self.call("converge", still, "--at", "1", "--out", "out").stderr, "")
        self.assertIn("≤ 1e-16", self.texts("residual-iterations-still-at-1.svg"))

    @needs_gnuplot
    def test_a_users_text_stays_text(self):
        for name in ['=say "1" it\'s `touch made` 積み木', "<b>a_b^c{d} @data & $1 %s # &#x41;&#xb",
                     "|touch made\ntwo\\n\\101\\"]:
            with self.subTest(name):
                self.assertEqual(self.call("run", self.scene(name + ".json"), *BRIEF).stderr, "")
                picture, = self.files("out/drift-*.svg")
                titles = [text.replace("\u200b", "") for text in self.texts(picture)]
                self.assertIn("Drift: " + name.replace("\n", " ") + ".json", titles)
                self.assertEqual(self.files("**/made"), [])
                for file in self.files("out/*"):
                    self.assertRegex(file, r"^\w[\w-]*\.[a-z]+$")
                    (self.folder / "out" / file).unlink()

    @needs_gnuplot
    def test_any_folder_name_and_bytes_that_are_not_utf8_work(self):
        scene = self.scene(os.fsdecode(b"caf\xe9.json"))
        self.document("run", scene, "--steps", "3", "--out", "<a `b` 'c'")
        self.assertEqual(len(self.files("<a `b` 'c'/*.png")), 3)

    def test_without_gnuplot_data_and_scripts_are_still_written(self):
        (self.folder / "out").mkdir()
        (self.folder / "out" / "drift-stack-2.png").write_text("of older data")
        done = self.call("compare", "stack:2", *BRIEF, path=self.folder)
        self.assertEqual(done.stderr.count("gnuplot-nox"), 1)
        self.assertEqual(self.files("out/drift*"), ["drift-stack-2.dat", "drift-stack-2.gp"])

    def test_a_gnuplot_that_cannot_find_its_libraries_is_not_taken_for_missing(self):
        broken = self.folder / "gnuplot"
        broken.write_text("#!/bin/sh\nexit 127\n")
        broken.chmod(0o755)
        done = self.call("run", "stack:2", *BRIEF, path=self.folder, code=2)
        self.assertIn("gnuplot failed", done.stderr)

    def test_a_failing_gnuplot_is_an_error_that_loses_no_result(self):
        broken = self.folder / "gnuplot"
        broken.write_text("#!/bin/sh\necho noise\necho half > drift-stack-2.svg\nexit 1\n")
        broken.chmod(0o755)
        runs = self.document("compare", "stack:2", *BRIEF, path=self.folder, code=2)["runs"]
        self.assertEqual(len(runs), 3)
        self.assertEqual(self.files("out/*.svg"), [])
