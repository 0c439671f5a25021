"""The replay of a study's page, and of `render`, as a reader uses it."""

import json
import re

from browser import PHONE, BrowserTest, Keys
from made_up import HOSTILE, step, store
from program import AJAR, PINNED, ROOT

WEAK, STRONG = "si-cold:iterations=2", "soft:substeps=200,hertz=1000"
STUDY = {"scenes": ["stack:1", "column:4", "bounce"], "seeds": [2], "repeats": 1, "steps": 90,
         "solvers": [WEAK, STRONG]}
PANELS = ".player-panel:not([hidden])"
# The sum of the drawn pixels' opacities, each times its place in the picture.
INK = """const {width, height} = arguments[0];
    return arguments[0].getContext("2d").getImageData(0, 0, width, height).data.reduce(
        (sum, value, at) => sum + (at % 4 === 3) * value * at, 0)"""

MAGENTA = """const {width, height} = arguments[0];
    const {data} = arguments[0].getContext("2d").getImageData(0, 0, width, height);
    return data.some((red, at) =>
        at % 4 === 0 && red > 200 && data[at + 1] < 9 && data[at + 2] > 180)"""


class Player(BrowserTest):
    def open_player(self, path="out/index.html", **options):
        self.open_alone(path, **options)
        self.wait_for(lambda: self.find(".player[aria-busy=false]"))

    def run_study(self, **changes):
        """Returns the records, by scene and label."""
        (self.folder / "study.json").write_text(json.dumps({**STUDY, **changes}))
        self.call("suite", "study.json", "--out", "out", path="")
        records = [json.loads(file.read_text()) for file in self.folder.glob("out/runs/*.json")]
        return {(record["scene"], record["label"]): record for record in records}

    def report_on(self, records, scene="bounce"):
        """Made-up records, which all have one real replay."""
        self.run_study(scenes=[scene], solvers=["si"])
        store(self.folder / "made", [{**record, "replay": "replay.json"} for record in records])
        next(self.folder.glob("out/replays/*.json")).rename(self.folder / "made/replay.json")
        self.call("report", "made", path="")
        self.open_player("made/index.html")

    def click(self, selector, index=0):
        element = self.find(selector)[index]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def choose(self, index):
        self.click(".player option", index)
        self.wait_for(lambda: self.find(".player[aria-busy=false]"))

    def press(self, key):
        self.find(".player input[type=range]")[0].send_keys(key)

    def step_shown(self):
        return int(self.texts(".player-time")[0].split()[-1])

    def picture(self):
        return self.browser.execute_script("return arguments[0].toDataURL()",
                                           self.find(PANELS + " canvas")[0])

    def titles(self):
        return self.texts(PANELS + " .player-title")

    def test_a_collapse_is_marked_and_can_be_jumped_to(self):
        collapse = self.run_study()["column:4", WEAK]["collapse_time"]
        self.open_player()
        self.assertRegex(self.texts(".player option:checked")[0], r"column:4.*1 of 2 collapsed")
        self.assertEqual(self.step_shown(), 90)
        for way in (".player-marks button", PANELS + " button"):
            self.press(Keys.HOME)
            self.assertEqual(self.texts(PANELS + " button"), [f"collapses at {collapse:.3g} s", ""])
            self.click(way)
            self.assertEqual(self.step_shown(), round(collapse * 60))
            self.assertEqual(self.texts(PANELS + " button"), [f"collapsed at {collapse:.3g} s", ""])
            self.assertEqual(self.texts(".player-collapsed .player-title"), [WEAK])
            self.press(Keys.LEFT)
            self.assertEqual(self.find(".player-collapsed"), [])
        mark, = (each.rect for each in self.find(".player-marks button"))
        slider = self.find(".player input[type=range]")[0].rect
        self.assertAlmostEqual((mark["x"] + mark["width"] / 2 - slider["x"]) / slider["width"],
                               collapse / 1.5, delta=0.02)

    def test_scenes_are_chosen_and_ticks_last_from_one_to_the_next(self):
        self.run_study()
        self.open_player()
        for option, scene in zip(self.texts(".player option"), STUDY["scenes"], strict=True):
            self.assertTrue(option.startswith(scene), option)
        self.assertEqual(self.titles(), [WEAK, STRONG])
        self.click(".player-solvers input")
        self.assertEqual((self.titles(), self.find(".player-marks button")), ([STRONG], []))
        pictures = {self.picture()}
        for index in (0, 2):
            self.choose(index)
            self.assertEqual((self.titles(), self.step_shown()), ([STRONG], 0))
            pictures.add(self.picture())
        self.press(Keys.END)
        self.assertEqual(len(pictures | {self.picture()}), 4)
        self.click(".player-solvers input", 1)
        self.click(".player-in")
        self.assertEqual(self.titles(), [])
        self.click(".player-solvers input")
        self.assertEqual(self.titles(), [WEAK])

    def test_the_quick_study_opens_on_a_collapse_beside_a_solver_that_stands(self):
        quick = (ROOT / "experiments/quick.yaml").read_text().split("converge:")[0]
        one_seed = re.sub(r"(seeds: .\d+).*", r"\1]\nrepeats: 1", quick)
        (self.folder / "one.yaml").write_text(one_seed)
        self.call("suite", "one.yaml", "--out", "out", path="")
        self.open_player()
        self.assertEqual(len(self.find(".player option")), 4)
        self.assertIn(len(self.find(".player-collapsed")), range(1, len(self.titles())))

    def test_it_opens_where_most_differ_and_names_stay_text(self):
        fates = {"all fall": [0.5, 0.6, 0.7], "none falls": [None] * 3, HOSTILE[1]: [None, 1, None]}
        self.report_on([step(label, 1, scene=scene, collapse_time=time,
                             status="collapsed" if time else "ok")
                        for scene, times in fates.items() for label, time in zip(HOSTILE, times)])
        self.assertIn(HOSTILE[1], self.texts(".player option:checked")[0])
        self.assertCountEqual(self.titles(), HOSTILE)
        self.assertCountEqual(self.texts(".player-solvers label"), HOSTILE)

    def test_another_mishap_is_named(self):
        self.report_on([step("a", 1), step("b", 1, status="escaped", escaped=1)])
        self.assertEqual(self.texts(PANELS + " .player-note"), ["", "status: escaped"])

    def test_what_does_not_fit_is_left_out_and_named(self):
        self.report_on([step(f"solver {number}", 1, scene=f"heap {scene}")
                        for scene in range(3) for number in range(10)], scene="pile:200")
        page = self.read("made/index.html")
        self.assertLess(sum(map(len, re.findall('<figure class="player-panel".*', page))), 280_000)
        self.assertEqual(len(self.titles()), 10)
        notes = self.texts(".player-left-out")
        self.assertRegex(notes[-1], "^heap 2.* leaves out ")
        self.assertEqual(len(self.find(".player option")),
                         3 - sum("10 of the 10 replays" in note for note in notes))

    def test_an_abridged_replay_looks_like_the_whole_one(self):
        inks = []
        for count in (1, 20):
            self.report_on([step("a", 1, scene=f"heap {scene:02}") for scene in range(count)],
                           scene="pile:200")
            self.choose(count - 1)
            self.click(".player-controls :checked")
            self.press(Keys.END)
            inks.append(self.browser.execute_script(INK, self.find(PANELS + " canvas")[0]))
            (self.folder / "out").rename(self.empty_folder() / "out")
        self.assertRegex(self.texts(".player-left-out")[-1], "^heap 19.* the impulses")
        self.assertAlmostEqual(inks[1] / inks[0], 1, delta=0.01)

    def test_a_gap_is_drawn_only_where_a_joint_is_open(self):
        for scene, is_open in ((PINNED, False), (AJAR, True)):
            self.call("render", self.scene(**scene), "--steps=1", f"--out={is_open}.html")
            self.open_player(f"{is_open}.html")
            self.assertEqual(self.browser.execute_script(MAGENTA, self.find(PANELS + " canvas")[0]),
                             is_open)

    def test_it_fits_a_phone(self):
        self.run_study()
        self.open_player(width=PHONE)
        for element in self.find(f".player select, .player label, .player button, {PANELS}"):
            if element.is_displayed():
                self.assertLessEqual(element.rect["x"] + element.rect["width"], PHONE)
        first, second = (panel.rect for panel in self.find(PANELS))
        self.assertEqual(first["y"], second["y"])
        self.click(".player-marks button")
        self.assertLess(self.step_shown(), 90)

    def test_render_marks_a_collapse_and_plays_from_the_start(self):
        words = ("column:4", "--solver", WEAK, "--steps=30")
        collapse = self.document("run", *words)["collapse_time"]
        self.call("render", *words, "--out=a.html")
        self.open_player("a.html")
        self.assertFalse(self.find(".player select")[0].is_displayed())
        self.assertEqual(self.texts(PANELS + " button"), [f"collapsed at {collapse:.3g} s"])
        self.browser.execute_script("""
            document.querySelector(".player-play").click();
            window.first = document.querySelector(".player-time").textContent""")
        self.assertEqual(self.browser.execute_script("return first"), "0 s, step 0")
        self.wait_for(lambda: self.texts(".player-play") == ["Play"])
        self.assertEqual(self.step_shown(), 30)
