import itertools
import json
import re

from program import BOX, ENDLESS, GROUND, RUNAWAY, ProgramTest


class Compare(ProgramTest):
    def test_it_runs_each_scene_solver_and_narrowphase_as_run_does(self):
        runs = self.document("compare", "stack:2", "pyramid:3", "--steps", "10", "--solver", "pgs",
                             "--solver", "si:iterations=2", "--narrowphase", "sat",
                             "--narrowphase", "gjk-epa")["runs"]
        expected = list(itertools.product(["stack:2", "pyramid:3"], ["pgs", "si:iterations=2"],
                                          ["sat", "gjk-epa"]))
        self.assertEqual([(r["scene"], r["label"], r["narrowphase"]) for r in runs], expected)
        for run in runs:
            alone = self.document("run", run["scene"], "--steps", "10", "--solver", run["solver"],
                                  "--narrowphase", run["narrowphase"])
            self.assertEqual(run["state_hash"], alone["state_hash"])

    def test_three_solvers_are_the_default(self):
        runs = self.document("compare", "stack:2", "--steps", "2")["runs"]
        self.assertEqual([run["label"] for run in runs], ["si", "si-cold", "pgs"])

    def test_a_diverged_run_is_a_row_of_an_aligned_table(self):
        text = self.call("compare", self.scene("積み木.json", **RUNAWAY), "stack:2", "--steps", "20",
                         "--solver", "si:iterations=5").stdout
        heading, units, *rows = re.sub("[積み木]", "..", text).splitlines()[2:-2]
        self.assertRegex(heading, "status +diverged +at +drift_peak +jitter_linear")
        self.assertEqual(units.split()[:5], ["in", "step", "body", "m", "m/s"])
        self.assertEqual([row[heading.index("status"):].split()[0] for row in rows],
                         ["diverged", "ok"])
        self.assertEqual({row.split()[1] for row in rows}, {"si:iterations=5"})
        self.assertEqual({len(row) for row in rows}, {len(heading)})

    def test_each_seed_runs_as_run_does_and_has_its_own_series_and_legend(self):
        runs = self.document("compare", "stack:2", "stack:3", "--steps=5", "--solver=si",
                             "--seed=4", "--seed=1", "--out=out", path="")["runs"]
        self.assertEqual([run["seed"] for run in runs], [4, 1, 4, 1])
        for run in runs:
            alone = self.document("run", run["scene"], "--steps=5", f"--seed={run['seed']}")
            self.assertEqual(run["state_hash"], alone["state_hash"])
            self.assertTrue(run["series"].endswith(f"-sat-seed-{run['seed']}.csv"))
            self.assertIn(f"si, sat, seed {run['seed']}", self.read("out/drift-stack-2.gp"))

    def test_several_seeds_get_a_column_and_one_seed_a_warning(self):
        words = ("compare", "incline", "--steps=2", "--seed=2")
        one, two = self.call(*words).stdout, self.call(*words, "--seed=3").stdout
        self.assertEqual([len(re.findall("solver +seed", t)) for t in (one, two)], [0, 2])
        self.assertEqual(["chaotic" in text for text in (one, two)], [True, False])

    def test_escapes_get_a_column_when_there_are_any(self):
        bullet = self.scene(bodies=[GROUND, {**BOX, "position": [0, 3], "velocity": [0, -600]}])
        words = ("compare", "stack:2", "--steps=5", "--solver=si")
        self.assertNotIn("escaped", self.call(*words).stdout)
        self.assertRegex(self.call(*words, bullet).stdout, "(?s)escaped.* ok +0 .* escaped +1 ")

    def test_a_refused_run_costs_no_other(self):
        heap = self.scene(bodies=[GROUND] + [BOX] * 1600)  # more pairs than a world takes
        done = self.call("compare", heap, "stack:2", "--solver", "si", "--steps", "2", "--json",
                         code=2)
        self.assertEqual([run["scene"] for run in json.loads(done.stdout)["runs"]], ["stack:2"])
        self.assertIn("scene.json, si, sat", done.stderr)

    def test_everything_is_checked_before_the_first_run(self):
        (self.folder / "file").touch()
        start = ["compare", "pyramid:20", *ENDLESS]
        self.assert_refused([*start, "missing.yaml", "--out", "out"], "missing.yaml")
        self.assert_refused([*start, "--solver", "si", "--solver", "si:iterations=-1"], "range")
        self.assert_refused([*start, "--narrowphase", "sat", "--narrowphase", "epa"], "epa")
        self.assert_refused([*start, "--out", "file/out"], "file/out")
        self.assertEqual(self.files(), ["file"])

    def test_the_stored_records_name_their_own_series(self):
        scenes = [self.scene("a/s.json"), self.scene("b/S.json", gravity=[1, 0])]
        runs = self.document("compare", *scenes, "--steps", "8", "--out", "out", path="")["runs"]
        self.assertEqual(json.loads(self.read("out/runs.json")), {"format": 1, "runs": runs})
        self.assertEqual(len({run["series"].lower() for run in runs}), 6)
        self.assertEqual(self.files("out/drift*.gp"), ["drift-S_2.gp", "drift-s.gp"])
        for run in runs:
            last = self.rows("out/" + run["series"])[-1]
            self.assertAlmostEqual(float(last["drift_max"]), run["drift_max"], 6)
