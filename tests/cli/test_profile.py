import collections
import json
import os

from program import BOX, GROUND, RUNAWAY, ProgramTest

ONE_ISLAND = ("pyramid:60", "--threads", "2", "--solver", "si:iterations=3,margin=0.02")


class ProfileTest(ProgramTest):
    def profile(self, *words, steps=3):
        return self.document("profile", *words, "--steps", str(steps))

    def solvers(self, engines):
        return [solver["name"] for solver in self.document("list", "solvers")["solvers"]
                if solver["steps"] and solver["engine"] == engines]

    def test_profiling_changes_no_result(self):
        for solver in self.solvers(engines=False):
            with self.subTest(solver):
                words = ("pyramid:4" if solver == "lemke" else "pyramid:20", "--solver", solver)
                run = self.document("run", *words, "--steps", "5")
                profile = self.profile(*words, "--skip", "2", "--threads", "2", "--timeline", "t")
                self.assertEqual(profile["state_hash"], run["state_hash"])

    def test_sections_add_up_to_phases_and_phases_to_the_step(self):
        profile = self.profile("pyramid:20", steps=20)
        for phase in profile["phases"]:
            own = [part["ms"] for part in profile["sections"] if part["phase"] == phase["name"]]
            self.assertAlmostEqual(sum(own), phase["ms"])
            self.assertAlmostEqual(profile["phase_ms"][phase["name"]], phase["ms"])
            self.assertAlmostEqual(phase["share"], phase["ms"] / profile["step_ms"])
        self.assertLessEqual(sum(profile["phase_ms"].values()), profile["step_ms"])

    def test_it_counts_the_sweeps_that_were_made(self):
        for solver, sweeps in (("si:iterations=7", 7), ("pgs:iterations=7", 7),
                               ("pgs:iterations=7,tolerance=1000", 1),
                               ("soft:substeps=5,relax=false", 5)):
            with self.subTest(solver):
                profile = self.profile(self.scene(), "--solver", solver)
                self.assertEqual(profile["sweeps"]["per_step"], sweeps)
                self.assertEqual(profile["sweeps"]["contacts_per_step"], sweeps)

    def test_the_layout_of_boxes_side_by_side_is_one_colour(self):
        boxes = [{**BOX, "position": [2 * i - 4, 0.5]} for i in range(5)]
        profile = self.profile(self.scene(bodies=[GROUND, *boxes]), "--isa", "baseline")
        expected = {"lanes": 4, "groups": 1, "colors": 1, "contacts": 5, "overflow": 0,
                    "blocks": 2, "lane_occupancy": 5 / 8, "rebuilt_share": 0, "shared_groups": 0}
        self.assertEqual(profile["layout"], expected)
        self.assertEqual([(row["contacts"], row["blocks"]) for row in profile["colors"]], [(5, 2)])

    def test_a_body_with_more_contacts_than_colours_overflows(self):
        plank = {"position": [0, -0.5], "shapes": [{"box": [70, 1]}]}
        boxes = [{**BOX, "position": [2 * i - 30, 0.499]} for i in range(30)]
        profile = self.profile(self.scene(bodies=[plank, *boxes], gravity=[0, 0]))
        self.assertEqual((profile["layout"]["colors"], profile["layout"]["overflow"]), (24, 6))
        self.assertEqual((profile["colors"][-1]["color"], profile["colors"][-1]["contacts"]),
                         (None, 6))

    def test_the_bytes_of_pgs_include_its_matrix(self):
        def profile(*heights):
            boxes = [{**BOX, "position": [0, height]} for height in heights]
            return self.profile(self.scene(bodies=boxes, gravity=[0, 0]), "--solver",
                                "pgs:order=sequential,iterations=1")
        apart, chained = profile(0, 0.999, 5, 5.999), profile(0, 0.999, 1.998)
        # Two contacts at one body make two pieces of 4 by 4 floats, each with an index.
        self.assertEqual(chained["sweeps"]["bytes_per_step"] - apart["sweeps"]["bytes_per_step"],
                         2 * (16 * 4 + 4))
        self.assertEqual(apart["bandwidth"]["working_set_bytes"], apart["sweeps"]["bytes_per_step"])
        self.assertIsNone(apart["colors"])

    def test_threads_that_share_an_island_meet_after_each_colour(self):
        profile = self.profile(*ONE_ISLAND)
        self.assertEqual(profile["layout"]["shared_groups"], 1)
        self.assertAlmostEqual(profile["sweeps"]["per_step"], 3)
        self.assertEqual(len(profile["workers"]), 2)
        for worker in profile["workers"]:
            self.assertGreater(worker["barriers"], 3 * profile["layout"]["colors"])
            for key in ("busy_ms", "barrier_wait_ms", "start_wait_ms", "end_wait_ms", "idle_ms"):
                self.assertGreater(worker[key], 0, key)

    def test_a_note_says_when_the_threads_mostly_wait(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        for threads in (1, 4):
            profile = self.profile("pyramid:60", "--solver", "si:iterations=3,margin=0.02",
                                   "--threads", str(threads))
            waited = sum(worker[f"{kind}_wait_ms"] for worker in profile["workers"]
                         for kind in ("barrier", "start", "end"))
            self.assertEqual(any("mostly waiting" in note for note in profile["notes"]),
                             waited / threads > profile["step_ms"] / 2)

    def assert_nested(self, events):
        ends = []
        for event in events:
            begin, length = round(1000 * event["ts"]), round(1000 * event["dur"])
            while ends and ends[-1] <= begin:
                ends.pop()
            self.assertLessEqual(begin + length, ends[-1] if ends else begin + length)
            ends.append(begin + length)

    def tracks(self, name):
        tracks = collections.defaultdict(list)
        for event in json.loads(self.read(name))["traceEvents"]:
            if event["ph"] == "X":
                tracks[event["tid"]].append(event)
        return list(tracks.values())

    def steps_of(self, track):
        return [event["args"]["step"] for event in track if event["name"] == "step"]

    def test_the_timeline_nests_and_agrees_with_the_tables(self):
        profile = self.profile(*ONE_ISLAND, "--skip", "2", "--timeline", "t.json")
        tracks = self.tracks("t.json")
        self.assertEqual(len(tracks), 2)
        self.assertEqual(self.steps_of(tracks[0]), [3, 4, 5])
        for track, worker in zip(tracks, profile["workers"]):
            self.assert_nested(track)
            waits = [event["dur"] for event in track if event["name"] == "wait at barrier"]
            self.assertAlmostEqual(len(waits) / 3, worker["barriers"])
        profile = self.profile(*ONE_ISLAND, "--timeline", "t.json", steps=1)
        for track, worker in zip(self.tracks("t.json"), profile["workers"]):
            waits = [event["dur"] for event in track if event["name"] == "wait at barrier"]
            self.assertAlmostEqual(sum(waits) / 1e3, worker["barrier_wait_ms"], places=3)

    def test_a_long_timeline_keeps_its_first_whole_steps(self):
        profile = self.profile("stack:1", "--solver", "si:iterations=1", "--timeline", "t.json",
                               steps=40000)
        kept = profile["timeline"]["steps"]
        self.assertTrue(1000 < kept < 40000)
        (track,) = self.tracks("t.json")
        self.assertEqual(self.steps_of(track), list(range(2, 2 + kept)))
        self.assertLess((self.folder / "t.json").stat().st_size, 25e6)

    def test_an_engine_shows_what_it_can_and_says_what_it_cannot(self):
        engines = self.solvers(engines=True)
        if not engines:
            self.skipTest("no peer was built")
        for engine in engines:
            profile = self.profile("stack:3", "--solver", engine, "--timeline", "t.json")
            self.assertGreater(profile["step_ms"], 0)
            for key in ("sections", "sweeps", "bandwidth", "layout", "colors", "workers"):
                self.assertIsNone(profile[key])
            self.assertIn("engine", profile["notes"][0])
            self.assertEqual(self.steps_of(self.tracks("t.json")[0]), [2, 3, 4])

    def test_a_scene_without_contacts_has_no_sweeps(self):
        profile = self.profile(self.scene(bodies=[BOX]))
        self.assertIsNone(profile["sweeps"])
        self.assertIsNone(profile["bandwidth"])
        self.assertIn("--skip", profile["notes"][0])

    def test_hardware_counters_are_there_or_a_note_says_why_not(self):
        profile = self.profile("stack:3")
        explained = any("Hardware counters" in note for note in profile["notes"])
        self.assertTrue(explained or profile["counters"]["instructions"] > 0)

    def test_the_tables_show_the_stored_record(self):
        text = self.call("profile", "stack:3", "--steps", "5", "--out", "out").stdout
        record = json.loads(self.read("out/profile-stack-3-si.json"))
        for words in ("steps 2 to 6", "warm_start", "ns/contact", "GB/s", "at barriers",
                      str(record["bandwidth"]["working_set_bytes"]), *record["notes"]):
            self.assertIn(words, text)

    def test_a_failure_keeps_the_old_timeline(self):
        (self.folder / "t.json").write_text("old")
        done = self.call("profile", self.scene(**RUNAWAY), "--timeline", "t.json", code=3)
        self.assertIn("diverged", done.stderr)
        self.assertEqual(self.read("t.json"), "old")
        self.assertEqual(self.files(), ["scene.json", "t.json"])

    def test_bad_input_is_refused(self):
        scene = self.scene()
        self.assert_refused(["profile", scene, "--timeline", scene], "same file")
        self.assert_refused(["profile", scene, "--timeline", "no/t.json"], "no/t.json")
        self.assert_refused(["profile", scene, "--skip", "-1"], "--skip")
