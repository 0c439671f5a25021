import json
import math

from program import BOX, GROUND, RUNAWAY, ProgramTest, needs_gnuplot

STACK = ("converge", "stack:4", "--at", "20")


def residuals(solver):
    return [entry["residual"] for entry in solver["history"]]


class Converge(ProgramTest):
    def test_each_solver_reaches_the_tolerance_and_stops_there(self):
        document = self.document(*STACK, "--tolerance", "1e-6")
        self.assertEqual((document["contacts"], document["precision"]), (8, "f64"))
        self.assertEqual([s["label"] for s in document["solvers"]], ["si", "si-cold", "pgs"])
        for solver in document["solvers"]:
            history = solver["history"]
            self.assertTrue(solver["converged"])
            self.assertEqual([e["iteration"] for e in history], [*range(solver["iterations"] + 1)])
            self.assertEqual([e["ms"] for e in history], sorted(e["ms"] for e in history))
            self.assertEqual([r for r in residuals(solver) if r <= 1e-6], [solver["residual"]])

    def test_two_balls_converge_at_the_rate_of_their_mass_ratio(self):
        balls = [{"position": [0, 0.499 + 0.999 * level],
                  "shapes": [{"circle": 0.5, "friction": 0, "density": density}]}
                 for level, density in enumerate([1, 10])]
        document = self.document("converge", self.scene(bodies=[GROUND, *balls]), "--at", "1")
        for solver in document["solvers"]:
            self.assertAlmostEqual(residuals(solver)[20] / residuals(solver)[19], 10 / 11, 6)

    def test_warm_and_cold_start_on_one_problem_whatever_their_order(self):
        warm, cold = self.document(*STACK, "--solver", "si", "--solver", "si-cold")["solvers"]
        alone, = self.document(*STACK, "--solver", "si-cold")["solvers"]
        self.assertEqual(residuals(cold), residuals(alone))
        self.assertLess(residuals(warm)[0], residuals(cold)[0] / 10)

    def test_the_history_is_named_and_makes_the_problem(self):
        poor = self.document(*STACK, "--history", "si:iterations=1")
        self.assertIn("iterations=1,", poor["history_solver"])
        self.assertGreater(residuals(poor["solvers"][0])[0],
                           residuals(self.document(*STACK)["solvers"][0])[0])
        self.assertIn("history by pgs", self.call(*STACK, "--history", "pgs").stdout)

    def test_push_out_is_left_out_unless_asked(self):
        sunk = self.scene(bodies=[GROUND, {**BOX, "position": [0, 0.4]}], gravity=[0, 0])
        for flags, start in [((), 0), (("--push-out",), 0.5)]:
            solver = self.document("converge", sunk, "--at", "1", *flags)["solvers"][0]
            self.assertAlmostEqual(residuals(solver)[0], start)

    def test_running_out_of_iterations_is_a_result(self):
        solver = self.document(*STACK, "--solver", "si-cold", "--max-iterations", "3")["solvers"][0]
        self.assertEqual((solver["iterations"], solver["converged"]), (3, False))

    def test_f32_is_blamed_only_for_a_tolerance_that_it_may_not_reach(self):
        for flags, blamed in [(["--precision=f32"], True), ([], False),
                              (["--precision=f32", "--tolerance=1e-3"], False)]:
            text = self.call(*STACK, "--max-iterations=3", *flags).stdout
            self.assertEqual("cannot reach 1e-8" in text, blamed)

    def test_the_frozen_step_is_the_one_asked_for(self):
        # After n steps of 0.1 s it has fallen 0.05 n (n - 1) m: 0.3 m in 3, and 0.6 m in 4.
        words = ["converge", self.scene(bodies=[GROUND, {**BOX, "position": [0, 1]}]), "--dt=0.1"]
        self.assert_refused([*words, "--at", "3"], "no contacts at step 3")
        self.assertEqual(self.document(*words, "--at", "4")["contacts"], 2)

    def test_a_history_that_diverges_leaves_no_problem(self):
        self.assert_refused(["converge", self.scene(**RUNAWAY), "--at", "50"], "no problem")

    def test_a_refusal_costs_no_other_solver_its_row(self):
        solvers = ("--solver=si", "--solver=lemke:max_points=2", "--solver=pgs")
        rows = self.document(*STACK, *solvers, code=2)["solvers"]
        self.assertEqual([row["status"] for row in rows], ["ok", "refused", "ok"])
        self.assert_refused([*STACK, solvers[1]], "max_points")

    def test_the_stored_files_hold_the_document(self):
        document = self.document(*STACK, "--solver", "si:iterations=5,order=sequential", "--out",
                                 "out", path="")
        self.assertEqual(json.loads(self.read("out/converge-stack-4-at-20.json")), document)
        rows = self.rows("out/converge-stack-4-at-20.csv")
        self.assertEqual({row["solver"] for row in rows}, {"si:iterations=5,order=sequential"})
        self.assertEqual([float(row["residual"]) for row in rows],
                         residuals(document["solvers"][0]))

    def test_it_shares_a_folder_with_compare(self):
        self.call("compare", "stack:4", "--steps", "5", "--out", "out", path="")
        before = {name: self.read("out/" + name) for name in self.files("out/*")}
        self.call(*STACK, "--out", "out", path="")
        self.assertEqual({name: self.read("out/" + name) for name in before}, before)
        self.assertEqual(len(self.files("out/*")), len(before) + 7)


class ConvergeOnSets(ProgramTest):
    def curves(self, name):
        blocks = self.read(name).strip().split("\n\n\n")
        return [[tuple(map(float, line.split())) for line in block.splitlines() if line[0] != "#"]
                for block in blocks]

    def test_each_problem_has_the_document_that_it_has_alone(self):
        self.call("freeze", "stack:3", "--at", "5", "--out", "a.hdf5")
        together = self.document("converge", "a.hdf5", "stack:2", "--at", "5")["problems"]
        alone = [self.document("converge", *words) for words in (["a.hdf5"], ["stack:2", "--at=5"])]
        for problem, expected in zip(together, alone, strict=True):
            self.assertEqual({**problem, "solvers": [residuals(s) for s in problem["solvers"]]},
                             {**expected, "solvers": [residuals(s) for s in expected["solvers"]]})

    def test_a_profile_is_the_share_solved_within_each_factor_of_the_best(self):
        problems = self.document("converge", "stack:1", "stack:2", "stack:4", "stack:30", "--at=9",
                                 "--max-iterations=300", "--out=out", path="")["problems"]
        for name, key, least in (("time", "ms", 1e-3), ("iterations", "iterations", 1)):
            costs = [[max(s[key], least) if s["converged"] else math.inf for s in p["solvers"]]
                     for p in problems]
            self.assertEqual(costs[-1], [math.inf] * 3)
            curves = self.curves(f"out/profile-{name}.dat")
            self.assertEqual(len(curves), 3)
            for solver, curve in enumerate(curves):
                ratios = [row[solver] / min(row) for row in costs if row[solver] < math.inf]
                self.assertEqual(curve[-1][1], 25 * len(ratios))
                for factor in (1.0001 * ratio for ratio in [1, *ratios]):
                    self.assertEqual(max(y for x, y in curve if x <= factor),
                                     25 * sum(ratio <= factor for ratio in ratios))

    @needs_gnuplot
    def test_problems_of_one_name_keep_their_own_files_though_none_is_solved(self):
        scenes = [self.scene("a/s.json"), self.scene("b/s.json", gravity=[1, -9])]
        self.call("converge", *scenes, "--at=2", "--max-iterations=1", "--tolerance=0", "--out=out")
        self.assertEqual((len(self.files("out/*.json")), len(self.files("out/*.png"))), (2, 9))

    def test_a_bad_operand_is_refused_before_any_work(self):
        self.assert_refused(["converge", "stack:2", "no.hdf5", "--at=2", "--out=out"], "no.hdf5")
        self.assertEqual(self.files(), [])
