import itertools
import os
import re
from html.parser import HTMLParser
from urllib.request import urlopen
from xml.etree import ElementTree

from made_up import HOSTILE, MACHINE, seeds, solve, step, store
from program import ProgramTest, needs_gnuplot


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, tag, attribute):
        return [attributes.get(attribute) for name, attributes in self.tags if name == tag]


class ReportTest(ProgramTest):
    def summary(self, records, path="", **study):
        store(self.folder / "out", records, **study)
        return self.document("report", "out", path=path)["summary"]

    def entries(self, records, **study):
        ranking, = self.summary(records, **study)["rankings"]
        return {entry["label"]: entry for entry in ranking["entries"]}

    def places(self, records, **study):
        return [(label, entry["place"]) for label, entry in self.entries(records, **study).items()]

    def data(self, plot):
        return re.sub(" ?#.*", "", self.read(f"out/plots/{plot}.dat"))

    def page(self):
        return Page(self.read("out/index.html"))


class Rankings(ReportTest):
    def test_the_median_orders_and_overlapping_intervals_tie(self):
        records = seeds("c", [7, 8, 9]) + seeds("b", [2.5, 3, 4]) + seeds("a", [1, 2, 3])
        records += seeds("d", [3.5, 5, 6])
        self.assertEqual([(label, entry["place"], entry["place_low"], entry["place_high"])
                          for label, entry in self.entries(records).items()],
                         [("a", 1, 1, 2), ("b", 2, 1, 3), ("d", 3, 2, 3), ("c", 4, 4, 4)])
        self.assertIn("only 75% confidence", self.read("out/index.html"))

    def test_a_run_that_did_not_stand_never_wins_by_its_small_figure(self):
        records = [step("sound", 0.5), step("leaky", 0, escaped=1)]
        records += [step(status, 0, status=status, failure=f"cause of {status}")
                    for status in ("collapsed", "diverged", "crashed", "timeout")]
        self.assertEqual([pair for pair in self.places(records) if pair[1]], [("sound", 1)])
        self.assertIn("cause of crashed", self.page().texts)

    def test_a_fallen_seed_counts_as_the_worst(self):
        entry = self.entries(seeds("a", [1, 2]) + [step("a", 0, 4, status="collapsed")])["a"]
        self.assertEqual([entry[key] for key in ("error", "error_low", "error_high", "stood")],
                         [2, 1, None, 2])

    def test_a_solver_that_loses_a_body_in_any_seed_wins_nothing(self):
        leaky = seeds("leaky", [1, 1, 1]) + [step("leaky", 1, 1, status="escaped", escaped=1)]
        entries = self.entries(leaky + seeds("sound", [2, 3]))
        self.assertEqual([(entry["place"], entry["disqualified"]) for entry in entries.values()],
                         [(1, None), (None, "lost bodies")])

    def test_the_peak_decides_and_records_without_one_rank_by_their_last_step(self):
        records = [step("sags first", 0.1, drift_peak=9), step("steady", 1)]
        self.assertEqual(self.places(records), [("steady", 1), ("sags first", 2)])
        for record in records:
            del record["drift_peak"]
        self.assertEqual(self.places(records), [("sags first", 1), ("steady", 2)])

    def test_the_undisturbed_seed_counts_only_if_it_is_alone(self):
        entries = self.entries([step("a", 0.001, 1), *seeds("a", [5, 6]), step("b", 1, 1)])
        self.assertEqual([(entry["error_low"], entry["samples"]) for entry in entries.values()],
                         [(1, 1), (5, 2)])

    def test_a_tie_allows_for_the_neighbouring_values_of_the_work(self):
        neighbours = [{"status": "ok", "drift_peak": drift} for drift in (2.5, 0.9)]
        entries = self.entries([step("a", 1, neighbours=neighbours), step("b", 2), step("c", 3)])
        self.assertEqual([(entry["place_low"], entry["place_high"]) for entry in entries.values()],
                         [(1, 2), (1, 2), (3, 3)])

    def test_a_tie_of_tuned_solvers_allows_for_a_luckier_search(self):
        entries = self.entries([step(label, drift, fit={"tuned_for": 1})
                                for label, drift in [("a", 1), ("b", 1.9), ("c", 4)]])
        self.assertEqual([(entry["place_low"], entry["place_high"]) for entry in entries.values()],
                         [(1, 2), (1, 2), (3, 3)])

    def test_the_plots_over_time_show_the_median_seed(self):
        self.summary([step("a", drift, seed, series="series.csv" if drift == 2 else "flat.csv")
                      for seed, drift in enumerate([1, 3, 2], 2)])
        self.assertIn("\n0.3 0.02\n", self.read("out/plots/drift-tower.dat"))

    def test_repeats_and_seeds_that_end_alike_are_samples_of_time_only(self):
        records = [step("a", 1, seed, repeat=repeat, state_hash="same", step_ms=seed + repeat / 10)
                   for seed in (0, 2) for repeat in (1, 2)] + [step("a", 3, 3, step_ms=3)]
        entry = self.entries(records)["a"]
        self.assertEqual([entry[key] for key in ("runs", "seeds", "samples", "error", "step_ms")],
                         [5, 3, 2, 2, 2.1])

    def test_an_entry_well_over_its_budget_has_no_place(self):
        entries = self.entries([step("slow", 1, step_ms=2), step("late", 2, step_ms=1.2),
                                step("fair", 3), step("idle", 4, step_ms=0.3)])
        self.assertEqual([(entry["place"], entry["timing"]) for entry in entries.values()],
                         [(1, "over"), (2, "within"), (3, "under"), (None, "well over")])

    def test_a_machine_that_has_slowed_since_the_fits_costs_nobody_a_place(self):
        def fitted(label, step_ms, share):
            return step(label, 1, step_ms=step_ms, fit={"share": share, "outcome": "within"})
        entries = self.entries([fitted("a", 2, 1), fitted("b", 1.8, 0.9), fitted("c", 3, 1)])
        self.assertEqual([(label, entry["budget_share"], entry["timing"], entry["place"])
                          for label, entry in entries.items()],
                         [("b", 1.8, "over", 1), ("a", 2, "over", 1), ("c", 3, "well over", None)])

    def test_time_that_other_programs_took_is_shown_but_costs_nobody_a_place(self):
        entries = self.entries([step(label, 1, step_ms=time, step_ms_ratio=5, fit={"share": 1})
                                for label, time in [("a", 1), ("b", 1), ("c", 3)]])
        self.assertEqual([entries["c"][key] for key in ("budget_share", "timing", "place")],
                         [3, "over", 1])

    def test_a_budget_that_is_a_solvers_time_follows_the_machine(self):
        ranking, = self.summary([step(label, 1, budget="time of a", step_ms=3, fit={"share": 1})
                                 for label in "ab"])["rankings"]
        self.assertEqual([ranking["budget_ms"], ranking["entries"][0]["budget_share"]], [3, 1])

    def test_a_scene_with_a_formula_is_ranked_by_the_distance_from_it(self):
        records = [step(label, 1, stands=False, answer={"error": error})
                   for label, error in [("low", -0.3), ("high", 0.2)]]
        self.assertEqual(self.places(records), [("high", 1), ("low", 2)])

    def test_a_fixed_solver_meets_the_fitted_ones_and_rounding_decides_no_place(self):
        fixed = step("fixed", 0.008001, budget=None, budget_ms=None)
        self.assertEqual(self.places([step("a", 0.008), step("b", 0.009), fixed]),
                         [("a", 1), ("fixed", 1), ("b", 3)])

    def test_the_figure_suits_the_scene_unless_the_study_names_one(self):
        records = [step("a", 1), step("a", 1, scene="heap", stands=False)]
        for chosen, expected in [(None, ["drift_peak", "penetration_max"]),
                                 ("creep", ["creep", "creep"])]:
            rankings = self.summary(records, rank_by=chosen)["rankings"]
            self.assertEqual([ranking["figure"] for ranking in rankings], expected)

    def test_unlike_machines_are_never_pooled(self):
        summary = self.summary([step("a", 1), step("a", 1, 2, isa="baseline", step_ms=0.9),
                                step("a", 1, 3, machine={**MACHINE, "cores": 4}, step_ms=0.8)])
        self.assertEqual([(ranking["machine"], ranking["entries"][0]["step_ms"])
                          for ranking in summary["rankings"]], [(1, 1), (2, 0.9), (3, 0.8)])
        self.assertEqual(summary["overall"], [])
        self.assertIn("3 unlike machines", self.read("out/index.html"))

    def test_an_engine_meets_our_solvers_under_each_of_their_conditions(self):
        summary = self.summary([step("a", 1), step("a", 3, narrowphase="gjk-epa", threads=2),
                                step("engine", 2, narrowphase=None, isa=None, precision="f64")])
        self.assertEqual([[entry["label"] for entry in ranking["entries"]]
                          for ranking in summary["rankings"]], [["a", "engine"], ["engine", "a"]])
        overall, = summary["overall"]
        self.assertEqual([(entry["mean_place"], entry["first"]) for entry in overall["entries"]],
                         [(1.5, 1)] * 2)

    def test_without_budgets_each_family_offers_its_best_within_a_time(self):
        records = [step(label, drift, family=label[0], step_ms=time, budget=None, budget_ms=None)
                   for label, time, drift in [("a1", 1, 8), ("a2", 100, 1), ("b1", 10, 4)]]
        ranking, = self.summary(records)["rankings"]
        self.assertFalse(ranking["equal_time"])
        self.assertEqual([[best["label"] for best in limit["best"]] for limit in ranking["within"]],
                         [["a1"], ["b1", "a1"], ["a2", "b1"]])
        self.assertIn("times not equal", self.call("report", "out", path="").stdout)


class Pages(ReportTest):
    def test_sections_appear_only_when_the_records_support_them(self):
        self.summary([solve("a")])
        self.assertEqual(self.page().values("section", "id"), ["convergence", "terms", "run"])
        self.summary([step("a", ratio, scene=f"tower:{size},{ratio}", bodies=size, budget=None,
                           scene_parameters={"size": size, "ratio": ratio}, narrowphase=narrowphase)
                      for size in (5, 50) for ratio in (1, 10) for narrowphase in ("sat", "mpr")])
        self.assertLessEqual({"scaling", "sweeps", "narrowphases"},
                             set(self.page().values("section", "id")))
        self.assertIn("\n1 1 1 1\n10 10 10 10\n", self.data("error-ratio-tower-size-5"))

    def test_a_sweeps_line_breaks_where_the_solver_failed(self):
        self.summary([step("a", 1, scene=f"tower:{size}", scene_parameters={"size": size},
                           status="ok" if size in (2, 3, 6) else "collapsed")
                      for size in range(1, 8)])
        self.assertIn("\n2 1 1 1\n3 1 1 1\n\n6 1 1 1\n\n\n", self.data("error-size-tower"))

    def test_a_sweep_of_dt_says_how_long_its_runs_were(self):
        for steps, words in [(100, "100 steps each"), (50, "1 s each"), (60, "1 to 1.2 s each")]:
            self.summary([step("a", 1), step("a", 1, dt=0.02, steps=steps)])
            self.assertIn(f"; {words};", self.read("out/plots/error-dt-tower.gp"))

    def test_the_plots_of_fixed_solvers_are_named_apart_from_those_of_fitted_ones(self):
        self.summary([step("fixed", 1, series="series.csv", budget=None, budget_ms=None),
                      step("fitted", 1, series="series.csv")])
        self.assertEqual(self.files("out/plots/drift-*.gp"),
                         ["drift-tower-no-budget.gp", "drift-tower.gp"])
        self.assertIn("# fixed", self.read("out/plots/drift-tower-no-budget.dat"))

    def test_a_family_keeps_the_colour_of_its_place_in_the_study(self):
        names = [f"solver{number}" for number in range(16)]
        self.summary([step(name, 1) for name in names[::-1]] + [solve(names[1])], solvers=names)
        pattern = r'linecolor rgb "(\S+)" dashtype .* pointtype (\d+) pointsize'
        styles = re.findall(pattern, self.read("out/plots/front-tower.gp"))
        self.assertEqual(len(set(styles)), 16)
        self.assertEqual(set(re.findall(pattern, self.read("out/plots/residual-time-heap.gp"))),
                         {styles[1]})

    def test_without_gnuplot_the_page_says_so_and_shows_no_older_plot(self):
        plots = self.folder / "out" / "plots"
        plots.mkdir(parents=True)
        for name in ("front-tower.svg", "mine.svg"):
            (plots / name).write_text("<svg/>")
        self.summary([step("a", 1), step("b", 2)])
        self.assertIn("gnuplot is not installed", self.read("out/index.html"))
        self.assertEqual(self.page().values("img", "src"), [])
        self.assertEqual(self.files("out/plots/*.svg"), ["mine.svg"])

    def test_a_failing_gnuplot_is_an_error_that_still_leaves_the_page(self):
        store(self.folder / "out", [step("a", 1), step("b", 2)])
        (self.folder / "gnuplot").write_text("#!/bin/sh\nexit 1\n")
        (self.folder / "gnuplot").chmod(0o755)
        self.assertIn("gnuplot failed", self.call("report", "out", path=self.folder, code=2).stderr)
        self.assertIn("ranking", self.page().values("section", "id"))

    def test_a_large_study_is_cut_short_and_says_so(self):
        records = [step(label, 1, scene=f"tower:{size}") for size in range(250) for label in "ab"]
        self.assertEqual(len(self.summary(records)["rankings"]), 250)
        self.assertEqual(len(self.files("out/plots/*.gp")), 12)
        self.assertIn("210 more rankings", self.read("out/index.html"))
        self.assertLess(len(self.read("out/index.html")), 300_000)

    def test_odd_values_do_not_stop_the_page(self):
        models = [step("a", 1, series="series.csv", replay="series.csv", fit={}, phase_ms={}),
                  step("a", 1, budget=None), solve("a")]
        junk = [None, "../text", 0, 1e308, 5e-324, [], {"size": [], "ratio": 1e308}]
        records = [{**model, key: value} for model, value in itertools.product(models, junk)
                   for key, sound in model.items()
                   if key not in ("kind", "status", "drift_max")
                   and (value is None or type(value) is type(sound) or
                        {type(value), type(sound)} == {int, float})]
        self.summary(records, solvers=junk, skipped=junk, about=7)
        self.assertIn("figures", self.page().values("section", "id"))
        self.call("report", "out", path="")

    def test_a_pipe_in_the_place_of_a_series_or_a_replay_is_not_waited_for(self):
        (self.folder / "out").mkdir()
        os.mkfifo(self.folder / "out" / "pipe")
        self.summary([step("a", 1, series="pipe", replay="pipe")])
        self.assertIn("The replay of a, pipe, cannot be read. Run suite again to retake it.",
                      self.page().texts)

    @needs_gnuplot
    def test_lines_are_drawn_too_and_only_plots_of_this_report_are_shown(self):
        self.summary([step("a", 1, series="series.csv"), step("b", 1, series="lost.csv"),
                      solve("a")], path=None)
        self.assertEqual(self.files("out/plots/*.pdf"),
                         ["drift-tower.pdf", "front-tower.pdf", "jitter-tower.pdf",
                          "residual-iterations-heap.pdf", "residual-time-heap.pdf"])
        self.assertIn("lost.csv", self.read("out/index.html"))
        self.summary([step("a", 1), step("b", 1), step("c", 1)], path=None)
        self.assertEqual(len(self.page().values("figure", "class")), 1)

    @needs_gnuplot
    def test_a_users_text_stays_text(self):
        scene = " ".join(HOSTILE)
        self.summary([step(label, 1, scene=scene) for label in HOSTILE], path=None, name=HOSTILE[1],
                     skipped=[{"solver": HOSTILE[0], "reason": HOSTILE[1]}])
        page = self.page()
        self.assertEqual(page.values("script", "src"), [None] * 3)
        source, = page.values("img", "src")
        picture = ElementTree.fromstring(urlopen(source).read())
        legends = ["".join(text.itertext()).strip() for text in picture.iterfind(".//{*}text")]
        for label in HOSTILE:
            self.assertIn(label, page.texts)
            self.assertIn(label, legends)
        self.assertEqual(self.files("**/made"), [])
        for extension, start in [("pdf", b"%PDF"), ("png", b"\x89PNG")]:
            file, = self.folder.glob(f"out/plots/front-*.{extension}")
            self.assertEqual(file.read_bytes()[:4], start)
