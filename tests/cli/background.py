"""Tests that act on the program while it runs."""

import contextlib
import os
import signal
import subprocess
import time

from program import PATIENCE, PROGRAM
from studies import StudyTest

# A stand-in for gnuplot. It hangs as the solver `faulty:fault=stall` does, while there is a file
# named wait, and then writes the pictures that its script names.
GNUPLOT = """#!/bin/sh
while [ -e "{folder}/wait" ]; do
    touch "{folder}/stalled-$$"
    sleep 0.02
done
for name in $(sed -n 's/^set output "\\(.*\\)"$/\\1/p' "$2"); do
    echo "a picture of some length IEND</svg>%%EOF" > "$name"
done
"""


def heed_signals():
    """A test runner in the background ignores some, and its children would inherit that."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def end_group(process):
    with process, contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


class BackgroundTest(StudyTest):
    def setUp(self):
        super().setUp()
        for name in ("tools", "scratch"):
            (self.folder / name).mkdir()
        (self.folder / "tools/gnuplot").write_text(GNUPLOT.format(folder=self.folder))
        (self.folder / "tools/gnuplot").chmod(0o755)
        self.path = f"{self.folder}/tools:{os.defpath}"

    def start(self, *words):
        process = subprocess.Popen(
            [PROGRAM, *words], cwd=self.folder, encoding="utf-8", stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed_signals,
            env={**os.environ, "PATH": self.path, "TMPDIR": str(self.folder / "scratch")})
        self.addCleanup(end_group, process)
        return process

    def start_stalled(self, *words):
        """Returns the program's process, and the number of the one that hangs."""
        for file in self.folder.glob("stalled-*"):
            file.unlink()
        process = self.start(*words)
        self.wait_for("stalled-*", process)
        return process, int(self.files("stalled-*")[0].split("-")[1])

    def wait_for(self, pattern, process):
        deadline = time.monotonic() + PATIENCE
        while not self.files(pattern):
            if process.poll() is not None:
                self.fail(process.communicate()[1])
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def assert_ends(self, process, code, patience=PATIENCE):
        """This also waits for every child, since those hold the pipes open."""
        complaints = process.communicate(timeout=patience)[1]
        self.assertEqual(process.returncode, code, complaints)
        return complaints

    def leftovers(self):
        return self.files("**/*.part") + self.files("scratch/*")
