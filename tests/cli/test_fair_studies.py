"""What keeps a study's ranking fair: the gate of `check`, and tuning."""

import json

from studies import RIVALS, StudyTest

HONEST = ["soft", "si", "si-cold:iterations=1"]
TUNED = {"scenes": ["stack:3", "pyramid:3"], "steps": 48, "seeds": [2, 3], "tune": {"trials": 4},
         "budgets": ["soft:substeps=4", "soft:substeps=8"], "replay": "none",
         "solvers": ["soft", {"name": "soft", "fit": "none", "label": "as it is"}]}


class Cheats(StudyTest):
    def assert_last(self, summary):
        for table in summary["rankings"] + summary["overall"]:
            cheats = table["entries"][len(HONEST):]
            self.assertEqual({entry["label"] for entry in cheats}, {"still", "damped"})
            for entry in cheats:
                self.assertIsNone(entry.get("place"))
                self.assertIn("fails check: fall-distance", entry["disqualified"])
        self.assertIn("fails check: fall-distance", self.read("out/index.html"))

    def test_in_a_study_they_come_after_every_honest_solver_even_one_that_falls(self):
        study = self.study(scenes=["pyramid:8", "stack:8"], solvers=["still", "damped", *HONEST],
                           steps=200, seeds=[2], replay="none")
        summary = self.suite(study, RIVALS)["summary"]
        self.assert_last(summary)
        drifts = {row["label"]: float(row["drift_peak"]) for row in self.rows("out/runs.csv")}
        self.assertLess(max(drifts["still"], drifts["damped"]), drifts["soft"])
        self.assertEqual(summary["rankings"][0]["entries"][2]["mishap"], "collapsed")

    def test_and_so_they_do_in_a_comparison(self):
        solvers = [f"--solver={name}" for name in ["still", "damped", *HONEST]]
        text = self.call("compare", "stack:3", RIVALS, *solvers, "--steps", "30", "--out", "out",
                         path="").stdout
        self.assertIn("still fails check", text)
        self.assert_last(self.document("report", "out", path="")["summary"])


class Tuned(StudyTest):
    def test_one_setting_serves_all_scenes_and_the_set_is_ranked_by_its_worst(self):
        document = self.suite(self.study(**TUNED))
        self.assertEqual(document["new_fits"], 2)
        rows = [row for row in self.rows("out/runs.csv")
                if row["budget"] == "time of soft:substeps=8"]
        self.assertEqual((len(rows), len({row["solver"] for row in rows})), (4, 1))
        self.assertEqual(rows[0]["fit.tuned_for"], "2")
        worst = [max(float(row["drift_peak"]) for row in rows if row["seed"] == seed)
                 for seed in "23"]
        ranking = document["summary"]["rankings"][1]
        self.assertEqual((ranking["scene"], ranking["figure"]), ("all 2 scenes", "drift_peak"))
        entries = {entry["label"]: entry for entry in ranking["entries"]}
        self.assertAlmostEqual(entries["soft"]["error"], sum(worst) / 2)
        self.assertIsNone(entries["as it is"]["fit"])
        self.assertIn("tuned once for all 2 scenes", self.read("out/index.html"))
        self.assertEqual(self.suite("study.yaml")["new_fits"], 0)

    def test_a_fitted_run_is_tried_with_less_and_more_work(self):
        self.suite(self.study(solvers=["soft"], budgets=["soft:substeps=4"], seeds=[2], steps=30))
        record = json.loads(self.read("out/runs/000001.json"))
        self.assertEqual([other["value"] for other in record["neighbours"]], [3, 5])
        alone = self.document("run", "stack:2", "--solver", "soft:substeps=3", "--seed", "2",
                              "--steps", "30")
        self.assertEqual(record["neighbours"][0]["drift_peak"], alone["drift_peak"])

    def test_no_two_shards_share_a_tuning(self):
        study = self.study(**{**TUNED, "solvers": ["soft", "si", "xpbd"]})
        shards = [self.document("suite", study, "--dry-run", "--shard", f"{k}/2") for k in (1, 2)]
        self.assertEqual([shard["new_fits"] for shard in shards], [4, 2])
        self.assertEqual({run["label"] for run in shards[1]["runs"]}, {"si"})

    def test_the_search_is_part_of_a_studys_identity(self):
        changes = [{}, {"tune": False}, {"tune": {"trials": 4, "seed": 2}}, {"rank_by": "creep"},
                   {"solvers": [{"name": "soft", "vary": "hertz=10:99"}, TUNED["solvers"][1]]}]
        hashes = {self.plan(json.dumps({**TUNED, **change}))["study"]["study"]
                  for change in changes}
        self.assertEqual(len(hashes), len(changes))

    def test_a_mistake_names_its_cause(self):
        for keys, cause in [({"tune": True}, "needs 'budgets'"),
                            ({**TUNED, "tune": {"trails": 3}}, "trials"),
                            ({"solvers": [{"name": "si", "vary": "slop=0:1"}]}, "is tuned"),
                            ({**TUNED, "solvers": [{"name": "si", "vary": "slob=0:1"}]}, "slop")]:
            with self.subTest(keys):
                self.assert_refused(["suite", self.study(**keys), "--dry-run"], cause)
