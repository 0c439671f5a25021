"""The module against the program, and at its edges."""

import gc
import re
import subprocess
import sys
import time
import weakref

import numpy as np

import contactlab
from program import PATIENCE, ROOT, ProgramTest, needs_gnuplot


def frozen(scene="pyramid:4", at=20):
    world = contactlab.World(scene, precision="f64")
    world.step(at - 1)
    return world.freeze()


def jacobi(problem):
    r = np.zeros_like(problem.q)
    while True:
        yield r
        z = (r - 0.2 * (problem.W @ r + problem.q) / problem.W.diagonal()).reshape(-1, 2)
        z[:, 0] = np.maximum(z[:, 0], 0)
        z[:, 1] = np.clip(z[:, 1], -problem.mu * z[:, 0], problem.mu * z[:, 0])
        r = z.ravel()


class Worlds(ProgramTest):
    def test_a_world_ends_as_a_run_does_and_its_views_follow(self):
        world = contactlab.World("pile:20", "soft", seed=3)
        heights = world.y
        world.step(40)
        record = self.document("run", "pile:20", "--solver=soft", "--seed=3", "--steps=40",
                               "--trace=trace.csv")
        self.assertEqual(world.state_hash, record["state_hash"])
        self.assertEqual(list(heights),
                         [float(row["y"]) for row in self.rows("trace.csv") if row["step"] == "40"])
        with self.assertRaises(ValueError):
            heights[1] = 0

    def test_a_view_keeps_its_world_alive_and_no_longer(self):
        world = contactlab.World("stack:3")
        part, owner = world.y[1:], weakref.ref(world._owner)
        expected = part.copy()
        del world
        gc.collect()
        self.assertIsNotNone(owner())
        np.testing.assert_array_equal(part, expected)
        del part
        gc.collect()
        self.assertIsNone(owner())


class Problems(ProgramTest):
    def test_a_solve_is_that_of_the_program_also_with_joints(self):
        for scene in ("pyramid:4", "ragdolls:1"):
            problem = frozen(scene)
            result = problem.solve("nncg", max_iterations=50)
            (row,) = self.document("converge", scene, "--at=20", "--solver=nncg",
                                   "--max-iterations=50")["solvers"]
            self.assertEqual(list(result.history["residual"]),
                             [each["residual"] for each in row["history"]])
            self.assertAlmostEqual(problem.residual(result.impulses), result.residual, places=12)

    def test_what_is_saved_is_loaded_and_scored(self):
        problem = frozen()
        result = problem.solve()
        problem.save(self.folder / "p.hdf5", result.impulses)
        again = contactlab.load_problem(self.folder / "p.hdf5")
        self.assertEqual((again.W != problem.W).nnz, 0)
        self.assertEqual(self.document("inspect", "p.hdf5")["solution"],
                         {"residual": result.residual, "fclib_error": result.fclib_error})

    def test_a_folder_stands_for_its_files(self):
        self.call("freeze", "stack:2", "--at=2:3", "--out=set")
        races = contactlab.converge(self.folder / "set", ["si"])
        self.assertEqual([race["file"][-6:] for race in races], ["2.hdf5", "3.hdf5"])

    def test_the_condition_is_near_that_of_numpy(self):
        for scene in ("stack:6", "pyramid:5"):
            problem = frozen(scene)
            values = np.linalg.eigvalsh(problem.W.toarray())
            exact = values[-1] / values[values > 1e-9 * values[-1]][0]
            self.assertAlmostEqual(problem.condition / exact, 1, delta=0.05)

    def test_bad_input_names_its_cause(self):
        good = contactlab.Problem(np.eye(3), [-1, 0, 0], [0.5])
        for act, cause in (
                (lambda: contactlab.load_problem("absent.hdf5"), "absent.hdf5"),
                (lambda: contactlab.Problem(np.eye(5), np.ones(5), [1, 1]), "5 by 5"),
                (lambda: contactlab.Problem(np.eye(3), [1, 2], [1]), "q must"),
                (lambda: contactlab.Problem(np.eye(3), [1, np.nan, 0], [1]), "not finite"),
                (lambda: contactlab.Problem(np.zeros((3, 3)), np.ones(3), [1]), "diagonal"),
                (lambda: good.residual([1, 2]), "impulses"),
                (lambda: good.solve("newtn"), "newton"),
                (lambda: good.solve("lemke"), "3D"),
                (lambda: good.solve("convex"), "bodies"),
                (lambda: good.solve(measure="energy"), "fclib_error"),
                (lambda: good.solve(lambda problem: [1, 2]), "an iterate"),
                (lambda: good.solve(lambda problem: None), "yield"),
                (lambda: contactlab.World("pyramids:0"), "pyramids")):
            with self.subTest(cause), self.assertRaisesRegex(contactlab.Error, cause):
                act()


class OwnSolvers(ProgramTest):
    def test_a_generator_is_followed_to_the_tolerance(self):
        problem = frozen("stack:2")
        result = problem.solve(jacobi, tolerance=1e-6)
        self.assertTrue(result.converged)
        self.assertEqual(problem.residual(result.impulses), result.residual)
        self.assertEqual(result.history["residual"][0], problem.residual(0 * problem.q))

    def test_a_function_may_return_its_answer(self):
        problem = contactlab.Problem(2 * np.eye(3), [-1, 0.1, 0], [0.5])
        result = problem.solve(lambda given: -given.q / 2)
        self.assertEqual((result.converged, result.iterations), (True, 1))

    def test_one_interruption_does_not_use_up_its_time(self):
        starts = []

        def interrupted(problem):
            starts.append(problem)
            yield 0 * problem.q
            time.sleep(1.1 if len(starts) == 2 else 0)  # the first start is not timed
            yield 0 * problem.q
            yield -problem.q / 2
        problem = contactlab.Problem(2 * np.eye(3), [-1, 0.1, 0], [0.5])
        result = problem.solve(interrupted, seconds=1, repeats=3)
        self.assertEqual((result.converged, result.iterations), (True, 2))

    def test_its_exception_reaches_the_caller(self):
        for mine in (KeyError("mine"), KeyboardInterrupt()):
            def failing(problem):
                yield 0 * problem.q
                yield 0 * problem.q
                raise mine
            with self.assertRaises(type(mine)) as caught:
                contactlab.converge(frozen(), ["nncg", failing])
            self.assertIs(caught.exception, mine)

    @needs_gnuplot
    def test_its_curve_stands_beside_the_others_and_is_marked(self):
        contactlab.converge([frozen("stack:2"), frozen("stack:3")], [jacobi, "nncg"],
                            tolerance=1e-4, out=self.folder / "out")
        for name in ("residual-time-stack-2-at-20.svg", "profile-time.svg", "problems.tex"):
            self.assertRegex(self.read(f"out/{name}"), r"(?s)timed in Python.*nncg")


class Manual(ProgramTest):
    @needs_gnuplot
    def test_its_code_and_the_prototype_run(self):
        code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
        for words in (["-c", "\n".join(code)], [ROOT / "examples/prototype.py"]):
            done = subprocess.run([sys.executable, *words], cwd=self.folder, timeout=PATIENCE,
                                  capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.files("out/*/converge.html"), ["converge.html"] * 2)
