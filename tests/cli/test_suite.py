"""What a study stores, and how it goes on after being stopped."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

from program import PATIENCE, PROGRAM, RUNAWAY
from studies import FAULTY, StudyTest

TWELVE = {"scenes": ["stack:2", "pile:10"], "solvers": ["si", "soft"], "seeds": 3}


class Records(StudyTest):
    def test_a_row_has_the_figures_of_the_same_run_made_alone(self):
        self.scene("deep/mine.yaml")
        self.suite(self.study("deep/study.yaml", scenes=["mine.yaml"], seeds=[7], dt="1/50",
                              solvers=["pgs:iterations=3"], narrowphases="gjk-epa"))
        alone = self.document("run", "deep/mine.yaml", "--seed=7", "--dt=1/50", "--steps=5",
                              "--solver=pgs:iterations=3", "--narrowphase=gjk-epa")
        (row,) = self.rows("out/runs.csv")
        self.assertLessEqual(set(alone), {key.split(".")[0] for key in row})
        for key in ("state_hash", "solver", "build"):
            self.assertEqual(row[key], alone[key])
        self.assertEqual((float(row["drift_max"]), row["scene"]), (alone["drift_max"], "mine.yaml"))
        self.assertEqual(len(self.rows(f"out/{row['series']}")), 5)

    def test_the_stored_inputs_repeat_the_study(self):
        self.scene("deep/mine.yaml")
        self.suite(self.study(scenes=["deep/mine.yaml"]))
        shutil.rmtree(self.folder / "deep")
        self.suite("out/inputs/study.yaml", out="again")
        self.assertEqual(self.figures("again"), self.figures())

    def test_a_solve_is_that_of_converge(self):
        self.call("freeze", "stack:3", "--at=4", "--out=p.hdf5")
        self.suite(self.study(converge={"problems": ["stack:3", "p.hdf5"], "at": 4,
                                        "solvers": ["si-cold"]}))
        (alone,) = self.document("converge", "stack:3", "--at=4", "--solver=si-cold")["solvers"]
        self.assertEqual([(row["problem"], int(row["iterations"]), float(row["residual"]))
                          for row in self.rows("out/solves.csv")],
                         [(name, alone["iterations"], alone["residual"])
                          for name in ("stack:3 at 4", "p.hdf5")])
        history = json.loads(self.read("out/runs/000002.json"))["history"]
        self.assertEqual(history[-1]["iteration"], alone["iterations"])
        for kept in history:
            self.assertEqual(kept["residual"], alone["history"][kept["iteration"]]["residual"])

    def test_runs_use_the_stored_fit(self):
        study = self.study(budgets=[0.01], seeds=2)
        self.assertEqual(self.suite(study, "--fit-only")["new_fits"], 1)
        fit = self.folder / "out/fits/000001.json"
        fit.write_text(json.dumps({**json.loads(fit.read_text()), "value": 77}))
        self.assertEqual(self.suite(study)["new_fits"], 0)
        self.assertEqual([(row["fit.value"], row["solver"].split(",")[0], row["budget_ms"])
                          for row in self.rows("out/runs.csv")],
                         [("77", "si:iterations=77", "0.01")] * 2)

    def test_names_stay_text_in_the_table(self):
        names = ['=cmd|"a",b', "`id` <script>'", "積み木", "@x", "-1+2"]
        self.suite(self.study(solvers=[{"name": "si", "label": name} for name in names]))
        self.assertEqual([row["label"] for row in self.rows("out/runs.csv")],
                         ["'" + name if name[0] in "=@-" else name for name in names])


class Faults(StudyTest):
    def test_a_failure_is_a_row_and_the_rest_goes_on(self):
        faults = {"crash": "crashed", "exit": "crashed", "hog": "out-of-memory",
                  "refuse": "refused", "print": "ok"}
        study = self.study(solvers=[{"name": "faulty", "fault": list(faults)}, "si"],
                           limits={"memory_mb": 250}, replay="none")
        self.suite(study, FAULTY)
        rows = self.rows("out/runs.csv")
        self.assertEqual([row["status"] for row in rows], [*faults.values(), "ok"])
        for row, cause in zip(rows, ["signal 6", "code 0", "250 MB", "not today"]):
            self.assertIn(cause, row["failure"])
            self.assertEqual((row["scene"], row["step_ms"]), ("stack:2", ""))
        self.assertEqual(self.suite(study, FAULTY)["new_runs"], 0)
        self.assertEqual(self.suite(study, FAULTY, "--retry", "--dry-run")["new_runs"], 4)

    def test_a_hang_is_a_row_also_in_a_fit(self):
        self.suite(self.study(solvers=["faulty:fault=hang", "faulty:fault=hang,work=2"],
                              limits={"seconds": 0.02}, budgets=[1]), FAULTY)
        self.assertEqual([(row["status"], "fit" in row["failure"])
                          for row in self.rows("out/runs.csv")],
                         [("timeout", True), ("timeout", False)])

    def test_a_divergence_is_a_row(self):
        self.suite(self.study(scenes=[self.scene(**RUNAWAY), "stack:2"], steps=20))
        self.assertEqual([row["status"] for row in self.rows("out/runs.csv")], ["diverged", "ok"])


class GoingOn(StudyTest):
    def start(self, *words, **options):
        return subprocess.Popen([PROGRAM, "suite", *words], cwd=self.folder, encoding="utf-8",
                                env={**os.environ, "PATH": ""}, stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, **options)

    def test_a_study_that_is_stopped_halfway_ends_with_the_same_rows(self):
        study = self.study(solvers=["si", "faulty:fault=wait", "soft"], seeds=2)
        self.suite(study, FAULTY, out="whole")
        for stop in (signal.SIGKILL, signal.SIGINT):
            (self.folder / "wait").touch()
            process = self.start(study, FAULTY, "--out", stop.name, start_new_session=True)
            deadline = time.monotonic() + PATIENCE
            while not all(self.files(f"{stop.name}/{each}") for each in ("runs/0*", "series/.*")):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.005)
            os.killpg(process.pid, stop)
            process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, -stop)
            (self.folder / "wait").unlink()
            self.assertEqual(self.suite(study, FAULTY, out=stop.name)["new_runs"], 5)
            self.assertEqual(self.figures(stop.name), self.figures("whole"))
            self.assertEqual(self.files(f"{stop.name}/**/*.part"), [])

    def test_a_full_disk_stops_the_study_and_makes_no_row(self):
        study = self.study(steps=100)
        process = self.start(study, "--out=out", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (2000, 2000)))
        self.assertIn("same command goes on", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual((process.returncode, self.files("out/runs/*")), (2, []))
        self.assertEqual(self.suite(study)["statuses"], {"ok": 1})

    def test_a_damaged_record_is_set_aside_and_taken_again(self):
        self.suite(self.study())
        before = self.figures()
        (self.folder / "out/runs/000001.json").write_text("{")
        self.assert_refused(["report", "out"], "000001.json", "damaged")
        self.suite("study.yaml")
        self.assertEqual((self.figures(), self.read("out/runs/000001.json.damaged")), (before, "{"))

    def test_a_wrong_value_or_a_copied_record_is_named_and_taken_again(self):
        self.suite(self.study(solvers=["si", "soft"]))
        before = self.figures()
        first, second = (json.loads(self.read(f"out/runs/00000{run}.json")) for run in (1, 2))
        for damaged, cause in [({**first, "drift_max": "x"}, "'drift_max' is not a number"),
                               ({**first, "drift_max": None}, "'drift_max' is not a number"),
                               ({**first, "drift_peak": None}, "'drift_peak' is not a number"),
                               ({**first, "status": "okay"}, "'status' is not one that"),
                               ({**first, "step_ms": -1}, "'step_ms' is not a number from 0"),
                               ({**first, "machine": 7}, "'machine.cpu' is not a text"),
                               (second, "a copy of the record of run 2")]:
            with self.subTest(cause):
                (self.folder / "out/runs/000001.json").write_text(json.dumps(damaged))
                self.assert_refused(["report", "out"], "000001.json", cause)
                done = self.call("suite", "study.yaml", "--out=out", "--json", path="")
                self.assertRegex(done.stderr, f"000001.json' is damaged: .*{cause}")
                self.assertEqual(json.loads(done.stdout)["new_runs"], 1)
                self.assertEqual(self.figures(), before)
                self.assertEqual(json.loads(self.read("out/runs/000001.json.damaged")), damaged)

    def test_a_cut_series_is_named_left_out_of_the_plots_and_taken_again(self):
        self.suite(self.study(solvers=["si", "soft"]))
        series = self.folder / "out/series/000002.csv"
        whole = series.read_text()
        for cut in (whole[:-4], "".join(whole.splitlines(True)[:3]), ""):
            series.write_text(cut)
            done = self.call("report", "out", "--json", path="")
            for text in (done.stderr, json.loads(done.stdout)["damaged_series"][0],
                         self.read("out/index.html")):
                self.assertRegex(text, r"000002.csv\S+ is damaged: it has \d whole rows for 5")
            self.assertNotIn("# soft", self.read("out/plots/drift-stack-2.dat"))
            again = self.suite("study.yaml")
            self.assertEqual((again["new_runs"], again["damaged_series"]), (1, []))
            self.assertIn("# soft", self.read("out/plots/drift-stack-2.dat"))

    def test_a_cut_replay_is_taken_again(self):
        self.suite(self.study())
        replay = self.folder / "out/replays/000001.json"
        whole = replay.read_text()
        replay.write_text(whole[:100])
        self.assertEqual(self.suite("study.yaml")["new_runs"], 1)
        self.assertEqual(replay.read_text(), whole)

    def test_a_fit_that_is_another_solvers_is_made_again(self):
        self.suite(self.study(solvers=["si", "pgs"], budgets=["0.01 ms"]))
        (self.folder / "out/fits/000001.json").write_text(self.read("out/fits/000002.json"))
        self.assertEqual(self.suite("study.yaml")["new_fits"], 1)

    def test_another_study_or_build_is_never_mixed_in(self):
        self.suite(self.study(scenes=[self.scene()]))
        before = self.read("out/runs/000001.json")
        again = ["suite", "study.yaml", "--out=out"]
        self.assert_refused([*again, FAULTY], "another build of a plug-in")
        self.scene(gravity=[0, -9])
        self.assert_refused(again, "another study")
        self.suite("study.yaml", out="other")
        self.assert_refused(["report", "out", "other"], "another study")
        self.assert_refused(["report", "out", "--out=other"], "another study")
        self.scene()
        description = self.folder / "out/study.json"
        description.write_text(json.dumps({**json.loads(description.read_text()), "build": "0"}))
        self.assert_refused(again, "another build of contactlab")
        self.assertEqual(self.read("out/runs/000001.json"), before)

    def test_shards_merged_or_in_one_folder_give_the_rows_of_the_whole(self):
        study = self.study(**TWELVE, converge={"at": 3, "problems": ["stack:2"], "solvers": ["si"]})
        self.suite(study)
        self.assertEqual(self.suite(study, "--shard=1/2", out="a")["missing"], 6)
        self.suite(study, "--shard=2/2", out="b")
        merged = self.document("report", "b", "a", "--out=merged", path="")
        self.assertEqual((merged["missing"], merged["duplicates"]), (0, 0))
        self.assertEqual(self.suite(study, out="merged")["new_runs"], 0)
        for process in [self.start(study, "--out=one", f"--shard={k}/3") for k in (1, 2, 3, 3)]:
            process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, 0)
        for out in ("merged", "one"):
            self.assertEqual(self.figures(out), self.figures())
            self.assertEqual(self.figures(out, "solves.csv"), self.figures("out", "solves.csv"))
            self.assertEqual(self.files(f"{out}/series/*"), self.files("out/series/*"))

    def test_the_same_run_counts_once_for_each_machine(self):
        for out in ("a", "b", "c"):
            self.suite(self.study(), out=out)
        record = json.loads(self.read("c/runs/000001.json"))
        record["machine"]["cpu"] = "another"
        (self.folder / "c/runs/000001.json").write_text(json.dumps(record))
        merged = self.document("report", "a", "b", "c", "--out=all", path="")
        self.assertEqual(merged["duplicates"], 1)
        self.assertEqual(self.files("all/runs/*"), ["000001-2.json", "000001.json"])
