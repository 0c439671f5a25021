"""Time without a processor stays out of the figures. The solver does no work, and its naps of
100 ms stand for other processes; those of 1 ms are its own."""

import json
import os

from program import PROGRAM
from studies import StudyTest

PLUGIN = "--plugin=" + os.path.join(os.path.dirname(PROGRAM), "tests", "profile", "napping.so")
NAPPING = (PLUGIN, "--solver=napping")
NAP_MS = 100


class LostTime(StudyTest):
    def test_a_profile_leaves_out_stray_steps_and_keeps_a_part_that_few_steps_run(self):
        profile = self.document("profile", "stack:2", *NAPPING, "--skip=5", "--steps=20")
        self.assertLess(profile["step_ms"], NAP_MS / 5)
        self.assertGreaterEqual(profile["mean_step_ms"], NAP_MS / 5)
        self.assertGreaterEqual(profile["phase_ms"]["solve"], 1 / 5)
        self.assertIs(profile["busy"], True)

    def assert_without_naps(self, solve):
        self.assertTrue(1 <= solve["ms"] < NAP_MS, solve["ms"])
        self.assertEqual((solve["busy"], solve["solves"], solve["iterations"]), (True, 5, 8))

    def test_converge_takes_the_median_of_each_iteration(self):
        solver, = self.document("converge", "stack:2", "--at=9", *NAPPING,
                                "--max-iterations=8")["solvers"]
        self.assert_without_naps(solver)
        self.assertEqual([entry["iteration"] for entry in solver["history"]], [*range(9)])
        self.assertEqual(solver["history"][-1]["ms"], solver["ms"])

    def test_so_do_solve_and_a_study(self):
        self.call("freeze", "stack:2", "--at=9", "--out=p.hdf5")
        self.assert_without_naps(self.document("solve", "p.hdf5", *NAPPING, "--max-iterations=8"))
        converge = {"problems": ["p.hdf5"], "solvers": ["napping"], "max_iterations": 8}
        self.suite(self.study(converge=converge, replay="none"), PLUGIN)
        self.assert_without_naps(json.loads(self.read("out/runs/000002.json")))
