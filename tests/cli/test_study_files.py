"""What a study file may say, and the runs that it stands for."""

import itertools

from program import ROOT
from studies import StudyTest

EXAMPLE = """
format: 1
name: warm start
scenes: [stack:10, pyramid:20, my-scene.yaml]     # paths are relative to this file
solvers: [si, si-cold, {name: pgs, iterations: [10, 30]}]
narrowphases: [sat, gjk-epa]
threads: [1]
seeds: 3
repeats: 2
steps: 300
"""


def column(document, *keys):
    return [tuple(run[key] for key in keys) for run in document["runs"]]


class StudyFiles(StudyTest):
    def test_the_runs_are_the_product_of_the_lists_and_a_dry_run_writes_nothing(self):
        self.scene("my-scene.yaml")
        listed = column(self.plan(EXAMPLE, "--out=out"), "scene", "label", "narrowphase", "seed",
                        "repeat")
        self.assertCountEqual(listed, itertools.product(
            ["stack:10", "pyramid:20", "my-scene.yaml"],
            ["si", "si-cold", "pgs:iterations=10", "pgs:iterations=30"],
            ["sat", "gjk-epa"], [1, 2, 3], [1, 2]))
        self.assertEqual(self.files(), ["my-scene.yaml", "typed.yaml"])

    def test_the_solvers_take_turns(self):
        listed = self.plan("{scenes: stack:2, solvers: [si, pgs], repeats: 2}")
        self.assertEqual(column(listed, "label", "repeat"),
                         [("si", 1), ("pgs", 1), ("si", 2), ("pgs", 2)])

    def test_parameters_of_scenes_and_solvers_are_swept_with_dt_and_precision(self):
        listed = self.plan("""
            scenes: [{name: incline, angle: [10, 20], friction: 0.3}]
            solvers: [{name: soft:keep=0, label: mine, substeps: [2, 3]}]
            dt: [1/50, 0.01]
            precision: [f32, f64]""")
        runs = column(listed, "scene", "label", "dt", "precision")
        self.assertCountEqual(runs, itertools.product(
            ["incline:angle=10,friction=0.3", "incline:angle=20,friction=0.3"],
            ["mine substeps=2", "mine substeps=3"], [0.02, 0.01], ["f32", "f64"]))
        self.assertEqual(listed["runs"][0]["scene_parameters"], {"angle": 10, "friction": 0.3})
        self.assertRegex(listed["runs"][0]["solver"], "^soft:substeps=2,.*keep=0,")

    def test_a_duration_sets_the_steps_for_each_dt(self):
        listed = self.plan("{scenes: stack:2, solvers: si, dt: [1/60, 1/240], duration: 2}")
        self.assertEqual(column(listed, "steps"), [(120,), (480,)])

    def test_spelling_does_not_make_another_study(self):
        clean = self.plan("""
            scenes: ["incline:angle=10,friction=0.3"]
            solvers: [si-cold, {name: pgs, iterations: [10, 30], omega: 1.5}]
            budgets: [0.5]""")
        typed = self.plan("""
            Budgets: 5e-1 ms  # a comment
            SOLVERS: [SI_cold, {<<: {Omega: "1.50", Name: PGS}, iterations: [1e1, '30']}]
            scenes: [Incline:friction=.3,angle=10]""")
        self.assertEqual(typed, clean)

    def test_a_solver_whose_work_is_given_is_not_fitted(self):
        listed = self.plan("{scenes: stack:2, solvers: [si, pgs:iterations=3], budgets: [1, si]}")
        self.assertEqual(column(listed, "label", "budget"),
                         [("si", "1 ms"), ("pgs:iterations=3", None), ("si", "time of si")])

    def test_the_shards_share_out_every_run_and_no_fit(self):
        for budgets, count in itertools.product(("", "budgets: [1, 2]"), (2, 3, 7, 50)):
            text = f"{{scenes: [stack:2, stack:3], solvers: [si, pgs], seeds: 2, {budgets}}}"
            shards = [self.plan(text, f"--shard={k + 1}/{count}") for k in range(min(count, 16))]
            self.assertCountEqual([run for shard in shards for run in shard["runs"]],
                                  self.plan(text)["runs"])
            self.assertEqual(sum(shard["new_fits"] for shard in shards), 8 if budgets else 0)
            self.assertTrue(shards[1]["runs"])

    def test_a_mistake_names_its_line_and_nothing_runs(self):
        for key, line, cause in [
            ("solvers", "solvers: [si, pgz]", "pgs"),
            ("solvers", "solvers: [si, si]", "twice"),
            ("solvers", "solvers: []", "empty"),
            ("solvers", "solvers: [{name: si, iteration: 3}]", "iterations"),
            ("solvers", "solvers: [{name: si, iterations: [3, 0]}]", "out of range"),
            ("solvers", "solvers: [{name: si, fit: slop}]", "whole number"),
            ("solvers", "solvers: [{name: si, fit: iterations, iterations: 2}]", "given and fit"),
            ("scenes", "scenes: [stack:2, absent.yaml]", "absent.yaml"),
            ("scenes", "scenes: [{name: piramid, rows: 3}]", "pyramid"),
            ("scenes", "scenes: [stack: 2]", "no space"),
            ("scenes", "scenes: [pyramid:1000000]", "limit"),
            ("scenes", "scenes: [incline:angle=22,5]", "decimal comma"),
            ("solvers", "solvers: [pgs:omega=1,5]", "decimal comma"),
            ("", "seed: 3", "seeds"),
            ("", "dt: [0,01]", "decimal comma"),
            ("", "dt: 0,01", "comma"),
            ("", "steps: 0", "out of range"),
            ("", "threads: [1, 1]", "twice"),
            ("", "narrowphases: [gjk]", "gjk-epa"),
            ("", "budgets: [2 s]", "2 s"),
            ("", "limits: {hours: 1}", "seconds"),
            ("", "replay: pile", "replay"),
            ("", "converge: {solvers: [soft]}", "frozen"),
            ("", "format: 2", "newer"),
        ]:
            good = {"scenes": "scenes: [stack:2]", "solvers": "solvers: [si]", key: "name: x"}
            good.pop("", None)
            (self.folder / "bad.yaml").write_text("\n".join([*good.values(), line]))
            with self.subTest(line):
                self.assert_refused(["suite", "bad.yaml", "--out=out"], "bad.yaml:3", cause)
        self.assertEqual(self.files(), ["bad.yaml"])

    def test_too_many_runs_and_bad_flags_are_refused(self):
        self.assert_refused(["suite", self.study(seeds=10000, repeats=10000), "--dry-run"],
                            "100000 runs")
        # The scene is not opened first, or its lack of bodies would be the cause.
        sweep = {"name": self.scene(bodies=[]), "shift": [0, 1]}
        unopened = self.study(scenes=[sweep], seeds=10000, repeats=10)
        self.assert_refused(["suite", unopened, "--dry-run"], "100000 runs")
        self.assert_refused(["suite", self.study()], "--out")
        self.assert_refused(["suite", self.scene(), "--dry-run"], "not a study")
        for shard in ("0/2", "3/2", "1", "a/b", "1/2x"):
            self.assert_refused(["suite", self.study(), "--dry-run", "--shard", shard], "K/N")

    def test_the_shipped_studies_are_valid(self):
        for file in (ROOT / "experiments").glob("*.yaml"):
            text = file.read_text().replace(", 43, 135]", "]")  # the largest scenes take seconds
            self.assertGreater(len(self.plan(text)["runs"]), 10, file)
