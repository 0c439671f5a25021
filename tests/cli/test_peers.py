"""Each peer against formulas, and the commands with a peer that is there or missing."""

import math
import shutil
import subprocess

from program import BOX, GROUND, PROGRAM, ProgramTest, needs_gnuplot

PEERS = ("box2d3", "box2d2", "chipmunk")


POST = {"type": "static", "angle": 1, "shapes": [{"circle": 0.1, "mask": 0}]}
# 1 kg and 1/6 kg m^2, on another turn than the post.
BLOCK = {"angle": 14, "shapes": [{"box": [1, 1]}]}
UPRIGHT = {"axis": [0, 1]}
SLIDING = ({"type": "prismatic", **UPRIGHT}, {"type": "wheel", **UPRIGHT})
# The block is 2 m above the other end.
SPAN = {"type": "distance", "anchor_a": [-2 * math.sin(1), -2 * math.cos(1)], "anchor_b": [0, 0]}


class AnyPeer:
    peer, major = "", 0

    def setUp(self):
        super().setUp()
        listing = self.document("list", "solvers")
        for missing in listing.get("missing_peers", []):
            if missing["name"] == self.peer:
                self.skipTest(missing["reason"])
        self.entry, = (entry for entry in listing["solvers"] if entry["name"] == self.peer)
        self.is_box2d_3_1 = "Box2D 3.1." in self.entry["summary"]

    def record(self, scene, *words):
        return self.document("run", scene, "--solver", self.peer, *words)

    def last_state(self, scene, steps=60):
        self.record(scene, "--steps", str(steps), "--trace", "trace.csv")
        return {key: float(value) for key, value in self.rows("trace.csv")[-1].items()}

    def test_list_says_which_version_was_built(self):
        self.assertRegex(self.entry["summary"], rf"^the \w+ {self.major}\.\d+\.\d+ engine")

    def test_a_free_body_falls_and_spins_about_its_centre_of_mass(self):
        body = {"velocity": [2, 0], "angular_velocity": 8, "angle": 10,
                "shapes": [{"box": [1, 1], "offset": [3, 0]}]}
        state = self.last_state(self.scene(bodies=[body]))
        self.assertAlmostEqual(state["x"], 3 * math.cos(10) + 2, 3)
        self.assertAlmostEqual(state["vy"], -10, 3)
        # Euler's methods are off by up to g t dt / 2.
        self.assertAlmostEqual(state["y"], 3 * math.sin(10) - 5, delta=0.084)
        self.assertAlmostEqual(state["angle"], 18, delta=0.01)

    def test_flags_that_do_not_apply_to_it_are_named(self):
        words = ("run", "stack:1", "--steps=1", "--solver", self.peer)
        other = "f32" if self.peer == "chipmunk" else "f64"
        self.assertEqual(self.call(*words).stderr, "")
        notes = self.call(*words, "--narrowphase=gjk-epa", "--precision", other).stderr
        self.assertIn("--narrowphase does not apply", notes)
        self.assertIn("--precision does not apply", notes)

    def test_a_kinematic_body_keeps_its_course_and_carries_a_box(self):
        lift = {**GROUND, "type": "kinematic", "velocity": [0, 1]}
        for bodies, height in (([lift, BOX], 1.5), ([BOX, lift], 0)):
            state = self.last_state(self.scene(bodies=bodies))
            self.assertAlmostEqual(state["y"], height, delta=0.02)
            self.assertAlmostEqual(state["vy"], 1, 2)

    def test_a_box_slides_down_an_incline_or_sticks_as_coulomb_says(self):
        for friction in (0.2, 0.9):
            answer = self.record(f"incline:angle=30,friction={friction}", "--steps", "60")["answer"]
            self.assertAlmostEqual(answer["measured"], answer["expected"],
                                   delta=0.02 + 0.03 * answer["expected"])

    def test_friction_mixes_as_the_geometric_mean(self):
        ground = {**GROUND, "shapes": [{"box": [20, 2], "friction": 0.1}]}
        box = {**BOX, "velocity": [4, 0], "shapes": [{"box": [1, 1], "friction": 0.4}]}
        self.assertAlmostEqual(self.last_state(self.scene(bodies=[ground, box]))["vx"], 2, 1)

    def test_restitution_mixes_as_the_maximum(self):
        ball = {"position": [0, 1], "velocity": [0, -4],
                "shapes": [{"circle": 0.5, "restitution": 0.5}]}
        state = self.last_state(self.scene(gravity=[0, 0], bodies=[GROUND, ball]))
        self.assertAlmostEqual(state["vy"], 2, 2)

    def test_boxes_and_thin_plates_rest_at_their_true_height(self):
        for height in (1, 0.01):
            plate = {"position": [0, height / 2], "shapes": [{"box": [1, height]}]}
            state = self.last_state(self.scene(bodies=[GROUND, plate]))
            self.assertAlmostEqual(state["y"], height / 2, delta=0.0055)

    def joined(self, joint, block=None, gravity=-10):
        anchor = {} if "anchor_a" in joint else {"anchor": [0, 0]}
        return self.scene(bodies=[POST, {**BLOCK, **(block or {})}], gravity=[0, gravity],
                          joints=[{"a": 0, "b": 1, **anchor, **joint}])

    def test_each_joint_holds_what_it_locks(self):
        push = {"force": [3, 0], "torque": 0.1}
        for joint, free in (({"type": "revolute"}, {"angle"}), ({"type": "weld"}, set()),
                            (SLIDING[0], {"y"}), (SLIDING[1], {"y", "angle"})):
            state = self.last_state(self.joined(joint, push))
            moved = {key for key, start in (("x", 0), ("y", 0), ("angle", 14))
                     if abs(state[key] - start) > 0.005}
            self.assertEqual(moved, free, joint)
        state = self.last_state(self.joined(SPAN, push, gravity=0))
        self.assertAlmostEqual(math.hypot(state["x"], state["y"] + 2), 2, delta=0.01)
        self.assertGreater(state["x"], 1)

    def test_limits_stop_a_joint_also_past_half_a_turn(self):
        hinge = {"type": "revolute", "limits": [-0.5, 4]}
        for torque, angle in ((2, 18), (-1, 13.5)):
            state = self.last_state(self.joined(hinge, {"torque": torque}), steps=120)
            self.assertAlmostEqual(state["angle"], angle, delta=0.04)
        for joint, limits in ((SLIDING[0], [-0.5, 1]), (SLIDING[1], [-0.5, 1]), (SPAN, [1.5, 3])):
            for gravity, height in ((-10, -0.5), (10, 1)):
                scene = self.joined({**joint, "limits": limits}, gravity=gravity)
                self.assertAlmostEqual(self.last_state(scene)["y"], height, delta=0.01)

    def test_a_motor_reaches_its_speed_or_gives_its_most(self):
        for joint, key, mass in (({"type": "revolute"}, "omega", 1 / 6), (SLIDING[0], "vy", 1),
                                 (SLIDING[1], "omega", 1 / 6), (SPAN, "vy", 1)):
            for most, speed in ((100, 1.5), (0.1, 0.1 / mass)):
                scene = self.joined({**joint, "motor": {"speed": 1.5, "max": most}}, gravity=0)
                if joint is SPAN and self.peer == "box2d2":
                    self.assert_refused(["run", scene, "--solver", self.peer], "joint 0", "motor")
                else:
                    self.assertAlmostEqual(self.last_state(scene)[key], speed, 2, joint)

    def test_a_spring_has_its_rest_and_the_stiffness_of_its_frequency(self):
        spring, sag = {"hertz": 2, "damping": 1}, 10 / (2 * math.tau) ** 2
        resting = {"spring": {**spring, "rest": 0.3}}
        for joint in (*({**joint, **resting} for joint in SLIDING),
                      {**SPAN, "length": 2.3, "spring": spring}):
            state = self.last_state(self.joined(joint), steps=120)
            self.assertAlmostEqual(state["y"], 0.3 - sag, delta=0.015, msg=joint)
        for joint in ({"type": "revolute"}, {"type": "revolute", "limits": [-1, 1]},
                      {"type": "weld"}):
            state = self.last_state(self.joined({**joint, **resting}, {"torque": -10 / 6}), 120)
            self.assertAlmostEqual(state["angle"], 14.3 - sag, delta=0.015, msg=joint)

    def test_a_hinge_that_can_turn_nothing_still_holds(self):
        joint = {"type": "revolute", "limits": [-1, 1], "motor": {"speed": 1, "max": 1},
                 "spring": {"hertz": 1}}
        state = self.last_state(self.joined(joint, {"fixed_rotation": True}))
        self.assertAlmostEqual(math.hypot(state["y"], state["angle"] - 14), 0, 2)

    def test_joined_bodies_make_contacts_only_if_asked_and_a_joint_is_no_contact(self):
        for collide in (False, True):
            joint = {"a": 0, "b": 1, "anchor": [0, 0.5], "collide": collide, **SLIDING[0]}
            self.assertEqual(self.record(self.scene(joints=[joint]), "--steps=9")["contacts"],
                             collide)

    def test_round_shapes_rest_at_their_true_height_on_every_kind_of_ground(self):
        hexagon = [[-0.5, -0.3], [0.5, -0.3], [0.7, 0], [0.5, 0.3], [-0.5, 0.3], [-0.7, 0]]
        for ground in ({"segment": [[-5, 0], [5, 0]]}, {"chain": [[5, 0], [0.1, 0], [-5, 0]]},
                       {"capsule": [[-5, -1], [5, -1]], "radius": 1}):
            for shape in ({"capsule": [[-0.5, 0], [0.5, 0]], "radius": 0.5},
                          {"box": [1, 0.6], "radius": 0.2}, {"polygon": hexagon, "radius": 0.2}):
                scene = self.scene(bodies=[{"type": "static", "shapes": [ground]},
                                           {"position": [0, 0.6], "shapes": [shape]}])
                self.assertAlmostEqual(self.last_state(scene)["y"], 0.5, delta=0.0055)

    def test_a_rounded_box_stands_on_a_round_corner(self):
        box = {"position": [0, 1.3], "angle": math.pi / 4, "fixed_rotation": True,
               "shapes": [{"box": [1, 1], "radius": 0.5}]}
        self.assertAlmostEqual(self.last_state(self.scene(bodies=[GROUND, box]))["y"],
                               0.5 + math.sqrt(0.5), delta=0.0055)

    def test_a_chain_is_passed_from_behind_and_its_open_end_is_a_corner(self):
        chain = {"type": "static", "shapes": [{"chain": [[5, 0], [0, 0]]}]}
        ball = {"position": [2, -1], "velocity": [0, 7], "shapes": [{"circle": 0.5}]}
        self.assertAlmostEqual(self.last_state(self.scene(bodies=[chain, ball]), 120)["y"], 0.5, 1)
        ball = {"position": [-0.2, 0.6], "shapes": [{"circle": 0.5}]}
        self.assertLess(self.last_state(self.scene(bodies=[chain, ball]))["vx"], -0.3)

    def test_filters_follow_the_rules_of_box2d_on_64_bits(self):
        high = hex(1 << 40)
        for ground, box, lands in (({"group": -1}, {"group": -1}, False),
                                   ({"group": -1}, {"group": -2}, True),
                                   ({"group": 1, "mask": 2}, {"group": 1}, True),
                                   ({"category": 2}, {"mask": 1}, False),
                                   ({"category": high}, {"mask": high}, True),
                                   ({"category": high}, {"mask": hex(1 << 41)}, False)):
            bodies = [{**body, "shapes": [{**body["shapes"][0], **keys}]}
                      for body, keys in ((GROUND, ground), (BOX, box))]
            self.assertEqual(self.last_state(self.scene(bodies=bodies))["y"] > 0, lands, box)

    def test_damping_a_gravity_scale_and_a_fixed_rotation_act(self):
        body = {**BOX, "velocity": [2, 0], "angular_velocity": 3, "linear_damping": 1,
                "angular_damping": 2, "gravity_scale": -0.5}
        state = self.last_state(self.scene(bodies=[body]))
        for key, value in (("vx", 2 / math.e), ("omega", 3 / math.e ** 2), ("vy", 5 - 5 / math.e)):
            self.assertAlmostEqual(state[key] / value, 1, delta=0.04)
        tilted = {**BOX, "position": [0, 1], "angle": 0.3, "fixed_rotation": True}
        state = self.last_state(self.scene(bodies=[GROUND, tilted]))
        self.assertAlmostEqual(state["angle"], 0.3, 5)

    def test_the_record_has_null_for_what_does_not_apply(self):
        record = self.record("stack:3", "--steps", "60", "--threads", "2")
        for key in ("narrowphase", "isa", "residual", "warm_hit_rate"):
            self.assertIsNone(record[key])
        self.assertEqual((record["status"], record["contacts"]), ("ok", 3))
        self.assertEqual(record["threads"], 1 if self.peer == "box2d2" or self.is_box2d_3_1 else 2)
        self.assertEqual(record["precision"], "f64" if self.peer == "chipmunk" else "f32")

    def test_what_needs_contacts_is_refused_and_writes_nothing(self):
        for flag in ("--contacts", "--save-state", "--from-state"):
            self.assert_refused(["run", "stack:2", "--solver", self.peer, flag, "file"], "engine")
        converge = ["converge", "stack:2", "--at", "2"]
        self.assert_refused([*converge, "--history", self.peer], "engine")
        self.assert_refused([*converge, "--solver", self.peer], "frozen")
        self.assertEqual(self.files(), [])

    @needs_gnuplot
    def test_compare_runs_it_once_for_all_narrowphases(self):
        runs = self.document("compare", "stack:2", "--steps", "5", "--solver", self.peer,
                             "--solver", "si", "--narrowphase", "sat", "--narrowphase", "gjk-epa",
                             "--out", "out")["runs"]
        self.assertEqual([run["narrowphase"] for run in runs], [None, "sat", "gjk-epa"])
        self.assertEqual(len(self.files("out/*.png")), 3)


class AnyBox2D(AnyPeer):
    def test_a_polygon_of_nine_vertices_is_refused(self):
        corners = [[math.cos(k * math.tau / 9), math.sin(k * math.tau / 9)] for k in range(9)]
        scene = self.scene(bodies=[{"shapes": [{"polygon": corners}]}])
        self.assert_refused(["run", scene, "--solver", self.peer], "9 vertices", "at most 8")


class Box2D3(AnyBox2D, ProgramTest):
    peer, major = "box2d3", 3

    def test_no_speed_is_capped_and_no_turn_is_lost(self):
        body = {**BOX, "velocity": [1000, 0], "angular_velocity": 400}
        state = self.last_state(self.scene(bodies=[body]), steps=2)
        self.assertEqual((state["vx"], state["omega"]), (1000, 400))
        self.assertAlmostEqual(state["angle"], 8 * math.atan(400 / 240), 4)

    def test_threads_change_no_bit(self):
        runs = [self.record("pyramid:20", "--steps", "10", "--threads", count) for count in "13"]
        self.assertEqual(len({run["state_hash"] for run in runs}), 1)

    def test_every_listed_parameter_acts(self):
        changes = {"substeps": 2, "hertz": 10, "damping": 1, "max_push": 0.1, "recycling": 0,
                   "bounce_threshold": 100, "warm_start": "false", "joint_hertz": 20,
                   "joint_damping": 1, "speed_caps": "true"}
        ball = {"position": [5, 0.6], "velocity": [0, -4],
                "shapes": [{"circle": 0.5, "restitution": 0.5}]}
        scene = self.scene(bodies=[GROUND, {**BOX, "position": [0, 0.2], "angle": 0.1}, ball,
                                   {**BOX, "position": [0, 9]},
                                   {**BOX, "position": [9, 9], "angular_velocity": 99}],
                           joints=[{"type": "revolute", "a": 0, "b": 3, "anchor": [1, 9]}])
        specs = [self.peer, *(f"{self.peer}:{parameter['name']}={changes[parameter['name']]}"
                              for parameter in self.entry["parameters"])]
        hashes = {self.document("run", scene, "--steps=30", "--solver", spec)["state_hash"]
                  for spec in specs}
        self.assertEqual(len(hashes), 10 if self.is_box2d_3_1 else 11)

    def test_a_joint_that_needs_whole_turns_is_refused(self):
        for joint in ({"type": "revolute", "limits": [-4, 4]},
                      {"type": "revolute", "limits": [6, 7]},
                      {"type": "revolute", "spring": {"hertz": 1, "rest": 4}},
                      {"type": "weld", "reference_angle": 0}):
            self.assert_refused(["run", self.joined(joint), "--solver", self.peer], "whole turns")

    def test_a_segment_within_its_slop_is_refused(self):
        speck = {"type": "static", "shapes": [{"segment": [[0, 0], [0.004, 0]]}]}
        self.assert_refused(["run", self.scene(bodies=[speck, BOX]), "--solver", self.peer], "5 mm")

    def test_3_1_refuses_recycling(self):
        if not self.is_box2d_3_1:
            self.skipTest("this version recycles manifolds")
        self.assert_refused(["run", "stack:1", "--solver=box2d3:recycling=0"], "recycling")

    def test_more_moving_bodies_than_it_can_count_are_refused(self):
        scene, most = ("pyramids:49", 131062) if self.is_box2d_3_1 else ("pyramids:70", 262140)
        self.assert_refused(["run", scene, "--solver", self.peer], f"{most} moving bodies",
                            "on 1 thread")

    def test_more_contacts_than_it_can_count_are_refused(self):
        self.assert_refused(["run", "overlap:rows=310,depth=0.72", "--solver", self.peer],
                            "pairs of shapes")


class Box2D2(AnyBox2D, ProgramTest):
    peer, major = "box2d2", 2


class Chipmunk(AnyPeer, ProgramTest):
    peer, major = "chipmunk", 7

    def test_a_larger_joint_bias_closes_a_gap_sooner(self):
        scene = self.joined({**SPAN, "length": 1}, gravity=0)
        slow, quick = (self.document("run", scene, "--steps=20", "--solver", spec)["joint_gap_mean"]
                       for spec in ("chipmunk", "chipmunk:joint_bias=0.5"))
        self.assertLess(quick, slow / 2)


class Missing(ProgramTest):
    def call_copy(self, *words):
        """A copy of the program has no peers beside it."""
        copy = shutil.copy(PROGRAM, self.folder)
        return subprocess.run([copy, *words], capture_output=True, encoding="utf-8")

    def test_a_missing_peer_says_how_to_add_it(self):
        for peer, remedy in zip(PEERS, ("CMAKE_PREFIX_PATH", "libbox2d-dev", "libchipmunk-dev")):
            done = self.call_copy("run", "stack:1", "--solver", peer)
            self.assertEqual(done.returncode, 2)
            self.assertIn(remedy, done.stderr)

    def test_list_shows_missing_peers_as_not_built(self):
        listing = self.call_copy("list", "solvers").stdout
        for peer in PEERS:
            self.assertIn(f"{peer} is not built", listing)
