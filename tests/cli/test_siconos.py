"""Siconos as a peer on frozen problems."""

from program import GROUND, ProgramTest

METHODS = ("nsgs", "cpg", "lemke")


class Siconos(ProgramTest):
    def setUp(self):
        super().setUp()
        for missing in self.document("list", "solvers").get("missing_peers", []):
            if missing["name"] == "siconos":
                self.skipTest(missing["reason"])

    def follow(self, scene, settings, *words):
        return self.document("converge", scene, "--at", "1", "--solver", "siconos:" + settings,
                             *words)["solvers"][0]

    def balls(self):
        return self.scene(bodies=[GROUND, *(
            {"position": [0, 0.499 + 0.999 * level], "shapes": [{"circle": 0.5, "density": mass}]}
            for level, mass in enumerate([1, 10]))])

    def test_list_says_which_version_was_built(self):
        self.assertRegex(self.call("list", "solvers").stdout, r"Siconos Numerics 4\.[45];")

    def test_every_method_meets_our_residual_and_prints_nothing(self):
        for method in METHODS:
            solver = self.follow(self.balls(), "method=" + method)
            self.assertLessEqual(solver["residual"], 1e-8, method)
            counts = [entry["iteration"] for entry in solver["history"]]
            self.assertEqual(counts, sorted({0, *counts, solver["iterations"]}))

    def test_nsgs_shows_every_sweep_at_the_rate_of_the_mass_ratio(self):
        history = self.follow(self.balls(), "method=nsgs")["history"]
        self.assertAlmostEqual(history[20]["residual"] / history[19]["residual"], 10 / 11, 6)

    def test_nsgs_starts_warm_unless_told_otherwise(self):
        for pair in (("si", "siconos"), ("si-cold", "siconos:warm_start=false")):
            ours, theirs = self.document("converge", "stack:4", "--at=20",
                                         *(f"--solver={spec}" for spec in pair))["solvers"]
            self.assertAlmostEqual(theirs["history"][0]["residual"], ours["history"][0]["residual"])

    def test_the_limits_on_iterations_and_time_hold(self):
        for method in METHODS:
            solver = self.follow("pyramid:4", "method=" + method, "--max-iterations", "7")
            self.assertEqual((solver["iterations"], solver["converged"]), (7, False))
            self.assertLessEqual(self.follow("pyramid:4", f"method={method},seconds=0")
                                 ["iterations"], 1)

    def test_a_problem_too_large_for_a_method_is_refused(self):
        self.assert_refused(["converge", "pyramid:30", "--at=1", "--solver=siconos:method=lemke"],
                            "at most 1000 points")

    def test_in_a_set_a_refused_problem_counts_as_not_solved(self):
        words = ["converge", "pyramid:30", "stack:1", "--at=1", "--solver=siconos:method=lemke"]
        refused, solved = (problem["solvers"][0] for problem in self.document(*words)["problems"])
        self.assertEqual((refused["converged"], refused["ms"], refused["history"]),
                         (False, None, []))
        self.assertIn("at most 1000 points", refused["refusal"])
        self.assertTrue(solved["converged"])
        self.assertRegex(self.call(*words).stdout, r"(?s)refused it.*Of 2 problems.*lemke +1 ")

    def test_it_cannot_step(self):
        for words in (["run", "stack:2", "--solver"], ["compare", "stack:2", "--solver=si",
                      "--out=out", "--solver"], ["converge", "stack:2", "--at=2", "--history"]):
            self.assert_refused([*words, "siconos"], "only solves frozen problems")
        self.assertEqual(self.files(), [])
