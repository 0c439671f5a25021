"""3D problems, judged by formulas in NumPy that share nothing with the library."""

import os
import pathlib
import subprocess

import numpy as np

import contactlab
from packing import packing
from program import PROGRAM, ROOT, ProgramTest

SOLVERS = ("si", "pgs", "jacobi", "nncg", "apgd", "newton", "admm", "convex")


def made_from_its_answer(seed, equalities):
    """Contacts that stick, slide and are open in turn. W is definite, and nearly diagonal, so that
    the answer is the only one."""
    random = np.random.default_rng(seed)
    contacts = 9
    rows = 3 * contacts + equalities
    coupling = random.normal(size=(rows, rows)) * (random.uniform(size=(rows, rows)) < 0.15)
    W = np.eye(rows) + 0.02 * coupling @ coupling.T
    mu = random.uniform(0.1, 0.8, contacts)
    r, v = np.zeros(rows), np.zeros(rows)
    r[3 * contacts:] = random.normal(size=equalities)
    for p in range(contacts):
        angle, load = random.uniform(0, 2 * np.pi), random.uniform(1, 2)
        along = np.array([np.cos(angle), np.sin(angle)])
        r[3 * p:3 * p + 3], v[3 * p:3 * p + 3] = [
            ([load, *(0.5 * mu[p] * load * along)], 0),
            ([load, *(-mu[p] * load * along)], [0, *along]),
            (0, [load, *along])][p % 3]
    return contactlab.Problem(W, v - W @ r, mu, equalities=equalities, from_masses=True), r


def fclib_error(problem, r):
    v = (problem.W @ r + problem.q).reshape(-1, 3)
    v[:, 0] += problem.mu * np.linalg.norm(v[:, 1:], axis=1)
    nearest = []
    for z, mu in zip(r.reshape(-1, 3) - v, problem.mu):
        length = np.linalg.norm(z[1:])
        normal = max((z[0] + mu * length) / (1 + mu * mu), 0)
        nearest += list(z) if length <= mu * z[0] and z[0] > 0 else [
            normal, *(mu * normal * z[1:] / max(length, 1e-300))]
    return np.linalg.norm(r - nearest) / np.linalg.norm(problem.q)


class KnownAnswers(ProgramTest):
    def test_every_solver_finds_the_answer(self):
        for seed, equalities in enumerate((0, 0, 1, 2, 3, 4)):
            problem, answer = made_from_its_answer(seed, equalities)
            problem.save(self.folder / "p.hdf5")
            stored = contactlab.load_problem(self.folder / "p.hdf5")
            for solver in set(SOLVERS) - ({"jacobi", "apgd"} if equalities else set()):
                with self.subTest(solver=solver, equalities=equalities):
                    np.testing.assert_allclose(stored.solve(solver).impulses, answer, atol=1e-6)

    def test_fclib_error_follows_its_formula(self):
        problem, answer = made_from_its_answer(1, 0)
        random = np.random.default_rng(1)
        for size in (1e-6, 1e-2, 1, 100):
            r = answer + size * random.normal(size=len(answer))
            self.assertAlmostEqual(problem.fclib_error(r) / fclib_error(problem, r), 1, places=7)

    def test_under_the_relaxed_law_a_sliding_point_parts_at_mu_times_its_speed(self):
        problem = contactlab.Problem(np.eye(3), [-1, 3, 4], [0.5], from_masses=True)
        v = problem.solve("convex:law=relaxed", max_iterations=50).impulses + problem.q
        self.assertGreater(v[0], 1)
        self.assertAlmostEqual(v[0], 0.5 * np.hypot(v[1], v[2]))

    def test_a_packing_is_solved(self):
        problem = packing(150, 0.3, 1)
        result = problem.solve("newton", measure="fclib_error")
        self.assertEqual(problem.contacts, 150)
        self.assertLess(fclib_error(problem, result.impulses), 1.01e-8)


class Files(ProgramTest):
    def setUp(self):
        super().setUp()
        packing(120, 0.3, 2).save(self.folder / "p.hdf5")

    def test_instruction_sets_and_threads_change_no_bit(self):
        def errors(*flags):
            rows = self.document("converge", "p.hdf5", "--max-iterations=30", "--repeats=1", *flags,
                                 *(f"--solver={name}" for name in SOLVERS))["solvers"]
            return [[each["fclib_error"] for each in row["history"]] for row in rows]
        for flag in ("--isa=scalar", "--isa=baseline", "--threads=2"):
            self.assertEqual(errors(flag), errors())

    def test_inspect_describes_it_and_lemke_refuses_it(self):
        found = self.document("inspect", "p.hdf5")
        self.assertEqual([found[key] for key in ("dimension", "contacts", "rows", "symmetric")],
                         [3, 120, 360, True])
        self.assert_refused(["solve", "p.hdf5", "--solver=lemke"], "lemke", "3D")

    def test_the_example_plug_in_solves_it_and_an_older_one_is_refused(self):
        made_from_its_answer(2, 2)[0].save(self.folder / "rows.hdf5")
        source = (ROOT / "examples/plugin.c").read_text()
        for name, text in (("new", source), ("old", source.replace(" | CLAB_TAKES_3D", ""))):
            (self.folder / f"{name}.c").write_text(text)
            subprocess.run([f"{PROGRAM}-cc", f"{name}.c", "-o", f"{name}.so"], cwd=self.folder,
                           check=True)
        flags = ("solve", "rows.hdf5", "--solver=mine")
        self.assertTrue(self.document(*flags, "--plugin=new.so")["converged"])
        self.assert_refused([*flags, "--plugin=old.so"], "mine", "3D")

    def test_a_truncated_file_is_refused(self):
        (self.folder / "cut.hdf5").write_bytes((self.folder / "p.hdf5").read_bytes()[:9000])
        self.assert_refused(["solve", "cut.hdf5"], "cut.hdf5", "truncated")

    def test_the_3d_methods_of_siconos_solve_it(self):
        if "siconos" not in [each["name"] for each in self.document("list", "solvers")["solvers"]]:
            self.skipTest("Siconos is not installed")
        made_from_its_answer(1, 0)[0].save(self.folder / "p.hdf5")
        # The first prints as it fails, which must not reach the document.
        rows = self.document("converge", "p.hdf5", "--repeats=1", *(
            f"--solver=siconos:{spec}" for spec in ("local=quartic", "local=projection",
                                                    "method=prox", "method=nsn-ac", "method=admm")))
        self.assertEqual([row["converged"] for row in rows["solvers"][1:]], [True] * 4)
        self.assert_refused(["solve", "p.hdf5", "--solver=siconos:method=cpg"], "no 3D")


class FieldsProblems(ProgramTest):
    def test_newton_solves_all_and_nncg_and_admm_ten(self):
        files = sorted(pathlib.Path(os.environ.get("CLAB_TEST_DATA", ".")).glob("fclib3d/*.hdf5"))
        if not files:
            self.skipTest("CLAB_TEST_DATA has no fclib3d/")
        problems = [contactlab.load_problem(file) for file in files]
        for solver, least in (("newton", len(files)), ("nncg", 10), ("admm", 10)):
            errors = [fclib_error(each, each.solve(solver, measure="fclib_error").impulses)
                      for each in problems]
            self.assertGreaterEqual(sum(error < 1.001e-8 for error in errors), least, solver)
