"""Commands on one folder both finish, or one says that the folder is in use."""

import signal

from background import BackgroundTest, end_group
from studies import FAULTY

COMPARE = ("compare", "stack:2", "--steps=5", "--out=out")


class SharedFolder(BackgroundTest):
    def start_drawing(self, *words):
        (self.folder / "wait").touch()
        return self.start_stalled(*words)[0]

    def finish(self, *processes):
        (self.folder / "wait").unlink()
        for process in processes:
            self.assert_ends(process, 0)
        self.assertEqual(self.files("out/**/.*"), [])

    def test_a_second_command_is_refused_and_the_first_finishes(self):
        first = self.start_drawing(*COMPARE)
        for words in (COMPARE, ("run", "stack:2", "--out=./out/"),
                      ("converge", "stack:2", "--at=2", "--out=out"),
                      ("profile", "stack:2", "--out=out")):
            with self.subTest(words[0]):
                self.assertRegex(self.call(*words, code=2, path="").stderr, "'.*out/?' is in use")
        self.finish(first)

    def test_a_study_waits_for_a_report_and_spares_its_files(self):
        self.suite(self.study())
        report = self.start_drawing("report", "out")
        before = self.leftovers()
        self.assertIn("in use", self.call("report", "out", code=2, path="").stderr)
        study = self.start("suite", "study.yaml", "--out=out")
        self.assertIn("in use", study.stderr.readline())
        self.assertEqual(self.leftovers(), before)
        self.finish(report, study)

    def test_a_report_can_be_made_of_a_study_that_is_running(self):
        (self.folder / "wait").touch()
        study = self.start("suite", self.study(solvers=["si", "faulty:fault=wait"]), FAULTY,
                           "--out=out")
        self.wait_for("out/runs/0*", study)
        self.wait_for("out/series/.*.part", study)
        self.assertEqual(self.document("report", "out", path="")["missing"], 1)
        self.finish(study)
        self.assertEqual([row["status"] for row in self.rows("out/runs.csv")], ["ok", "ok"])

    def test_a_single_file_on_its_way_into_the_folder_is_spared(self):
        self.suite(self.study())
        (self.folder / "wait").touch()
        run = self.start("run", "stack:2", FAULTY, "--solver=faulty:fault=wait", "--steps=5",
                         "--series=out/mine.csv")
        self.wait_for("out/.*.part", run)
        self.suite("study.yaml")
        self.finish(run)
        self.assertEqual(len(self.rows("out/mine.csv")), 5)

    def test_a_command_in_a_part_of_the_folder_is_spared(self):
        inner = self.start_drawing(*COMPARE[:-1], "--out=out/plots")
        self.call(*COMPARE, path="")
        self.finish(inner)

    def test_a_killed_command_locks_nothing_and_the_next_clears_up(self):
        killed = self.start_drawing(*COMPARE)
        end_group(killed)
        self.assertEqual(killed.returncode, -signal.SIGKILL)
        self.assertNotEqual(self.leftovers(), [])
        (self.folder / "out/.mine.part").mkdir()
        (self.folder / "out/.mine.part/notes").touch()
        self.call("converge", "stack:2", "--at=2", "--out=out", path="")
        self.assertEqual(self.files("out/**/.*"), [".mine.part"])

    def test_shards_that_start_together_take_every_run_once(self):
        study = self.study(seeds=8)
        (self.folder / "wait").touch()
        self.finish(*[self.start("suite", study, "--out=out", f"--shard={k}/4")
                      for k in (1, 2, 3, 4, 1)])
        self.assertEqual([int(row["seed"]) for row in self.rows("out/runs.csv")], [*range(1, 9)])
