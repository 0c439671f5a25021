"""The page's sentences and tables, as a reader meets them."""

import json
import re
import shlex

from browser import PHONE, BrowserTest, Keys
from made_up import HOSTILE, seeds, solve, step, store
from program import BOX, GROUND, TOPPLING
from studies import RIVALS

ROWS = """return [...arguments[0].querySelectorAll("tbody tr")].map(row => Object.fromEntries(
    [...row.cells].map(cell => [
        row.closest("table").rows[0].cells[cell.cellIndex].textContent,
        (cell.querySelector("code") ?? [...cell.childNodes].find(node => node instanceof Text))
            ?.textContent ?? ""])))"""
IN_SIGHT = """const box = arguments[0].getBoundingClientRect();
    return arguments[0].contains(document.elementFromPoint(box.left + 4, box.top + 4)) &&
        box.right <= innerWidth"""
CLIPBOARD = "navigator.clipboard.readText().then(arguments[0])"


class PageTest(BrowserTest):
    def open(self, page="out/index.html", **options):
        self.open_alone(page, **options)
        self.wait_for(lambda: not self.find("[data-more]"))

    def open_records(self, records, width=1280, **study):
        store(self.folder / "out", records, **study)
        printed = self.call("report", "out", path="").stdout
        self.open(width=width)
        return printed

    def open_study(self, *words, path="", **keys):
        (self.folder / "study").mkdir(exist_ok=True)
        (self.folder / "study/s.yaml").write_text(json.dumps({"format": 1, "name": "s", **keys}))
        self.call("suite", "study/s.yaml", "--out", "out", *words, path=path)
        self.open()

    def table(self, selector):
        return self.browser.execute_script(ROWS, self.find(f"{selector} table")[0])

    def run_command(self, command):
        program, *words = shlex.split(command)
        self.assertEqual(program, "contactlab")
        return self.document(*words)


class SingleRuns(PageTest):
    def test_each_command_gives_the_hash_of_its_record(self):
        self.scene("study/it's $here.json", **TOPPLING)
        self.scene("outside.json", bodies=[GROUND, {**BOX, "position": [0, 0.7]}])
        self.open_study(RIVALS, scenes=["it's $here.json:shift=3", "../outside.json", "stack:3"],
                        solvers=["soft:hertz=45.5", "still"], dt=[1 / 60, 0.0123456789],
                        narrowphases=["gjk-epa"], precision=["f64"], seeds=[3], repeats=1,
                        steps=90)
        (self.folder / "outside.json").unlink()
        records, rows = self.rows("out/runs.csv"), self.table("#runs")
        self.assertIn("collapsed", [row["status"] for row in rows])
        for record, row in zip(records, rows, strict=True):
            self.assertEqual([row[key] for key in ("seed", "status", "setting", "state_hash")],
                             [record[key] for key in ("seed", "status", "solver", "state_hash")])
            if record["collapse_time"]:
                self.assertAlmostEqual(float(row["collapse (s)"]), float(record["collapse_time"]),
                                       delta=0.01)
            self.assertEqual(self.run_command(row["command"])["state_hash"], record["state_hash"])

    def test_the_button_copies_the_command_of_a_filtered_row(self):
        self.open_study(scenes=["stack:2"], solvers=["si", "soft"], seeds=list(range(2, 22)),
                        repeats=1, steps=3)
        self.assertEqual(len(self.table("#runs")), 40)
        wanted = self.rows("out/runs.csv")[-1]
        self.find("#runs input")[0].send_keys(f"soft {wanted['state_hash']}")
        self.browser.execute_cdp_cmd("Browser.grantPermissions", {
            "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        button, = self.find("#runs td button")
        button.click()
        self.wait_for(lambda: button.text == "Copied")
        command = self.browser.execute_async_script(CLIPBOARD)
        self.assertIn("--dt 1/60", command)
        self.assertEqual(self.run_command(command)["state_hash"], wanted["state_hash"])

    def test_a_solves_command_gives_its_iterations_and_its_residual(self):
        self.open_study(converge={"problems": ["stack:3"], "solvers": ["pgs"], "at": [7],
                                  "max_iterations": 20}, repeats=1)
        row, = self.table("#convergence")
        again, = self.run_command(row["command"])["solvers"]
        record, = self.rows("out/solves.csv")
        self.assertEqual((again["iterations"], again["residual"]), (20, float(record["residual"])))


class Files(PageTest):
    def assert_carries_each_file_that_it_names(self):
        text = self.browser.execute_script("return document.body.innerText")
        named = set(re.findall(r"[\w/.-]+\.(?:svg|png|pdf|gp|dat|csv|json|html)\b", text))
        links = self.find("a")
        self.assertLessEqual(named, {link.get_attribute("download") for link in links})
        for link in links:
            address = link.get_attribute("href")
            if "#" in address:
                self.assertTrue(self.find("#" + address.split("#")[1]), address)
            else:
                self.assertTrue(self.browser.execute_async_script(
                    "fetch(arguments[0]).then(r => r.blob()).then(b => arguments[1](b.size))",
                    address))

    def test_a_studys_page_carries_each_file_that_it_names(self):
        self.open_study(scenes=["stack:2"], solvers=["si", "soft"], steps=5, repeats=1, path=None,
                        converge={"problems": ["stack:2"], "solvers": ["si"], "at": [2]})
        self.assertTrue(self.find("a[download]"))
        self.assert_carries_each_file_that_it_names()

    def test_so_does_the_page_of_each_other_command(self):
        for words in (["run", "--steps=5"], ["compare", "--steps=5"], ["converge", "--at=2"],
                      ["tune", "--steps=5", "--trials=2", "--target=1"], ["profile", "--steps=5"]):
            with self.subTest(words[0]):
                self.call(*words, "stack:2", "--out=out")
                self.open(f"out/{words[0]}.html")
                self.assertTrue(self.find("table td"))
                self.assert_carries_each_file_that_it_names()


class Words(PageTest):
    def test_times_and_percentages_agree_and_a_time_over_the_budget_is_flagged(self):
        self.open_records([step(label, 1, budget="0.2 ms", step_ms=time, step_ms_ratio=calibrated,
                                fit={"share": 1})
                           for label, time, calibrated in [("a", 0.19, 10), ("b", 0.19, 12),
                                                           ("c", 0.76, 10), ("d", 0.7, 10)]])
        self.assertIn("The budget is 0.200 ms a step.", self.texts("#ranking p"))
        for row in self.table("#ranking"):
            self.assertEqual(float(row["of budget (%)"]), round(float(row["step (ms)"]) / 0.002))
            self.assertEqual("over budget" in row["remarks"], row["solver"] in "cd")

    def test_a_sentence_says_who_won_and_who_ties(self):
        for drifts, words in [([4, 5, 6], "a wins: peak drift 2.00 m. Next is b, with 2.5 times"),
                              ([2.5, 4, 5], "a and b tie for first")]:
            printed = self.open_records(seeds("b", drifts) + seeds("a", [1, 2, 3]) +
                                        seeds("c", [0, 0, 0], status="collapsed"))
            for text in (printed, *self.texts("#findings"), *self.texts("#ranking .verdict")):
                self.assertIn(words, text)
                self.assertIn("c has no place", text)

    def test_the_page_says_what_a_solver_is_and_what_a_figure_means(self):
        self.open_records([step("mine", 1, solver="soft:substeps=3")])
        listed = self.document("list")
        meanings = {entry["name"]: entry["summary"]
                    for entry in listed["solvers"] + listed["figures"]}
        self.assertEqual(self.table("#terms"), [{"solver": "mine", "what it is": meanings["soft"]}])
        self.assertIn(meanings["drift_peak"], self.texts("#terms td"))
        self.assertIn(meanings["drift_peak"],
                      [cell.get_attribute("title") for cell in self.find("#ranking th")])

    def test_a_study_of_sizes_opens_with_its_times(self):
        self.open_records([step(label, 1, scene=f"tower:{size}", scene_parameters={"size": size},
                                bodies=size, step_ms=size * cost, steps=15, budget=None)
                           for size in (10, 1000) for label, cost in [("a", 3), ("b", 1)]])
        self.assertEqual(self.texts("h2")[0], "Scaling")
        finding, = self.texts("#findings li")
        self.assertRegex(finding, "1000 bodies.* b is the quickest, at 1000 ms. Next is a, .* 3.0")
        self.assertIn("their errors say little", self.texts("#ranking")[0])

    def test_solves_that_did_not_converge_are_not_called_ok(self):
        stalled = [solve(label, converged=False) for label in "bc"]
        printed = self.open_records([solve("a"), *stalled])
        self.assertIn("1 converged, 2 did not converge", printed)
        self.assertNotRegex(printed, r"\bok\b")
        self.assertIn("1 of 3 solvers reached the tolerance", self.texts("#findings")[0])

    def test_a_busy_machine_is_a_warning(self):
        printed = self.open_records([solve("a", busy=True), solve("b", busy=False)])
        for text in (printed, self.texts("header")[0]):
            self.assertIn("The machine was busy during 1 of 2 solves", text)


class Tables(PageTest):
    def test_a_reader_sorts_a_table_whose_texts_stay_texts(self):
        records = [step(label, drift) for label, drift in zip(HOSTILE, [10, 9, 2e-5])]
        self.open_records(records + [step("fallen", 0, status="collapsed")], name=HOSTILE[1])
        self.assertEqual(self.texts("h1"), [HOSTILE[1]])
        heading = self.find("#ranking th button")[2]
        heading.click()
        self.assertEqual(self.texts("#ranking td:nth-child(3)"), ["2.00e-5", "9.00", "10.0", "-"])
        heading.send_keys(Keys.ENTER)
        self.assertEqual(self.texts("#ranking td:nth-child(2)"), HOSTILE + ["fallen"])

    def test_packed_rows_stay_text_and_are_sorted_with_the_rest(self):
        self.open_records(seeds(HOSTILE[1], range(600)))
        self.assertEqual(self.texts("#runs .filter"), ["600 of 600 rows; the first 500 are shown"])
        heading, = [button for button in self.find("#runs th button") if button.text == "seed"]
        heading.click()
        heading.click()
        self.assertEqual([self.table("#runs")[0][key] for key in ("seed", "solver")],
                         ["601", HOSTILE[1]])

    def test_names_and_headings_stay_in_sight_when_a_table_is_scrolled(self):
        for width in (1280, PHONE):
            self.open_records(seeds("a solver with a long name", range(80)), width=width)
            self.assertLessEqual(self.find("html")[0].get_property("scrollWidth"), width)
            box, = self.find("#runs .table")
            self.browser.execute_script(
                "arguments[0].scrollIntoView(); arguments[0].scrollTo(9999, 9999)", box)
            self.assertTrue(box.get_property("scrollLeft") and box.get_property("scrollTop"))
            for cell in self.find("th.name, tr:last-child .name", box):
                self.wait_for(lambda: self.browser.execute_script(IN_SIGHT, cell))

    def test_in_print_no_table_is_cut_off(self):
        figures = {entry["name"]: 1.23e-5 for entry in self.document("list")["figures"]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setEmulatedMedia", {"media": ""})
        # In pixels, what A4 has inside its margins, upright and on its side.
        for width, tables in [(718, "#ranking table"), (1046, "table")]:
            self.open_records(seeds("a", range(80), **{**figures, "escaped": 0}), width=width)
            for table in self.find(tables):
                self.assertLessEqual(table.rect["x"] + table.rect["width"], width)
        box, = self.find("#runs .table")
        self.assertEqual(box.get_property("scrollHeight"), box.get_property("clientHeight"))
