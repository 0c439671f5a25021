import base64
import itertools
import json
import math
import re
import signal
import string
import subprocess
import time
import zlib
from html.parser import HTMLParser
from xml.etree import ElementTree

from program import (AJAR, BOX, ENDLESS, GROUND, PATIENCE, PINNED, PROGRAM, RUNAWAY, ProgramTest,
                     needs_gnuplot)

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
ODD_NAME = "=\"a\" 'b' `touch hit` <script>&lt; 積み木"


def changes(text):
    """Follows docs/render.md, and shares nothing with the program."""
    for skip, digits in re.findall(r"(\.?)([g-z0-9_-]*[A-Za-f])", text):
        number = sum(DIGITS.index(digit) % 32 * 32**place for place, digit in enumerate(digits))
        yield from [0] * number if skip else [number // 2 if number % 2 == 0 else ~(number // 2)]


def unpacked(replay, key, columns):
    """For each frame, its step and a row of numbers for each body."""
    bodies = sum(group["count"] for group in replay["bodies"])
    values = [0] * (bodies * columns)
    for frame in replay["frames"]:
        values = list(map(sum, itertools.zip_longest(values, changes(frame[key]), fillvalue=0)))
        yield frame["step"], [values[body::bodies] for body in range(bodies)]


def last_points(replay):
    """The position and the impulse of each point, as complex numbers."""
    *_, (_, poses) = unpacked(replay, "poses", 3)
    *_, (_, points) = unpacked(replay, "points", 4 * replay["layers"])
    for pose, row in zip(poses, points):
        for x, y, level, degrees in zip(*(row[column::4] for column in range(4))):
            if level:
                yield (complex(*pose[:2]) * replay["length_unit"]
                       + complex(x, y) * replay["anchor_unit"],
                       2 ** ((level - 1024) / 16) * 1j ** (degrees / 90))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


class Replays(ProgramTest):
    def replay(self, *words, **options):
        self.call("render", *words, "--out", "page.html", **options)
        packed, = re.findall('data-packed="[^",]*,([^"]*)"', self.read("page.html"))
        return json.loads(zlib.decompress(base64.b64decode(packed)))

    def assert_follows_the_trace(self, replay, *words, **options):
        self.call("run", *words, "--trace", "trace.csv", **options)
        trace = {(int(row["step"]), int(row["body"])): row for row in self.rows("trace.csv")}
        for step, poses in unpacked(replay, "poses", 3):
            for body, (x, y, angle) in enumerate(poses):
                row = trace[step, body]
                for error in (x * replay["length_unit"] - float(row["x"]),
                              y * replay["length_unit"] - float(row["y"]),
                              math.remainder(angle * 1e-4 - float(row["angle"]), math.tau)):
                    self.assertLess(abs(error), 0.51e-4, (step, body))

    def test_poses_are_those_of_the_trace_to_a_twentieth_of_a_millimetre(self):
        for words in (["pile:12", "--seed=3"], ["stack:3,shift=100000", "--solver=si-cold"],
                      ["roll", "--dt=0.1"], ["unload", "--dt=0.05"]):
            with self.subTest(words):
                replay = self.replay(*words, "--steps=50", "--frames=5")
                self.assertEqual([frame["step"] for frame in replay["frames"]], [0, 13, 26, 39, 50])
                self.assert_follows_the_trace(replay, *words, "--steps=50")

    def test_impulses_are_those_of_the_contacts_file(self):
        words = ("pile:12", "--steps=150")
        points = list(last_points(self.replay(*words)))
        self.call("run", *words, "--contacts", "contacts.csv")
        rows = [row for row in self.rows("contacts.csv") if row["state"] != "open"]
        self.assertGreater(len(rows), 10)
        self.assertEqual(len(points), len(rows))
        for row in rows:
            place, normal, parts = (complex(float(row[a]), float(row[b])) for a, b in (
                ("x", "y"), ("normal_x", "normal_y"), ("normal_impulse", "tangent_impulse")))
            errors = [abs(sign * impulse / (normal * parts) - 1) for sign in (1, -1)
                      for position, impulse in points if abs(position - place) < 0.02]
            self.assertLess(min(errors), 0.025, row)

    def test_skipped_steps_are_taken_but_not_shown(self):
        replay = self.replay("pile:12", "--skip=30", "--steps=20", "--frames=3")
        self.assertEqual([frame["step"] for frame in replay["frames"]], [30, 40, 50])
        self.assert_follows_the_trace(replay, "pile:12", "--steps=50")

    def test_marks_are_the_depths_and_states_of_the_contacts_file(self):
        words = ("pile:12", "--steps=150")
        marks = self.replay(*words, "--show=depths", "--show=slip")["frames"][-1]["marks"]
        self.call("run", *words, "--contacts", "contacts.csv")
        self.assertGreater(len(marks), 10)
        self.assertCountEqual(
            [(round(depth, 5), ("open", "stick", "slip")[state]) for *_, depth, state in marks],
            [(round(float(row["depth"]), 5), row["state"]) for row in self.rows("contacts.csv")])

    @needs_gnuplot
    def test_a_still_has_one_depth_at_each_place(self):
        self.call("render", "case:push-out", "--steps=1", "--show=depths", "--show=slip",
                  "--out=a.svg")
        self.call("run", "case:push-out", "--steps=1", "--contacts=contacts.csv")
        depths = [f">{1e3 * float(row['depth']):.0f}<" for row in self.rows("contacts.csv")]
        self.assertEqual(self.read("a.svg").count(depths[0]), len(depths))
        self.call("render", "bounce", "--steps=1", "--show=depths", "--out=none.png")

    def test_the_view_is_that_of_the_body_in_focus(self):
        left, bottom, right, top = self.replay("stack:30", "--steps=2", "--focus=20")["view"]
        self.assertTrue(left < 0 < right and 10 < bottom < 19.5 < top < 30, (bottom, top))
        self.assert_refused(["render", "stack:3", "--focus=4", "--out=a.html"], "no body 4")

    def test_each_solver_gets_a_panel(self):
        drawn = self.document("render", "stack:3", "--steps=2", "--solver=si", "--solver=soft",
                              "--out=page.html")
        self.assertEqual([each["solver"].split(":")[0] for each in drawn["panels"]], ["si", "soft"])
        self.assertEqual(self.read("page.html").count("data-packed=\""), 2)
        self.assert_refused(["render", "stack:3", "--out=a.html",
                             *(f"--solver=si:iterations={n}" for n in range(1, 10))], "room for 8")

    def test_a_run_that_diverges_keeps_its_last_good_step(self):
        scene = self.scene(**RUNAWAY)
        replay = self.replay(scene, "--frames=2", code=3)
        self.assertTrue(replay["diverged"])
        self.assertEqual([frame["step"] for frame in replay["frames"]], [0, 6])
        self.assert_follows_the_trace(replay, scene, code=3)

    def test_the_time_of_a_collapse_is_that_of_the_record(self):
        for solver, falls in (("si-cold:iterations=2", True),
                              ("soft:substeps=200,hertz=1000", False)):
            words = ("column:4", "--solver", solver, "--steps=60")
            expected = self.document("run", *words)["collapse_time"]
            self.assertEqual(expected is not None, falls)
            self.assertEqual(self.replay(*words)["collapse_time"], expected)

    def test_a_study_replays_the_scene_it_names_or_the_first_that_fit_together(self):
        scenes = ["pyramid:50", "pyramid:49", *(f"stack:{size}" for size in range(1, 10))]
        study = {"scenes": scenes, "solvers": ["si"], "steps": 1, "seeds": [2], "repeats": 1}
        for out, named, expected in (("many", {}, [scenes[0], *scenes[2:9]]),
                                     ("one", {"replay": "stack:9"}, ["stack:9"])):
            (self.folder / "study.json").write_text(json.dumps({**study, **named}))
            self.call("suite", "study.json", "--out", out, path="")
            records = [json.loads(self.read(file))
                       for file in sorted(self.folder.glob(f"{out}/runs/*.json"))]
            self.assertEqual([record["scene"] for record in records if record["replay"]], expected)

    def test_the_view_leaves_out_most_of_the_ground_and_a_body_that_is_long_gone(self):
        scene = self.scene(bodies=[GROUND, BOX, {**BOX, "position": [0, -3]}])
        left, bottom, right, top = self.replay(scene)["view"]
        self.assertTrue(-2 < left < -0.5 and 0.5 < right < 2, (left, right))
        self.assertTrue(-15 < bottom < -3.5 and 1 < top < 2, (bottom, top))

    def test_round_shapes_and_joints_have_keys_that_other_replays_lack(self):
        replay = self.replay(self.scene(**AJAR), "--steps=1")
        ground, capsule, box = replay["bodies"]
        self.assertEqual(ground["links"], [[30000, 0, 0, 0], [0, 0, -30000, 10000]])
        self.assertEqual([(group["shapes"], len(group["rounded"][0]), group["rounded"][0][-1])
                          for group in (ground, capsule, box)],
                         [([], 5, 0), ([], 5, 2000), ([], 9, 1000)])
        self.assertEqual(replay["joints"], [[0, 1, 0, 40000, 0, 0, 20000, 20000]])
        self.assertGreater(replay["view"][3], 4)
        plain = self.replay("stack:1", "--steps=1")
        self.assertNotIn("joints", plain)
        self.assertEqual(list(plain["bodies"][0]), ["count", "dynamic", "shapes"])

    def test_an_engine_has_poses_only(self):
        missing = self.document("list", "solvers").get("missing_peers", [])
        if any(peer["name"] == "chipmunk" for peer in missing):
            self.skipTest("chipmunk is not built")
        words = ("stack:3", "--solver=chipmunk", "--steps=10")
        replay = self.replay(*words)
        self.assertEqual((replay["has_contacts"], replay["layers"]), (False, 0))
        self.assert_follows_the_trace(replay, *words)

    def test_a_name_stays_text_in_a_page_which_needs_no_gnuplot(self):
        scene = self.scene(ODD_NAME + "</script>.json")
        self.replay(scene, "--steps=1", path=self.folder)
        page = Page(self.read("page.html"))
        self.assertEqual(page.tags.count("script"), 2)
        self.assertEqual(page.texts.count(scene + ", si"), 2)


@needs_gnuplot
class Pictures(ProgramTest):
    def test_each_extension_gives_its_kind_of_file(self):
        for name, start, frames in (("a.png", b"\x89PNG", 1), ("a.PDF", b"%PDF", 1),
                                    ("a.gif", b"GIF89a", 4)):
            document = self.document("render", "stack:2", "--steps=3", "--out", name)
            self.assertEqual([document[key] for key in ("file", "status", "last_step", "frames")],
                             [name, "ok", 3, frames])
            self.assertTrue((self.folder / name).read_bytes().startswith(start))
        graphic_control = b"\x21\xf9\x04"
        self.assertEqual((self.folder / "a.gif").read_bytes().count(graphic_control), 4)

    def test_a_still_has_each_body_and_impulse_and_names_stay_text(self):
        scene, out = self.scene(ODD_NAME + ".json"), "|" + ODD_NAME + ".svg"
        self.assertEqual(self.call("render", scene, "--steps=30", "--out", out).stderr, "")
        self.assertEqual(self.files(), sorted([scene, out]))
        picture = ElementTree.parse(self.folder / out)
        texts = ["".join(text.itertext()).strip() for text in picture.iterfind(".//{*}text")]
        self.assertIn(scene + ", si", texts)
        self.assertIn("0.5 s, step 30", texts)
        self.assertEqual(len(picture.findall(".//{*}polygon[@fill='rgb(179, 213, 232)']")), 1)
        bars = picture.find(".//{*}g[@id='gnuplot_plot_5']//{*}path").get("d")
        self.assertEqual(bars.count("L"), 2)

    def test_a_still_shows_a_gap_only_where_a_joint_is_open(self):
        for scene, is_open in ((PINNED, False), (AJAR, True)):
            done = self.call("render", self.scene(**scene), "--steps=1", "--dt=1e-3", "--solver=si",
                             "--out=a.svg")
            self.assertEqual(done.stderr, "")
            self.assertEqual("joints open by 0." in self.read("a.svg"), is_open)
            gaps = ElementTree.parse(self.folder / "a.svg").findall(
                ".//{*}g[@id='gnuplot_plot_8']//{*}path")
            self.assertEqual(any("L" in gap.get("d") for gap in gaps), is_open)

    def test_a_still_says_when_the_scene_collapsed(self):
        words = ("column:4", "--solver=si-cold:iterations=2", "--steps=60")
        self.call("render", *words, "--out=a.svg")
        collapse = self.document("run", *words)["collapse_time"]
        self.assertIn(f"1 s, step 60; collapsed at {collapse:.3g} s", self.read("a.svg"))


class Refusals(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "old.png").write_text("older")

    def tearDown(self):
        self.assertEqual(self.read("old.png"), "older")
        self.assertEqual(self.files(".*"), [])

    def test_bad_requests_are_refused_before_any_step(self):
        for words, cause in ((["--out=a.jpg"], ".png, .svg or .pdf"),
                             (["--out=old.png", "--frames=5"], "a still"),
                             (["--out=none/a.html"], "cannot write 'none/a.html'"),
                             (["--out=a.html", "--frames=10000"], "bodies times frames")):
            self.assert_refused(["render", "pyramid:30", *ENDLESS, *words], cause)
        self.assert_refused(["render", self.scene("s.html"), "--out=s.html"], "over the scene")
        missing = self.call("render", "stack", *ENDLESS, "--out=old.png", path=self.folder, code=2)
        self.assertIn("needs gnuplot", missing.stderr)

    def test_a_picture_that_gnuplot_cut_short_replaces_nothing(self):
        fake = self.folder / "gnuplot"
        fake.write_text("#!/bin/sh\necho 'the first half of a picture' > picture\n")
        fake.chmod(0o755)
        done = self.call("render", "stack:1", "--out=old.png", path=self.folder, code=2)
        self.assertIn("no whole picture", done.stderr)

    @needs_gnuplot
    def test_an_interruption_replaces_nothing(self):
        with subprocess.Popen([PROGRAM, "render", "pyramid:10", *ENDLESS, "--out=old.png"],
                              cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not self.files(".*.part"):
                time.sleep(0.01)
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
