"""A game exports its world, and the peer of the same engine plays on as the game does."""

import math
import os
import re
import shutil
import subprocess

from program import PATIENCE, ProgramTest

STEPS = "30"


class AnyExporter:
    peer, tolerance, losses = "", 0.0, ()

    def export(self, name="level.yaml", *words, code=0, **environment):
        """The poses at the game's end."""
        done = subprocess.run([os.environ["GAME"], name, *words], cwd=self.folder, text=True,
                              env={**os.environ, **environment}, stdout=subprocess.PIPE,
                              timeout=PATIENCE)
        self.assertEqual(done.returncode, code)
        return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]

    def comment(self):
        return self.read("level.yaml").partition("format: 1")[0]

    def test_every_body_ends_where_it_does_in_the_game(self):
        poses = self.export()
        self.call("run", "level.yaml", "--solver", self.peer, "--steps", STEPS, "--trace", "t.csv")
        rows = [row for row in self.rows("t.csv") if row["step"] == STEPS]
        self.assertGreaterEqual(len(rows), len(poses) - 2)
        for row in rows:
            x, y, angle = poses[int(row["body"])]
            with self.subTest(body=row["body"]):
                self.assertLess(math.dist((x, y), (float(row["x"]), float(row["y"]))),
                                self.tolerance)
                self.assertLess(abs(math.remainder(angle - float(row["angle"]), math.tau)),
                                self.tolerance)

    def test_what_a_scene_cannot_say_is_listed_and_the_rest_runs(self):
        self.export()
        faithful = self.comment()
        self.assertIn("without a solid shape", faithful)
        self.export("level.yaml", "lossy")
        for loss in ("sleep is enabled", "continuous", "bullets", "sensors", "motor", "disabled",
                     "without a dynamic body", "without mass", *self.losses):
            self.assertIn(loss, self.comment())
            self.assertNotIn(loss, faithful)
        for solver in (self.peer, "soft"):
            record = self.document("run", "level.yaml", "--solver", solver, "--steps", STEPS)
            self.assertEqual(record["status"], "ok")

    def test_numbers_are_as_the_game_wrote_them(self):
        self.export()
        self.assertIn("friction: 0.1,", self.read("level.yaml"))
        self.assertIn("mass_data: {mass: 7, ", self.read("level.yaml"))

    def test_a_decimal_comma_changes_nothing(self):
        if not shutil.which("localedef"):
            self.skipTest("localedef is not installed")
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma"], cwd=self.folder,
                       capture_output=True)
        if not (self.folder / "comma/LC_NUMERIC").exists():
            self.skipTest("localedef has no German locale")
        self.export()
        self.export("comma.yaml", LOCPATH=str(self.folder), LC_ALL="", LANG="C", LC_NUMERIC="comma")
        self.assertEqual(self.read("comma.yaml"), self.read("level.yaml"))

    def test_a_file_that_cannot_be_written_is_a_failure(self):
        self.export("/dev/full", code=1)
        self.export("no/such/folder", code=1)


class box2d3(AnyExporter, ProgramTest):
    peer, tolerance, losses = "box2d3", 0.005, ("rolling resistance", "filter joints")

    def test_a_name_stays_text_and_is_no_other_name_or_number(self):
        self.export()
        self.assertEqual(re.findall(r'name: "(.*)"', self.read("level.yaml")),
                         ["ground", r'\"\\?\u00E9: #? #9', "0 #10", "crate #11", "crate #12"])


class box2d2(AnyExporter, ProgramTest):
    """What lies on an edge is 7.5 mm lower."""
    peer, tolerance, losses = "box2d2", 0.015, ("contact listener",)
