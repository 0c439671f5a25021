import json
import resource
import subprocess

from program import PATIENCE, PROGRAM, ProgramTest

STACK = ("stack:4", "--at", "20")


def histories(document):
    return [([entry["residual"] for entry in solver["history"]], solver["fclib_error"])
            for solver in document["solvers"]]


class ProblemFiles(ProgramTest):
    def frozen(self, *flags):
        self.call("freeze", *STACK, *flags, "--out", "p.hdf5")
        return (self.folder / "p.hdf5").read_bytes()

    def test_a_file_converges_as_its_scene_does(self):
        for flags in [(), ("--history", "pgs:iterations=1", "--push-out")]:
            self.frozen(*flags)
            self.assertEqual(histories(self.document("converge", "p.hdf5")),
                             histories(self.document("converge", *STACK, *flags)))

    def test_a_file_keeps_the_joints_and_a_solver_without_them_is_refused(self):
        scene = self.scene(
            bodies=[{"type": "static", "shapes": [{"circle": 0.1}]},
                    {"position": [1, 0], "shapes": [{"circle": 0.1}]}],
            joints=[{"type": "revolute", "a": 0, "b": 1, "anchor": [0, 0], "limits": [-0.1, 1]}])
        frozen = self.document("freeze", scene, "--at=20", "--out", "p.hdf5")
        self.assertEqual((frozen["contacts"], frozen["joint_rows"]), (0, 4))
        self.assertEqual(histories(self.document("converge", "p.hdf5", "--solver=si-cold")),
                         histories(self.document("converge", scene, "--at=20", "--solver=si-cold")))
        self.assertIn("4 rows of joints", self.call("solve", "p.hdf5", "--out", "s.hdf5").stdout)
        self.assert_refused(["solve", "s.hdf5", "--solver=lemke"], "lemke does not take joints")
        both = self.call("converge", "p.hdf5", "--solver=lemke", "--solver=si", "--json", code=2)
        self.assertEqual([row["status"] for row in json.loads(both.stdout)["solvers"]],
                         ["refused", "ok"])

    def test_solver_names_the_history_too(self):
        self.assertEqual(self.frozen("--solver", "si-cold"), self.frozen("--history", "si-cold"))
        self.assertNotEqual(self.frozen("--solver", "si-cold"), self.frozen())

    def test_solve_reports_its_last_iterate(self):
        self.frozen()
        done = self.document("solve", "p.hdf5", "--solver", "pgs", "--tolerance", "1e-6")
        self.assertEqual((done["contacts"], done["converged"]), (8, True))
        self.assertTrue(done["solver"].startswith("pgs:"))
        self.assertTrue(0 < done["residual"] <= 1e-6 and 0 < done["fclib_error"] < 1e-4)
        cut = self.document("solve", "p.hdf5", "--solver", "si-cold", "--max-iterations", "3")
        self.assertEqual((cut["iterations"], cut["converged"]), (3, False))
        self.assertIn("fclib_error", self.call("solve", "p.hdf5").stdout)

    def test_a_solved_file_holds_the_same_problem(self):
        self.assertNotIn(b"solution", self.frozen())
        self.call("solve", "p.hdf5", "--out", "s.hdf5")
        self.assertIn(b"solution", (self.folder / "s.hdf5").read_bytes())
        self.assertEqual(histories(self.document("converge", "s.hdf5")),
                         histories(self.document("converge", "p.hdf5")))

    def test_converge_stores_its_results_under_the_name_of_the_file(self):
        self.frozen()
        document = self.document("converge", "p.hdf5", "--out", "out", path="")
        self.assertEqual(json.loads(self.read("out/converge-p.json")), document)

    def test_a_bad_file_gets_one_line_with_its_cause(self):
        (self.folder / "cut.hdf5").write_bytes(self.frozen()[:5000])
        for command in ["solve", "converge"]:
            lines = self.call(command, "cut.hdf5", "--out", "out", code=2).stderr.splitlines()
            self.assertEqual(len(lines), 1)
            self.assertRegex(lines[0], "'cut.hdf5'.*truncated")
        self.assertEqual(self.files(), ["cut.hdf5", "p.hdf5"])

    def test_bad_usage_names_its_cause_and_loses_nothing(self):
        before = self.frozen()
        self.scene()
        for line, cause in [
            ("freeze stack --at 2", "needs --out FILE"),
            ("freeze stack --out p.hdf5", "needs --at"),
            ("freeze stack --at 2 --solver si --history si --out p.hdf5", "only one"),
            ("freeze bounce --at 1 --out p.hdf5", "no contacts"),
            ("freeze stack --at 10000000 --out no/p.hdf5", "cannot write"),
            ("freeze scene.json --at 2 --out scene.json", "over the scene"),
            ("solve p.hdf5 --solver soft --out p.hdf5", "does not solve frozen problems"),
            ("solve scene.json", "not an HDF5 file"),
            ("converge absent.hdf5", "No such file"),
            ("converge p.hdf5 --at 3", "--at is for a scene"),
        ]:
            with self.subTest(line):
                self.assert_refused(line.split(), cause)
        self.assertEqual((self.folder / "p.hdf5").read_bytes(), before)
        self.assertEqual(self.files(), ["p.hdf5", "scene.json"])

    def test_a_write_that_fails_halfway_leaves_the_old_file(self):
        before = self.frozen()
        done = subprocess.run(
            [PROGRAM, "solve", "p.hdf5", "--out", "p.hdf5"], cwd=self.folder, capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
            timeout=PATIENCE)
        self.assertEqual(done.returncode, 2)
        self.assertEqual((self.folder / "p.hdf5").read_bytes(), before)
        self.assertEqual(self.files(), ["p.hdf5"])
