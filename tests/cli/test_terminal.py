import json
import os
import pty
import re
import select
import signal
import subprocess

from program import ENDLESS, PATIENCE, PROGRAM, RUNAWAY, ProgramTest


def heed_interrupts():
    """A test runner in the background ignores them, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal(ProgramTest):
    def interrupt(self, *words, once=rb"\d+%, about \d.* s left"):
        """Runs with a terminal for standard error until it shows `once`. Returns the output."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=terminal, preexec_fn=heed_interrupts) as process:
            try:
                shown = b""
                while not re.search(once, shown):
                    self.assertIsNone(process.poll(), shown)
                    if select.select([screen], [], [], 1)[0]:
                        shown += os.read(screen, 1024)
                process.send_signal(signal.SIGINT)
                output = process.communicate(timeout=PATIENCE)[0]
            finally:
                process.kill()
        self.assertEqual(process.returncode, -signal.SIGINT)
        return output

    def test_an_interrupted_run_leaves_no_half_written_file(self):
        (self.folder / "trace.csv").write_text("older")
        output = self.interrupt("run", "pyramid:10", *ENDLESS, "--trace", "trace.csv",
                                "--trace-every", "100", "--series", "series.csv", "--json")
        self.assertEqual(output, b"")
        self.assertEqual(self.files(), ["trace.csv"])
        self.assertEqual(self.read("trace.csv"), "older")

    def test_an_interrupted_comparison_keeps_its_finished_runs(self):
        self.interrupt("compare", self.scene(**RUNAWAY), "pyramid:10", *ENDLESS, "--solver", "si",
                       "--out", "out", once=rb"left: pyramid:10")
        run, = json.loads(self.read("out/runs.json"))["runs"]
        self.assertEqual(self.files("out/*"), ["runs.json", run["series"]])

    def test_converge_stops_in_its_history_and_in_a_solve(self):
        self.assertEqual(self.interrupt("converge", "pyramid:10", "--at", "10000000"), b"")
        output = self.interrupt("converge", "pyramid:30", "--at=2", "--tolerance=0", "--out=out",
                                "--max-iterations=1000000", "--json", once=rb"left: si")
        row, = json.loads(output)["solvers"]
        self.assertEqual((row["status"], row["converged"]), ("interrupted", False))
        self.assertEqual(self.files("out/*"), [])

    def test_there_is_no_progress_without_a_terminal(self):
        self.assertEqual(self.call("run", "pyramid:20", "--steps", "2500").stderr, "")
