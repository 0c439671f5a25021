"""Work that never looks up is ended by a signal all the same, and leaves whole files."""

import os
import signal
import subprocess

from background import BackgroundTest
from studies import FAULTY

STALL = (FAULTY, "--solver=faulty:fault=stall")
SOON = 20  # seconds. It takes under one, and for ever if it fails
OLDER = ("old.csv", "old.hdf5", "old.html")
IN_PROCESS = [("run", "stack:2", *STALL, "--trace=old.csv", "--out=out"),
              ("compare", "stack:2", "--steps=2", "--solver=si", *STALL, "--out=out"),
              ("converge", "stack:2", "--at=2", *STALL, "--out=out"),
              ("freeze", "stack:2", "--at=2", *STALL, "--out=old.hdf5"),
              ("solve", "p.hdf5", *STALL, "--out=old.hdf5"),
              ("profile", "stack:2", *STALL, "--out=out"),
              ("check", *STALL),
              ("render", "stack:2", *STALL, "--out=old.html")]


class Signals(BackgroundTest):
    def assert_gone(self, number):
        self.assertRaises(ProcessLookupError, os.kill, number, 0)

    def test_sigterm_ends_every_command_whose_solver_hangs(self):
        self.call("freeze", "stack:2", "--at=2", "--out=p.hdf5")
        for name in OLDER:
            (self.folder / name).write_text("older")
        for words in IN_PROCESS:
            with self.subTest(words[0]):
                process, _ = self.start_stalled(*words)
                process.terminate()
                self.assert_ends(process, -signal.SIGTERM, SOON)
                self.assertEqual({self.read(name) for name in OLDER}, {"older"})
                self.assertEqual(self.leftovers(), [])

    def test_a_first_ctrl_c_waits_and_a_second_does_not(self):
        process, _ = self.start_stalled("run", "stack:2", *STALL, "--series=new.csv")
        self.assertEqual(len(self.leftovers()), 1)
        process.send_signal(signal.SIGINT)
        self.assertRaises(subprocess.TimeoutExpired, process.wait, 1)
        process.send_signal(signal.SIGINT)
        self.assert_ends(process, -signal.SIGINT, SOON)
        self.assertEqual(self.leftovers() + self.files("new.csv"), [])

    def test_a_hangup_ends_it_too(self):
        process, _ = self.start_stalled("run", "stack:2", *STALL, "--threads=2")
        process.send_signal(signal.SIGHUP)
        self.assert_ends(process, -signal.SIGHUP, SOON)

    def test_a_study_and_a_tuning_end_their_run_and_say_how_to_go_on(self):
        study = self.study(solvers=["si", "faulty:fault=stall"])
        for words in (("suite", study, FAULTY, "--out=out"),
                      ("tune", "stack:2", *STALL, "--budget=1ms", "--out=tuned")):
            with self.subTest(words[0]):
                process, child = self.start_stalled(*words)
                process.terminate()
                self.assertIn("same command goes on",
                              self.assert_ends(process, -signal.SIGTERM, SOON))
                self.assert_gone(child)
                self.assertEqual(self.leftovers(), [])
        self.assertEqual(self.suite(study, FAULTY, "--dry-run")["new_runs"], 1)

    def test_a_run_does_not_outlive_a_study_that_is_killed(self):
        study = self.study(solvers=["faulty:fault=stall"])
        process, _ = self.start_stalled("suite", study, FAULTY, "--out=out")
        process.kill()
        self.assert_ends(process, -signal.SIGKILL, SOON)

    def test_a_gnuplot_that_hangs_is_ended_and_its_draft_removed(self):
        (self.folder / "wait").touch()
        for words in (("compare", "stack:2", "--steps=5", "--out=out"),
                      ("render", "stack:2", "--steps=5", "--out=new.png")):
            with self.subTest(words[0]):
                process, gnuplot = self.start_stalled(*words)
                self.assertNotEqual(self.leftovers(), [])
                process.terminate()
                self.assert_ends(process, -signal.SIGTERM, SOON)
                self.assert_gone(gnuplot)
                self.assertEqual(self.leftovers(), [])
