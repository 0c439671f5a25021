"""Scenes with joints, in each command."""

import json
import math
import subprocess
import sys
import unittest

from program import ROOT, ProgramTest
from studies import StudyTest

FIGURES = ["joint_gap_peak", "joint_gap_mean", "joint_angle_peak"]
YARDSTICK = ROOT.parent / "shared" / "yardstick.py"
CRANE = str(ROOT / "examples" / "crane.yaml")
SHORT = ("--steps", "20")

# Each body's origin is its centre of mass, and its angle is 0.
BODIES = [{"type": "static", "position": [0, 0], "shapes": [{"circle": 0.1}]}] + [
    {"position": [i, 0], "angular_velocity": i, "shapes": [{"box": [0.5, 0.2], "density": i ** 3}]}
    for i in range(1, 7)]
JOINTS = [{"a": i, "b": i + 1, "anchor_a": [0.5, 0], "anchor_b": [-0.5, 0], **more}
          for i, more in enumerate([
              {"type": "revolute", "limits": [-0.2, 0.1]},
              {"type": "weld"},
              {"type": "prismatic", "axis": [0.6, 0.8], "limits": [-0.1, 0.1]},
              {"type": "wheel", "axis": [0, 1], "spring": {"hertz": 3}},
              {"type": "distance", "anchor_a": [0, 0], "length": 0.5},
              {"type": "distance", "limits": [0, 0.1]}])]


def turned(vector, pose):
    return complex(*vector) * complex(math.cos(pose["angle"]), math.sin(pose["angle"]))


def violations(joint, a, b):
    """The gap and the error of the angle."""
    def beyond(value):
        low, high = joint.get("limits", [-math.inf, math.inf])
        return max(0, low - value, value - high)

    gap = (complex(b["x"], b["y"]) + turned(joint["anchor_b"], b)
           - complex(a["x"], a["y"]) - turned(joint["anchor_a"], a))
    angle = b["angle"] - a["angle"]
    if "axis" in joint:
        seen = gap / turned(joint["axis"], a)
        return math.hypot(seen.imag, beyond(seen.real)), abs(angle) * (joint["type"] != "wheel")
    if joint["type"] == "distance":
        return abs(abs(gap) - joint["length"]) if "length" in joint else beyond(abs(gap)), 0
    return abs(gap), abs(angle) if joint["type"] == "weld" else beyond(angle)


class Figures(ProgramTest):
    def test_they_can_be_recomputed_from_a_trace(self):
        record = self.document("run", self.scene(bodies=BODIES, joints=JOINTS), "--steps", "90",
                               "--solver", "si:iterations=4", "--trace", "trace.csv")
        poses = {(int(row["step"]), int(row["body"])): {key: float(row[key]) for key in row}
                 for row in self.rows("trace.csv")}
        gaps, angles = zip(*(violations(joint, poses[step, joint["a"]], poses[step, joint["b"]])
                             for step in range(1, 91) for joint in JOINTS))
        self.assertEqual(record["joints"], len(JOINTS))
        for key, value in zip(FIGURES, [max(gaps), sum(gaps) / len(gaps), max(angles)]):
            self.assertGreater(value, 1e-4)
            self.assertAlmostEqual(record[key], value, 12)

    def test_without_joints_they_are_null_and_not_shown(self):
        record = self.document("run", "stack:2", *SHORT)
        self.assertEqual([record[key] for key in ["joints", *FIGURES]], [0, None, None, None])
        for command in ("run", "compare"):
            self.assertNotIn("joint_gap", self.call(command, "stack:2", *SHORT).stdout)
            self.assertIn("joint_gap_peak", self.call(command, "cantilever:2", *SHORT).stdout)

    def test_they_rank_a_scene_and_only_its_page_has_them(self):
        for scene, figure in [("cantilever:3", "joint_gap_peak"), ("pendulum", "answer_error"),
                              ("pile:3", "penetration_max")]:
            self.call("compare", scene, "--solver", "si", "--solver", "soft", *SHORT, "--out",
                      figure, path="")
            ranking, = self.document("report", figure, path="")["summary"]["rankings"]
            self.assertEqual(ranking["figure"], figure)
            self.assertEqual("joint_gap_mean" in self.read(f"{figure}/index.html"),
                             scene != "pile:3")


class Commands(ProgramTest):
    def test_inspect_shows_names_and_joints(self):
        shown = self.document("inspect", CRANE)
        self.assertEqual(shown["bodies"][1]["name"], "trolley")
        self.assertEqual(shown["joints"][0], {
            "type": "prismatic", "a": 0, "b": 1, "point_a": [-2, 4], "point_b": [-2, 4],
            "axis": [1, 0], "reference_angle": 0, "length": None, "collide": False,
            "limits": [0, 12], "motor": {"speed": 1.5, "max": 200}, "spring": None})
        self.assertRegex(self.call("inspect", CRANE).stdout, r"1 +distance +trolley +load .*3\.1")

    def test_a_bad_joint_is_refused_with_its_line(self):
        text = (ROOT / "examples" / "crane.yaml").read_text().replace("b: load", "b: laod")
        (self.folder / "bad.yaml").write_text(text)
        line = text[:text.index("laod")].count("\n") + 1
        self.assert_refused(["run", "bad.yaml"], f"bad.yaml:{line}:", "did you mean 'load'")

    def test_a_solver_without_joints_is_refused_before_the_first_run(self):
        both = ["stack:2", "pendulum", "--solver", "si", "--solver", "lemke"]
        for words in (["compare", *both], ["tune", *both],
                      ["tune", "pendulum", "--budget", "lemke"],
                      ["run", "pendulum", "--solver", "lemke"],
                      ["profile", "pendulum", "--solver", "lemke"],
                      ["converge", "pendulum", "--at", "1", "--history", "lemke"]):
            self.assert_refused([*words, "--out", "out"], "pendulum: lemke does not take joints")
        self.assertEqual(self.files(), [])

    def test_tune_searches_the_parameters_of_joints_only_where_there_are_joints(self):
        def pushes_tried(scene, *words):
            self.call("tune", scene, "--solver", "si:iterations=4", "--target", "1e-9", "--trials",
                      "6", *SHORT, *words, "--out", f"out{len(words)}{scene}", path="")
            journal, = self.folder.glob(f"out{len(words)}{scene}/trials/*.json")
            return {part[:3] for part in journal.read_text().split("joint_push=")[1:]}

        self.assertEqual(pushes_tried("stack:2"), {"0.2"})
        self.assertGreater(len(pushes_tried("cantilever:2")), 1)
        self.assertGreater(len(pushes_tried("stack:2", "--vary", "joint_push=0.1:0.9")), 1)

    def test_a_collapse_with_joints_gets_a_hint_that_holds(self):
        ground = {"type": "static", "position": [0, -1], "shapes": [{"box": [20, 2]}]}
        boxes = [{"position": [0.01 * (-1) ** i, i + 0.5], "shapes": [{"box": [1, 1]}]}
                 for i in range(8)]
        scene = self.scene(stands=True, bodies=[ground, *boxes],
                           joints=[{"type": "weld", "a": 7, "b": 8, "anchor": [0, 7]}])
        record = self.document("run", scene, "--solver", "si-cold:iterations=1", "--steps", "200")
        self.assertEqual(record["status"], "collapsed")
        held = self.document("run", scene, "--solver", record["hint"]["solver"], "--steps", "200")
        self.assertEqual(held["status"], "ok")


class Studies(StudyTest):
    def statuses(self, **keys):
        self.suite(self.study(solvers=["si", "jacobi"], seeds=[2], replay="none", **keys))
        return [(row["scene"], row["label"], row["status"]) for row in self.rows("out/runs.csv")
                if row["status"] != "ok"]

    def test_a_solver_without_joints_is_refused_that_scene_alone(self):
        self.assertEqual(self.statuses(scenes=["stack:2", "pendulum"]),
                         [("pendulum", "jacobi", "refused")])

    def test_and_is_tuned_on_the_others(self):
        found = self.statuses(scenes=["pendulum", "stack:2"], budgets=["si"], tune={"trials": 2})
        self.assertEqual(found, [("pendulum", "jacobi", "refused")])
        self.assertEqual({row["label"]: row["fit.tuned_for"] for row in self.rows("out/runs.csv")
                          if row["scene"] != "pendulum"}, {"si": "2", "jacobi": "1"})

    def test_or_on_none(self):
        self.assertEqual(self.statuses(scenes=["pendulum"], budgets=["si"], tune={"trials": 2}),
                         [("pendulum", "jacobi", "refused")])

    def test_diff_judges_the_gaps(self):
        for out, iterations in (("old", 100), ("new", 1)):
            solver = {"name": "si", "iterations": iterations, "label": "it"}
            self.suite(self.study(scenes=["net:4"], solvers=[solver], steps=30, seeds=[2, 3, 4],
                                  replay="none"), out=out)
        self.assertIn("joint_gap_mean", self.call("diff", "old", "new", code=1).stdout)


@unittest.skipUnless(YARDSTICK.exists(), "there is no yardstick.py beside the project")
class Yardstick(ProgramTest):
    def assert_close(self, found, expected):
        if isinstance(expected, dict):
            found, expected = [found[key] for key in expected], list(expected.values())
        if isinstance(expected, list):
            self.assertEqual(len(found), len(expected))
            for pair in zip(found, expected):
                self.assert_close(*pair)
        elif isinstance(expected, float):
            self.assertAlmostEqual(found, expected, delta=1e-9 * max(1, abs(expected)))
        else:
            self.assertEqual(found, expected)

    def written(self, spec):
        return json.loads(subprocess.check_output([sys.executable, "-B", YARDSTICK, spec]))

    def assert_same(self, spec, written):
        """Forty steps show what `inspect` does not: outlines, materials and filters."""
        file = self.scene(**written)
        self.assert_close(self.document("inspect", spec), self.document("inspect", file))
        runs = [self.document("run", scene, "--solver", "soft", "--precision", "f64", "--steps",
                              "40") for scene in (spec, file)]
        for key in ("contacts", "drift_max", "drift_tilt", "joint_gap_mean", "penetration_mean"):
            self.assertAlmostEqual(runs[0][key], runs[1][key], 6, (spec, key))

    def test_the_built_in_scenes_are_those_that_it_writes(self):
        for spec in ("wrecking_ball:30", "bridge:25", "net:10", "net:5", "cantilever:4",
                     "mixer:40"):
            self.assert_same(spec, self.written(spec))

    def test_and_so_are_the_ragdolls_but_for_their_random_places(self):
        written, built = self.written("ragdolls:12"), self.document("inspect", "ragdolls:12")
        moves = [ours["center"][0] - theirs["position"][0]
                 for ours, theirs in zip(built["bodies"][1::11], written["bodies"][1::11])]
        self.assertLess(max(map(abs, moves)), 0.3)
        for i, body in enumerate(written["bodies"][1:]):
            body["position"][0] += moves[i // 11]
        for i, joint in enumerate(written["joints"]):
            joint["anchor"][0] += moves[i // 10]
        self.assert_same("ragdolls:12", written)
