"""A run that diverged, or that f32 was too coarse for, says so in its output and its record."""

import json

import test_plugins
from program import PINNED

LAST_PHASE = "clab_step_phase(step, CLAB_PHASE_INTEGRATE);"
FAST_FALL = {"format": 1, "bodies": [{"velocity": [0, -20], "shapes": [{"circle": 0.5}]}]}


class Divergence(test_plugins.PluginTest):
    def spoil(self, statement):
        return self.build(old=LAST_PHASE, new=LAST_PHASE + statement)

    def test_impulses_that_are_not_finite_diverge_and_save_no_state(self):
        for row, value in (("normal", "NAN"), ("tangent", "1e300")):
            with self.subTest(value):
                plugin = self.spoil(f"s.contacts->{row}_impulse[0] = {value};")
                words = ["run", "stack:1", plugin, "--solver=mine", "--steps=1"]
                record = self.document(*words, "--save-state=state", code=3)
                self.assertEqual(record["status"], "diverged")
                self.assertEqual((record["divergence"]["step"], record["divergence"]["body"]),
                                 (1, 1))
                self.assertFalse((self.folder / "state").exists())
                self.assertIn("in step 1: body 1 has a contact impulse",
                              self.call(*words, code=3).stderr)

    def test_so_does_a_joint_impulse(self):
        words = ["run", self.scene(**PINNED), self.spoil("s.joints->impulse[0] = NAN;"),
                 "--solver=mine", "--steps=1"]
        self.assertEqual(self.document(*words, "--save-state=state", code=3)["divergence"],
                         {"step": 1, "body": 1, "cause": "has a joint impulse that is not finite"})
        self.assertFalse((self.folder / "state").exists())

    def test_a_divergence_names_its_step_and_its_body(self):
        plugin = self.spoil("static int steps; b->vx[2] += ++steps == 7 ? 1e30 : 0;")
        words = ["stack:3", plugin, "--solver=mine", "--steps=20"]
        self.assertEqual(self.document("run", *words, code=3)["divergence"],
                         {"step": 7, "body": 2, "cause": "is beyond the limit of speed"})
        self.assertRegex(self.call("compare", *words).stdout,
                         r"in step +body .*\n.* diverged .* 7 +2 ")


class Rounding(test_plugins.PluginTest):
    def test_a_warning_comes_exactly_when_gravity_is_lost(self):
        (self.folder / "fall.json").write_text(json.dumps(FAST_FALL))
        warned = set()
        for solver in ("si", "soft", "xpbd", "avbd"):
            for precision in ("f32", "f64"):
                record = self.document("run", "fall.json", "--solver", solver, "--dt=1e-6",
                                       "--steps=100", "--precision", precision, "--trace=trace.csv")
                rows = (self.folder / "trace.csv").read_text().splitlines()
                speed = -float(rows[-1].split(",")[rows[0].split(",").index("vy")])
                wrong = abs((speed - 20) / 1e-4 - 10) > 0.1
                self.assertEqual(bool(record["warnings"]), wrong, (solver, precision))
                warned.add(wrong)
        self.assertEqual(warned, {False, True})

    def test_a_slide_that_rounding_spoils_is_warned_of(self):
        words = ["incline", "--dt=1e-4", "--solver=xpbd"]
        rough, fine = self.document("compare", *words, "--solver=si")["runs"]
        self.assertGreater(rough["answer_error"], 0.1)
        self.assertIn("f32", rough["warnings"][0])
        self.assertLess(fine["answer_error"], 0.01)
        self.assertEqual(fine["warnings"], [])
        for command in ("run", "compare"):
            self.assertIn("warning: f32 is too coarse", self.call(command, *words).stdout)

    def test_ordinary_runs_have_no_warning_and_no_divergence(self):
        for dt in (1 / 60, 1 / 240):
            runs = self.document("compare", "incline", "bounce:100", "stack:3,shift=1e5",
                                 "--solver=si:iterations=300", "--solver=soft:substeps=32",
                                 "--solver=xpbd", "--solver=avbd", f"--dt={dt}")["runs"]
            self.assertEqual([(run["warnings"], run["divergence"]) for run in runs],
                             [([], None)] * 12)
