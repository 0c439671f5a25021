"""diff, on made-up records and on real changes of accuracy. Nothing here depends on a clock."""

import itertools
import json
import math
import random

from program import ProgramTest

STEP = {"format": 1, "kind": "step", "budget": None, "narrowphase": "sat", "steps": 100, "dt": 0.02,
        "threads": 1, "precision": "f32", "machine": {"cpu": "one", "cores": 2, "compiler": "cc"},
        "status": "ok", "stands": True, "solver": "si:iterations=30,slop=0.008", "step_ms_p50": 0.2,
        "calibration_ms": 0.002, "calibration_ms_ratio": 1, "step_ms_ratio": 100, "drift_max": 0.01,
        "jitter_linear": 0.01, "penetration_max": 0.008, "escaped": 0}
SOLVE = {"format": 1, "kind": "solve", "problem": "pyramid:5 at 30", "label": "si", "seed": 1,
         "status": "ok", "converged": True, "iterations": 100, "residual": 9e-7}
NEW_STATE = {"state_hash": lambda run: "new" + run["state_hash"]}


def study(seeds=2, repeats=3, scenes=("stack", "pile"), noise=0.0, chance=None):
    runs = itertools.product(range(repeats), scenes, ("si", "pgs", "soft"), range(1, seeds + 1))
    return [{**STEP, "scene": scene, "label": label, "seed": seed, "state_hash": str(seed),
             "step_ms_ratio": 100 * math.exp(chance.gauss(0, noise) if noise else 0)}
            for _, scene, label, seed in runs]


def edit(runs, only=(), **fields):
    """Sets fields, to a value or by a function of the run, in the runs that agree with `only`."""
    return [{**run, **{key: new(run) if callable(new) else new for key, new in fields.items()}}
            if dict(only).items() <= run.items() else run for run in runs]


def slowed(runs, factor, **only):
    return edit(runs, only, step_ms_ratio=lambda run: run["step_ms_ratio"] * factor,
                step_ms_p50=lambda run: run["step_ms_p50"] * factor)


def fitted(runs, value):
    return edit(runs, budget="1 ms", solver=f"si:iterations={value}",
                fit={"parameter": "iterations", "value": value, "outcome": "within"},
                state_hash=lambda run: f"{value} {run['seed']}")


class DiffTest(ProgramTest):
    def store(self, runs):
        folder = self.folder / f"set{len(self.files())}"
        (folder / "runs").mkdir(parents=True)
        about = {"format": 1, "runs": len(runs), "build": runs[0].get("build")}
        (folder / "study.json").write_text(json.dumps(about))
        for number, run in enumerate(runs, 1):
            (folder / "runs" / f"{number:06}.json").write_text(json.dumps({**run, "run": number}))
        return folder.name

    def diff(self, old, new, code, *flags):
        document = self.document("diff", self.store(old), self.store(new), *flags, code=code)
        self.assertEqual((document["format"], document["passed"]), (1, code == 0))
        return document

    def changes(self, old, new, *flags):
        return {(change["label"], change["scene"], change["figure"], change["verdict"])
                for change in self.diff(old, new, 1, *flags)["changes"]}

    def assert_passes(self, old, new, *notes):
        text = " ".join(self.diff(old, new, 0)["notes"])
        for note in notes:
            self.assertIn(note, text)


class Speed(DiffTest):
    def test_noise_passes_and_a_slower_solver_is_named_in_it(self):
        chance = random.Random(1)
        for _ in range(5):
            old, new = (study(noise=0.05, chance=chance) for _ in range(2))
            self.assert_passes(old, new[::-1])
            self.assertEqual(self.changes(old, slowed(new, 1.3, label="pgs")),
                             {("pgs", scene, "step_ms", "slower") for scene in ("stack", "pile")})

    def test_the_text_gives_both_times_the_size_and_the_direction(self):
        new = slowed(study(), 0.5, label="si", scene="pile")
        text = self.call("diff", self.store(study()), self.store(new), code=1).stdout
        self.assertRegex(text, r"si +pile +step_ms +0.200 +0.1000? +-50% +faster\n")

    def test_a_slower_machine_passes_but_a_slowdown_of_every_solver_does_not(self):
        self.assert_passes(study(), edit(study(), step_ms_p50=0.4, calibration_ms=0.004))
        self.assertEqual(len(self.changes(study(), slowed(study(), 1.3))), 6)

    def test_an_outlier_among_the_repeats_passes(self):
        self.assert_passes(study(), slowed(study()[:12], 3) + study()[12:])

    def test_what_the_repeats_show_of_the_load_is_allowed_for(self):
        def under(*loads):
            return [run for load in loads for run in edit(
                study(repeats=1), calibration_ms_ratio=load, step_ms_ratio=100 * load ** 0.3)]
        self.assert_passes(under(1, 1, 2), under(2, 1, 2))
        self.assertEqual(len(self.changes(under(2, 1, 2), slowed(under(1, 1, 2), 1.3))), 6)

    def test_scenes_together_show_what_one_alone_cannot(self):
        one, many = (study(1, 1, scenes) for scenes in ("a", "abcdefgh"))
        self.assert_passes(one, slowed(one, 1.2, label="si"))
        changes = self.diff(many, slowed(many, 1.2, label="si"), 1)["changes"]
        self.assertEqual([change["pooled"] for change in changes], [True] * 8)

    def test_the_threshold_is_the_least_change_that_counts(self):
        self.diff(study(), slowed(study(), 1.3), 0, "--threshold", "31")
        self.diff(study(), slowed(study(), 1.3), 1, "--threshold", "29")

    def test_unlike_machines_are_compared_in_accuracy_alone(self):
        new = edit(slowed(study(), 3), machine={"cpu": "another", "cores": 2})
        self.assert_passes(study(), new, "machines are unlike")
        worse = self.changes(study(), edit(new, drift_max=0.1, **NEW_STATE))
        self.assertEqual({change[2] for change in worse}, {"drift_max"})

    def test_another_compiler_is_not_another_machine(self):
        new = edit(slowed(study(), 1.3), machine={**STEP["machine"], "compiler": "clang"})
        self.assertIn("compiler", self.diff(study(), new, 1)["notes"][0])

    def test_without_calibration_only_a_gross_change_counts(self):
        old = edit(study(), step_ms_ratio=0)
        self.assert_passes(old, slowed(old, 1.5), "no calibration")
        self.diff(old, slowed(old, 3), 1)


class Accuracy(DiffTest):
    def test_a_real_loss_of_accuracy_is_named_with_the_setting_behind_it(self):
        def runs(spec):
            record = self.document("run", "stack:10", "--solver", spec, "--steps", "200")
            return [{**record, "kind": "step", "label": "si", "step_ms_p50": None}]
        self.assert_passes(runs("si"), runs("si"))
        document = self.diff(runs("si"), runs("si:warm_start=false"), 1)
        self.assertIn("worse", [change["verdict"] for change in document["changes"]])
        self.assertIn("had 'warm_start=true' and now has 'warm_start=false'", document["notes"][-1])

    def test_other_rounding_in_a_real_pile_passes(self):
        def runs(precision):
            records = [self.document("run", "pile:60", "--steps", "200", "--seed", seed,
                                     "--precision", precision) for seed in "123"]
            return edit(records, kind="step", precision="any", step_ms_p50=None)
        self.assert_passes(runs("f32"), runs("f64"), "not the same bit for bit")

    def test_a_change_counts_against_the_spread_of_the_seeds_and_above_the_floor(self):
        old = study(3, 1, ["stack"])
        doubled = {"drift_max": lambda run: 2 * run["drift_max"], **NEW_STATE}
        self.assertEqual(self.changes(edit(old, {"label": "si"}, **doubled), old),
                         {("si", "stack", "drift_max", "better")})
        for drift in (1e-6, lambda run: 0.01 * 3 ** run["seed"]):
            self.assert_passes(edit(old, drift_max=drift),
                               edit(edit(old, drift_max=drift), **doubled))

    def test_seeds_that_end_alike_are_one_sample(self):
        old = edit(study(20, 1, ["stack"]), state_hash="same")
        self.assert_passes(old, edit(old, drift_max=0.02, **NEW_STATE))

    def test_most_seeds_must_collapse_but_one_crash_or_divergence_is_enough(self):
        old = study(3, 2, ["stack"])
        self.assert_passes(old, edit(old, {"seed": 1}, status="collapsed", **NEW_STATE))
        for new, said in ((edit(old, status="collapsed", **NEW_STATE), "collapsed 3/3"),
                          (edit(old, {"seed": 2}, status="diverged"), "diverged 1/3"),
                          (old[:-1] + edit(old[-1:], status="crashed"), "crashed 1/3")):
            change = self.diff(old, new, 1)["changes"][-1]
            self.assertEqual([change[key] for key in ("figure", "old", "new", "verdict")],
                             ["status", "ok 3/3", said, "worse"])

    def test_solves_are_judged_by_iterations_and_convergence(self):
        self.assert_passes([SOLVE], edit([SOLVE], iterations=104, residual=1e-8), "frozen")
        for fields, new in (({"iterations": 150}, 150), ({"converged": False}, "unconverged 1/1")):
            change, = self.diff([SOLVE], edit([SOLVE], **fields), 1)["changes"]
            self.assertEqual((change["problem"], change["verdict"]), (SOLVE["problem"], "worse"))
            self.assertAlmostEqual(change["new"], new)

    def test_another_fit_explains_what_less_or_more_work_would_do_and_nothing_else(self):
        old, less, more = (fitted(study(), value) for value in (30, 20, 40))
        self.assert_passes(old, edit(slowed(less, 0.7), drift_max=1), "fitted to other work")
        self.assert_passes(old, edit(less, status="collapsed"))
        self.assertEqual(len(self.changes(old, slowed(less, 1.3))), 6)
        self.assertEqual(len(self.changes(old, edit(more, drift_max=1))), 6)


class Matching(DiffTest):
    def test_vanished_runs_fail_and_added_ones_are_listed(self):
        for old, new, code, key in ((3, 2, 1, "vanished"), (2, 3, 0, "added")):
            document = self.diff(study(old), study(new), code)
            self.assertEqual([row["seeds"] for row in document[key]], [[3]] * 6)

    def test_conditions_tell_runs_apart_and_are_shown_if_they_vary(self):
        old = study() + edit(study(), threads=2)
        new = slowed(old, 2, threads=2, label="si", scene="pile")
        text = self.call("diff", self.store(old), self.store(new), code=1).stdout
        self.assertRegex(text, r"scene +threads +figure.*\n +si +pile +2 +step_ms.*\n\n")

    def test_nothing_in_common_and_a_missing_folder_are_errors(self):
        old = self.store(study())
        self.assert_refused(["diff", old, self.store(edit(study(), dt=0.01))], "no run in common")
        self.assert_refused(["diff", old, "nowhere"], "nowhere")

    def test_fields_may_hold_anything_of_their_type(self):
        plain = {**SOLVE, **study(1, 1)[0]}
        odd = {str: ["x", "\x1b[2J%s" + "語" * 3000], float: [0, 1e308, 5e-324, 1], bool: [False]}
        odd[int] = odd[float]
        pairs = [[{**plain, "label": f"{key} {number}", key: value} for value in (first, second)]
                 for key, sound in plain.items()
                 if key not in ("format", "status") and type(sound) in odd
                 for number, (first, second) in enumerate(itertools.permutations(
                     [sound, *odd[type(sound)]], 2))]
        old, new = (self.store([pair[side] for pair in pairs]) for side in (0, 1))
        self.assertNotIn("\x1b", self.call("diff", old, new, code=1).stdout)
        self.assertTrue(self.document("diff", new, new)["passed"])

    def test_a_damaged_record_is_named_and_gives_no_verdict(self):
        runs = study(1, 1)
        damaged = self.store(runs[:1] + edit(runs[1:], drift_max="x"))
        self.assert_refused(["diff", self.store(runs), damaged], "000002.json", "'drift_max'")
