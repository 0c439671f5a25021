"""Each stored sample opens whole, and gives the figures that are known of it."""

import json
import pathlib
import shutil

from program import ProgramTest

SAMPLES = pathlib.Path(__file__).parent / "format-1"
STEP = ("--dt=0.01", "--precision=f64", "--steps=1", "--trace=trace.csv", "--contacts=points.csv")
CRATE, HAMMER, CARRIED, WEDGE = 1, 2, 3, 4


class Samples(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)

    def stored(self, pattern):
        return [json.loads(file.read_text()) for file in sorted(SAMPLES.glob(pattern))]

    def assert_moves_as_the_scene_says(self, time):
        traced = self.rows("trace.csv")[-5:]
        for body, column, value in [
                (HAMMER, "vx", 1), (HAMMER, "vy", 2 - 8 * time), (HAMMER, "angle", 0.5 + 3 * time),
                (CARRIED, "vx", 2 * time), (CARRIED, "vy", 0), (CARRIED, "omega", 2 * time),
                (WEDGE, "x", -10 - time)]:
            self.assertAlmostEqual(float(traced[body][column]), value, msg=(body, column))

    def assert_table_holds(self, table, records):
        rows = self.rows(table)
        self.assertEqual(len(rows), len(records))
        for row, record in zip(rows, records):
            for key, value in record.items():
                if type(value) in (int, float, str):
                    self.assertEqual(type(value)(row[key]), value, key)

    def report(self, folder):
        document = self.document("report", folder, path="")
        self.assertEqual(document["missing"], 0)
        self.assertTrue(self.document("diff", folder, str(SAMPLES / folder))["passed"])
        return document

    def test_the_scene(self):
        bodies = self.document("inspect", "scene.yaml")["bodies"]
        self.assertEqual([body["mass"] for body in bodies], [None, 6, 5, 6, None])
        self.document("run", "scene.yaml", *STEP)
        self.assert_moves_as_the_scene_says(0.01)
        points = self.rows("points.csv")
        self.assertAlmostEqual(float(points[0]["friction"]), 0.6)
        self.assertAlmostEqual(sum(float(point["normal_impulse"]) for point in points), 0.48)

    def test_the_state(self):
        record = self.document("run", "scene.yaml", "--solver=si:iterations=1",
                               "--from-state=state", *STEP)
        self.assertEqual(record["from_step"], 10)
        self.assert_moves_as_the_scene_says(0.11)
        # One iteration shares the crate's weight evenly only if it starts from the saved impulses.
        left, right = (float(point["normal_impulse"]) for point in self.rows("points.csv"))
        self.assertAlmostEqual(left, right, delta=0.01)

    def test_the_problem_keeps_its_bodies_and_its_warm_impulses(self):
        warm, cold = (self.document("solve", "problem.hdf5", "--solver", solver)
                      for solver in ("si", "si-cold"))
        self.assertEqual((warm["contacts"], warm["iterations"], warm["converged"]), (2, 0, True))
        self.assertTrue(cold["converged"] and cold["iterations"] > 0)
        self.document("solve", "problem.hdf5", "--out=again.hdf5")
        self.assertIn(b"body_order", (self.folder / "again.hdf5").read_bytes())

    def test_the_study_plans_the_runs_that_it_once_took(self):
        planned = self.document("suite", "study.yaml", "--dry-run")["runs"]
        keys = ("run", "kind", "label", "scene", "problem", "narrowphase", "precision", "threads",
                "seed", "repeat", "steps", "dt", "budget")
        self.assertEqual(*([{key: run.get(key) for key in keys} for run in runs]
                           for runs in (planned, self.stored("study/runs/*.json"))))

    def test_the_folder_of_a_study(self):
        document = self.report("study")
        self.assertEqual(document["statuses"], {"ok": 5})
        *runs, solve = self.stored("study/runs/*.json")
        self.assert_table_holds("study/runs.csv", runs)
        self.assert_table_holds("study/solves.csv", [solve])
        entries = document["summary"]["rankings"][0]["entries"]
        (fitted,) = [entry for entry in entries if entry["label"] == "si"]
        self.assertEqual((fitted["fit"]["value"], fitted["error"]), (12, runs[0]["drift_max"]))
        self.assertEqual(self.read("study/index.html").count('<figure class="player-panel"'), 2)
        drawn = "".join(file.read_text() for file in self.folder.glob("study/plots/drift-*.dat"))
        self.assertIn(f"0.05 {runs[0]['drift_max']:.9g}\n", drawn)

    def test_the_folder_of_a_comparison(self):
        self.assertEqual(self.report("comparison")["statuses"], {"ok": 2})
        self.assert_table_holds("comparison/runs.csv",
                                self.stored("comparison/runs.json")[0]["runs"])
