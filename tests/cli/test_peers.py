"""Each peer against formulas, and the commands with a peer that is there or missing."""

import math
import shutil
import subprocess

from program import BOX, GROUND, PROGRAM, ProgramTest, needs_gnuplot

PEERS = ("box2d3", "box2d2", "chipmunk")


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
                   "bounce_threshold": 100, "warm_start": "false"}
        ball = {"position": [5, 0.6], "velocity": [0, -4],
                "shapes": [{"circle": 0.5, "restitution": 0.5}]}
        scene = self.scene(bodies=[GROUND, {**BOX, "position": [0, 0.2], "angle": 0.1}, ball])
        specs = [self.peer, *(f"{self.peer}:{parameter['name']}={changes[parameter['name']]}"
                              for parameter in self.entry["parameters"])]
        hashes = {self.document("run", scene, "--steps=30", "--solver", spec)["state_hash"]
                  for spec in specs}
        self.assertEqual(len(hashes), 7 if self.is_box2d_3_1 else 8)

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
