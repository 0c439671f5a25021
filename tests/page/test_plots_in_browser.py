"""Questions the plots of a page as a reader does. Points are found by gnuplot's own marks."""

import csv
import itertools
import pathlib
import subprocess
from xml.etree import ElementTree

from browser import PHONE, BrowserTest, Keys
from made_up import HOSTILE, seeds, step, store
from program import PROGRAM, needs_gnuplot

SAMPLER = pathlib.Path(PROGRAM).parent / "tests" / "page" / "plot_sampler"
SETTING = "si:" + ",".join(f"parameter{number}=0.123456" for number in range(12)) + HOSTILE[1]
# The colour, shape and centre of each mark above the key, in the window's pixels.
MARKS = """const key = arguments[0].querySelector(".plot-entry")?.getBoundingClientRect().top;
    return [...arguments[0].querySelectorAll("g > use[href*=gpPt]")].map(mark => {
        const {e: x, f: y} = mark.getScreenCTM();
        return {x, y, color: mark.getAttribute("color"), shape: mark.getAttribute("href"),
                size: mark.getBoundingClientRect().width,
                faded: getComputedStyle(mark.closest("g[id]")).opacity < 0.5};
    }).filter(mark => mark.size > 0 && !(mark.y > key))"""


@needs_gnuplot
class PlotTest(BrowserTest):
    def figure(self, name):
        figure, = self.find(f"figure.plot:has(a[download^='{name}'])")
        self.browser.execute_script("arguments[0].scrollIntoView()", figure)
        return figure

    def marks(self, figure):
        return self.browser.execute_script(MARKS, figure)

    def told(self, figure):
        return self.texts(".plot-tip", figure)[0].splitlines()

    def hover(self, figure, mark):
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent",
                                     {"type": "mouseMoved", "x": mark["x"], "y": mark["y"]})
        return self.told(figure)

    def tap(self, figure, mark):
        before = self.told(figure)
        for kind, points in [("touchStart", [{"x": mark["x"], "y": mark["y"]}]), ("touchEnd", [])]:
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent",
                                         {"type": kind, "touchPoints": points})
        self.wait_for(lambda: self.told(figure) != before)
        return self.told(figure)

    def saved(self, figure, extension):
        link, = self.find(f"a[download$='.{extension}']", figure)
        return self.download(link).decode()


class Reports(PlotTest):
    def open_report(self, records, series=None, path=None):
        store(self.folder / "out", records)
        if series:
            (self.folder / "out" / "series.csv").write_text(series)
        self.call("report", "out", path=path)
        self.open_alone("out/index.html")

    def open_long_lines(self, **options):
        rows = "".join(f"{k / 100},{k / 1000},{1 + k % 7}\n" for k in range(1, 1002))
        self.open_report([step(label, 1, series="series.csv") for label in "abcdef"],
                         "time,drift_max,jitter_linear\n" + rows, **options)

    def test_hovering_gives_the_records_values(self):
        self.open_report(seeds("a", [0.01, 0.02, 0.04], step_ms=0.25) +
                         seeds("b", [3e-5] * 3, step_ms=0.75))
        figure = self.figure("front")
        a, b = (self.hover(figure, mark) for mark in self.marks(figure))
        self.assertEqual([a[0], b[0]], ["a", "b"])
        for lines, values in [(a, ["0.25 ms", "0.02 m", "0.01 m to 0.04 m"]),
                              (b, ["0.75 ms", "3e-5 m"])]:
            self.assertEqual([line.split(": ")[1] for line in lines[1:1 + len(values)]], values)
        self.assertEqual(self.hover(figure, {"x": 1, "y": 1}), [])

    def test_the_marks_of_like_lines_lie_apart_and_can_be_read(self):
        self.open_long_lines()
        figure = self.figure("drift")
        marks = self.marks(figure)
        self.assertGreaterEqual(len(marks), 3 * 6)
        for one, other in itertools.combinations(marks, 2):
            self.assertGreater(abs(one["x"] - other["x"]), one["size"] / 2)
        for mark in marks[::5]:
            time, drift = (float(line.split()[-2]) for line in self.hover(figure, mark)[1:3])
            self.assertAlmostEqual(drift, time / 10)

    def test_the_downloads_state_units_and_thinning_and_draw_the_plot_again(self):
        self.open_long_lines()
        figure, again = self.figure("drift"), self.empty_folder()
        files = {link.get_attribute("download"): self.download(link)
                 for link in self.find("a", figure)}
        named = {pathlib.Path(name).suffix: name for name in files}
        self.assertEqual(set(named), {".svg", ".gp", ".dat", ".csv"})
        for name in (named[".gp"], named[".dat"]):
            (again / name).write_bytes(files[name])
        subprocess.run(["gnuplot", "-d", named[".gp"]], cwd=again, check=True)
        self.assertEqual((again / named[".svg"]).read_bytes(), files[named[".svg"]])
        label, columns, *rows = files[named[".dat"]].decode().split("\n\n\n")[0].splitlines()
        self.assertEqual(label, "# a")
        self.assertRegex(columns, rf"time \(s\)\t.* \(m\)\t# thinned to {len(rows)} of 100[01] ")
        self.assertRegex(figure.text, rf"thinned to {6 * len(rows)} of 600[06] points")
        self.assertEqual(len(files[named[".csv"]].splitlines()), 1 + 6 * len(rows))
        self.assertNotIn("thinned", self.figure("front").text)

    def test_without_gnuplot_a_figure_offers_only_what_there_is(self):
        self.open_long_lines(path="")
        figure = self.figure("drift")
        self.assertIn("Not drawn", figure.text)
        self.assertEqual(self.texts("a", figure), ["gnuplot script", "data", "CSV"])
        self.assertIn("plot ", self.saved(figure, "gp"))

    def test_a_users_text_stays_text(self):
        self.open_report([step(label, 10 ** -k) for k, label in enumerate(HOSTILE)])
        figure = self.figure("front")
        self.assertCountEqual([self.hover(figure, mark)[0] for mark in self.marks(figure)], HOSTILE)
        self.assertLessEqual(set(HOSTILE), set(self.texts("svg text", figure)))
        self.assertEqual(self.find("script", figure), [])
        rows = csv.DictReader(self.saved(figure, "csv").splitlines())
        self.assertCountEqual([row["series"] for row in rows],
                              ["'" + HOSTILE[0], HOSTILE[1], "'" + HOSTILE[2]])


class Samples(PlotTest):
    def open_samples(self, width=1280):
        done = subprocess.run([SAMPLER, SETTING], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(done.stderr, b"")
        (self.folder / "page.html").write_bytes(done.stdout)
        self.open_alone("page.html", width)
        return self.figure("estimates")

    def test_twenty_families_differ_in_colour_and_no_name_covers_another(self):
        figure = self.open_samples()
        marks = self.marks(figure)
        colours = {tuple(map(int, mark["color"][4:-1].split(","))) for mark in marks}
        self.assertEqual(len(colours), 20)
        for one, other in itertools.combinations(colours, 2):
            self.assertGreater(max(abs(a - b) for a, b in zip(one, other)), 45, (one, other))
        self.assertGreater(len({mark["shape"] for mark in marks}), 12)
        names = self.find("g[font-weight=bold] text", figure)
        self.assertEqual([name.text for name in names], [f"family{k}" for k in range(20)])
        for a, b in itertools.combinations([name.rect for name in names], 2):
            self.assertTrue(any(abs(2 * (a[at] - b[at]) + a[size] - b[size]) > a[size] + b[size] - 4
                                for at, size in [("x", "width"), ("y", "height")]), (a, b))
        ids = self.browser.execute_script(
            "return [...document.querySelectorAll('[id]')].map(part => part.id)")
        self.assertEqual(len(ids), len(set(ids)))

    def test_the_key_isolates_a_curve_and_restores_all(self):
        figure = self.open_samples()
        entry, = self.find("[role=button][aria-label=family1]", figure)
        ours = self.marks(figure)[2:4]
        for press in (entry.click, lambda: entry.send_keys(Keys.ENTER)):
            press()
            self.figure("estimates")
            self.assertEqual([mark for mark in self.marks(figure) if not mark["faded"]], ours)
            self.assertEqual(self.texts("g[font-weight=bold]:not(.faded)", figure), ["family1"])
            self.assertEqual(self.hover(figure, ours[0])[0], "family1")
            press()
            self.assertEqual(self.find(".faded", figure), [])
        entry.send_keys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
        self.assertEqual(self.told(figure), ["family1", "time: 8 ms", "error: 0.0021 m"])

    def test_on_a_phone_taps_reach_each_of_the_points_that_overlap(self):
        figure = self.open_samples(PHONE)
        mark = self.marks(figure)[0]
        for family in (0, 1, 2, 0):
            self.assertEqual(self.tap(figure, mark)[:5], [
                f"family{family}", "time: 0.5 ms", "error: 1 m", "interval: 0.5 m to no bound",
                SETTING])

    def test_on_a_phone_a_plot_is_whole_until_it_is_enlarged(self):
        figure = self.open_samples(PHONE)
        self.assertLessEqual(self.find("svg", figure)[0].rect["width"], PHONE)
        self.find(".plot-enlarge", figure)[0].click()
        self.assertGreaterEqual(self.find("svg", figure)[0].rect["width"], 560)
        self.assertLessEqual(
            self.browser.execute_script("return document.documentElement.scrollWidth"), PHONE)

    def test_the_data_have_each_points_setting(self):
        figure = self.open_samples()
        self.assertIn(f"\n0.5 1 0.5 1e+30 # {SETTING}\n8 0.002 0.002 0.002\n",
                      self.saved(figure, "dat"))
        self.assertEqual(next(csv.DictReader(self.saved(figure, "csv").splitlines())), {
            "series": "family0", "time (ms)": "0.5", "error (m)": "1", "low error (m)": "0.5",
            "high error (m)": "", "setting": SETTING})

    def test_boxes_and_stairs_tell_their_values_too(self):
        self.open_samples()
        figure = self.figure("boxes")
        self.assertEqual(self.hover(figure, self.marks(figure)[1]), [
            "fast", "min time: 0 s", "p25 time: 50 s", "p50 time: 100 s", "p75 time: 150 s",
            "p99 time: 198 s", "max time: 200 s"])
        figure = self.figure("stairs")
        corner = self.browser.execute_script(
            "const box = arguments[0].getBoundingClientRect(); return {x: box.right, y: box.top}",
            self.find("[id$=gnuplot_plot_3]", figure)[0])
        self.assertEqual(self.hover(figure, corner)[:3], ["fast", "time: 100 s", "speed: 200 m/s"])

    def test_a_still_is_the_picture_for_readers_without_scripts(self):
        self.open_samples()
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setScriptExecutionDisabled",
                        {"value": False})
        self.browser.refresh()
        still, = self.find("img")
        drawn = ElementTree.parse(self.folder / "estimates.svg").getroot()
        _, _, width, height = map(float, drawn.get("viewBox").split())
        self.assertAlmostEqual(still.rect["height"] / still.rect["width"], height / width, 2)
