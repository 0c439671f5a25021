"""Faults are planted in plug-ins, and the commands of docs/debugging.md find them."""

import math
import re

from program import BOX, GROUND, PINNED, ROOT, ProgramTest, needs_gnuplot
from test_plugins import PluginTest

MANUAL = (ROOT / "docs/debugging.md").read_text(encoding="utf-8")


class Manual(PluginTest):
    @needs_gnuplot
    def test_its_commands_print_what_it_shows(self):
        printed = "".join(self.shell(f"{script.strip()} || test $? = 1").stdout
                          for script in re.findall(r"```sh\n(.*?)```", MANUAL, re.S))
        for line in ("slope-sticks", "see it:", "The velocities first differ in step 1"):
            self.assertIn(line, MANUAL)
            self.assertIn(line, printed)
        self.assertEqual(self.files("*.png") + self.files("*.csv"), ["slip.png", "contacts.csv"])


class PlantedFaults(PluginTest):
    def failures(self, old, new):
        checked = self.document("check", self.build("plugin", old, new), "--solver=mine", code=1)
        return {each["case"] for each in checked["cases"] if each["verdict"] == "fail"}

    def test_impulses_that_were_not_applied_fail(self):
        self.assertIn("impulses", self.failures("clab_step_phase(step, CLAB_PHASE_INTEGRATE);", """
            for (size_t p = 0; p < s.contacts->point_count; p++)
                s.contacts->tangent_impulse[p] *= 0.5;"""))

    def test_a_solver_without_push_out_fails(self):
        self.assertIn("push-out", self.failures("fmax(bounce, push)", "bounce"))

    def test_friction_that_is_weak_one_way_fails(self):
        for weak in ("-0.8 * bound, bound", "-bound, 0.8 * bound"):
            self.assertTrue({"slide-back", "slope-slides"} & self.failures("-bound, bound", weak))

    def test_a_wrong_solve_fails_only_its_own_cases(self):
        failed = self.failures("clab_problem_friction(problem)[point]", "1")
        self.assertLessEqual({"solve-slide", "solve-matrix"}, failed)
        self.assertEqual([name for name in failed if not name.startswith("solve-")], [])


class Cases(ProgramTest):
    def test_check_takes_only_the_named_cases(self):
        checked = self.document("check", "--solver=si", "--case=push-out", "--case=case:rope")
        self.assertEqual([each["case"] for each in checked["cases"]], ["push-out", "rope"])
        self.assert_refused(["check", "--case=pushout"], "--case", "push-out")

    def test_every_case_that_steps_is_a_scene(self):
        names = [f"case:{each['name']}" for each in self.document("list", "cases")["cases"]
                 if each["steps"] > 0]
        runs = self.document("compare", *names, "--solver=si", "--steps=1")["runs"]
        self.assertEqual([run["scene"] for run in runs], names)
        self.assert_refused(["run", "case:solve-matrix"], "solve-matrix")

    def test_the_scene_gives_what_the_case_measured(self):
        (case,) = self.document("check", "--solver=si", "--case=push-out")["cases"]
        self.call("run", "case:push-out", "--steps=240", "--trace=trace.csv")
        heights = [float(row["y"]) for row in self.rows("trace.csv") if row["body"] == "1"]
        self.assertAlmostEqual(heights[0] - heights[-1], case["measured"], places=6)


class ContactsThroughTime(ProgramTest):
    def test_each_step_has_the_rows_of_a_run_that_ends_there(self):
        self.call("run", "stack:3", "--steps=7", "--contacts=all.csv", "--contacts-every=3")
        rows = self.rows("all.csv")
        self.assertEqual(sorted({row["step"] for row in rows}), ["3", "6", "7"])
        self.call("run", "stack:3", "--steps=6", "--contacts=last.csv")
        self.assertEqual([row for row in rows if row.pop("step") == "6"], self.rows("last.csv"))

    def test_it_needs_a_file(self):
        self.assert_refused(["run", "stack:3", "--contacts-every=3"], "--contacts")


class Lockstep(ProgramTest):
    def duel(self, scene, *flags):
        (found,) = self.document("compare", scene, "--lockstep", *flags)["lockstep"]
        return found

    def test_a_solver_never_differs_from_itself(self):
        for scene, first, second in (("pile:30", "si", "si:iterations=30"),
                                     ("ragdolls:2", "soft", "soft:substeps=4")):
            found = self.duel(scene, f"--solver={first}", f"--solver={second}", "--steps=90",
                              "--tolerance=0")
            self.assertEqual((found["step"], found["steps_done"], found["largest"]), (None, 90, 0))

    def test_it_names_the_step_and_the_contact_of_a_landing(self):
        high = {**BOX, "position": [5, 1.5]}
        found = self.duel(self.scene(bodies=[GROUND, {**BOX, "position": [0, 50]}, high]),
                          "--solver=si", "--solver=si:iterations=1")
        self.assertAlmostEqual(found["step"] / 60, math.sqrt(2 * 1 / 10), delta=2 / 60)
        self.assertEqual((found["body"], found["contact"]["body_a"], found["contact"]["body_b"]),
                         (2, 0, 2))
        self.assertNotEqual(found["contact"]["reference"], found["contact"]["solver"])

    def test_it_names_a_joint(self):
        scene = self.scene(**{**PINNED, "bodies": [GROUND, {**BOX, "position": [1, 3]}]})
        found = self.duel(scene, "--solver=si", "--solver=soft")
        self.assertEqual((found["body"], found["joint"], found["contact"]), (1, 0, None))

    def test_two_narrowphases_agree(self):
        found = self.duel("pyramid:5", "--solver=si", "--narrowphase=sat", "--narrowphase=gjk-epa",
                          "--precision=f64", "--steps=30")
        self.assertIsNone(found["step"])

    def test_it_needs_two_sides_and_stores_nothing(self):
        self.assert_refused(["compare", "stack:2", "--lockstep", "--solver=si"], "two solvers")
        self.assert_refused(["compare", "stack:2", "--lockstep", "--out=out"], "--out")


class Paths(PluginTest):
    def test_records_and_rankings_say_on_which_path_a_solver_ran(self):
        flags = ("stack:3", "--steps=5", self.build(), "--solver=si", "--solver=mine")
        for isa, wanted in (("auto", ["vector", "plain"]), ("scalar", ["scalar", "plain"])):
            runs = self.document("compare", *flags, f"--isa={isa}", f"--out={isa}")["runs"]
            self.assertEqual([run["path"] for run in runs], wanted)
            (ranking,) = self.document("report", isa)["summary"]["rankings"]
            self.assertCountEqual([entry["path"] for entry in ranking["entries"]], wanted)
            self.assertEqual("The paths differ" in self.call("report", isa).stdout, isa == "auto")

    def test_a_plug_in_is_profiled_beside_a_built_in_solver(self):
        flags = ("pyramid:5", self.build(), "--steps=4")
        both = self.document("profile", *flags, "--skip=0", "--solver=si", "--solver=mine")
        for profile in both["profiles"]:
            alone = self.document("run", *flags, f"--solver={profile['label']}")
            self.assertEqual(profile["state_hash"], alone["state_hash"])
        self.assertEqual([each["path"] for each in both["profiles"]], ["vector", "plain"])
        self.assert_refused(["profile", "stack:2", "--solver=si", "--solver=pgs", "--timeline=t"],
                            "--timeline")
