"""`tune`. Times are noisy, so no test depends on which setting is the quicker."""

import json
import re
import signal
import subprocess

from program import PATIENCE, PROGRAM, TOPPLING, ProgramTest, needs_gnuplot
from studies import FAULTY, RIVALS

SHORT = ("--steps", "60")
AMPLE = ("--budget", "1000ms")
STIFFNESS_FREE = ("soft:damping=12,relax=true,relaxed_substeps=2,max_push=3,margin=0.02,settle=0,"
                  "keep=0.05")
MOODY = (RIVALS, "--solver", "moody:iterations=10,margin=0.02", *AMPLE, *SHORT)


def value_in(spec, name):
    return float(re.search(f"[:,]{name}=([^,]+)", spec)[1])


class Tune(ProgramTest):
    def tuned(self, *words):
        return self.document("tune", *words, path="")["solvers"]

    def drift(self, scene, spec):
        record = self.document("run", scene, "--solver", spec, "--seed", "7", *SHORT)
        self.assertEqual(record["status"], "ok")
        return record["drift_peak"]

    def test_a_target_is_met_on_every_scene_and_on_a_seed_of_our_own(self):
        scenes = ("stack:4", "pyramid:4")
        best, = self.tuned(*scenes, "--solver", STIFFNESS_FREE, "--target", "0.001", "--trials",
                           "30", *SHORT)
        self.assertGreater(self.drift("stack:4", "soft"), 0.002)
        self.assertEqual((best["met"], best["figure"]), (True, "drift_peak"))
        worst = max(self.drift(scene, best["solver"]) for scene in scenes)
        self.assertLess(best["value"], 0.001)
        self.assertAlmostEqual(worst / best["value"], 1, delta=0.5)
        self.call("check", "--solver", best["solver"])
        front = [(point["step_ms"], -point["value"]) for point in best["front"]]
        self.assertEqual(front, sorted(front))
        self.assertEqual([pair[1] for pair in front], sorted(pair[1] for pair in front))
        self.assertIn(best["solver"], [point["solver"] for point in best["front"]])

    def test_what_the_spec_gives_stays_and_a_winner_on_the_edge_is_named(self):
        best, = self.tuned("stack:4", "--solver", "soft:substeps=16,settle=0,damping=10",
                           "--vary", "hertz=10:60", "--trials", "40", *AMPLE, *SHORT)
        self.assertEqual([value_in(best["solver"], name) for name in ("substeps", "settle")],
                         [16, 0])
        self.assertGreater(value_in(best["solver"], "hertz"), 50)
        self.assertEqual("hertz" in best["edges"], value_in(best["solver"], "hertz") == 60)

    def test_vary_finds_the_known_best_of_a_plugin_that_declares_nothing(self):
        best, = self.tuned("stack:1", *MOODY, "--vary", "mood=0:1", "--trials", "40")
        self.assertAlmostEqual(value_in(best["solver"], "mood"), 0.3, delta=0.1)
        self.assertEqual(best["trials"], 40)

    def test_crashes_hangs_and_divergence_are_bad_trials(self):
        done = self.call("tune", "stack:1", *MOODY, "--vary", "mood=0:4", "--trials", "20",
                         "--time-limit", "1", "--out", "out", "--json", path="")
        best, = json.loads(done.stdout)["solvers"]
        self.assertLess(value_in(best["solver"], "mood"), 1)
        self.assertGreaterEqual(best["bad_trials"], 3)
        journal = self.read("out/trials/" + self.files("out/trials/*")[0])
        for fault in ("crashed", "timeout", "diverged"):
            self.assertIn(fault, journal)
        self.assertIn("trial 20 of 20", done.stderr)

    def test_a_solver_that_cheats_or_never_runs_wins_nothing(self):
        rows = self.tuned("stack:3", RIVALS, FAULTY, "--solver", "still:iterations=1", "--solver",
                          "damped:iterations=30", "--solver", "faulty:fault=crash", "--solver",
                          "soft:substeps=4", "--trials", "3", *AMPLE, *SHORT)
        self.assertEqual([(row["met"], row["place"]) for row in rows],
                         [(False, None)] * 3 + [(True, 1)])
        for row, reason in zip(rows, ["fails check: fall", "fails check: fall", "crashed"]):
            self.assertIn(reason, row["reason"])
            self.assertEqual((row["value"], row["front"]), (None, []))

    def test_a_goal_out_of_reach_gives_the_nearest_and_says_why(self):
        for goal, reason in [(("--target", "1e-12"), "over the target"),
                             (("--budget", "0.0001ms"), "% of the budget")]:
            text = self.call("tune", "pyramid:6", "--trials", "3", *goal, *SHORT).stdout
            self.assertRegex(text, f"(?s)None meets the goal.*--solver soft:.*{reason}")

    def test_a_tuning_that_is_stopped_goes_on_and_measures_nothing_twice(self):
        words = ["tune", "pyramid:10", "--trials", "30", "--budget", "soft", "--out", "out"]
        with subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, encoding="utf-8") as process:
            self.assertIn("trial", process.stderr.readline())
            process.send_signal(signal.SIGINT)
            self.assertIn("the same command goes on", process.stderr.read())
            self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)
        journal = "out/trials/" + self.files("out/trials/*")[0]
        before = json.loads(self.read(journal))["answers"]
        first = self.document(*words, path="")
        whole = self.read(journal)
        after = json.loads(whole)["answers"]
        self.assertGreater(len(before), 8)
        self.assertEqual({key: after[key] for key in before}, before)
        self.assertEqual(self.document(*words, path=""), first)
        self.assertEqual(self.read(journal), whole)
        self.assertEqual(json.loads(self.read("out/tune.json")), first)

    @needs_gnuplot
    def test_the_folder_gets_the_front_as_a_plot(self):
        self.call("tune", "stack:3", "--trials", "2", "--out", "out", *SHORT)
        self.assertIn("drift_peak (m)", self.read("out/front.svg"))

    def test_a_mistake_is_named_before_anything_runs(self):
        for words, cause in [(["--budget", "1ms", "--target", "1"], "either"),
                             (["--budget", "0,2ms"], "--budget"),
                             (["--budget", "sofft"], "mean 'soft'"),
                             (["--rank-by", "drift_peek"], "mean 'drift_peak'"),
                             (["--vary", "hertz"], "NAME=LOW:HIGH"),
                             (["--vary", "herz=1:2"], "mean 'hertz'"),
                             (["--vary", "hertz=9:2"], "must rise"),
                             (["--solver", "soft:hertz=5", "--vary", "hertz=1:9"], "both given"),
                             (["nowhere.yaml"], "nowhere.yaml")]:
            with self.subTest(words):
                self.assert_refused(["tune", "stack:2", "--out", "out", *words], cause)
        self.assertEqual(self.files(), [])


class Hint(ProgramTest):
    def test_a_collapse_names_a_setting_that_holds(self):
        text = self.call("run", "stack").stdout
        self.assertRegex(text, "status +collapsed")
        spec = re.search(r"\n  --solver (\S+)", text)[1]
        record = self.document("run", "stack", "--solver", spec)
        self.assertEqual((record["status"], record.get("hint")), ("ok", None))

    def test_a_scene_that_cannot_stand_gets_no_false_hope(self):
        self.assertIn("may not stand", self.call("run", self.scene(**TOPPLING)).stdout)
