"""Plug-ins, compiled by the line in the manual."""

import json
import os
import re
import shlex
import shutil
import subprocess
import unittest

from program import PATIENCE, PROGRAM, ROOT, ProgramTest

MANUAL = re.search(r"```sh\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.S).group(1)
CC_LINE = re.search(r"# or: (cc .*)", MANUAL).group(1)
BENCH = os.path.join(os.path.dirname(PROGRAM), "contactlab-bench")


@unittest.skipUnless(shutil.which("cc"), "there is no cc")
class PluginTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in ("core", "examples"):
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").symlink_to(os.path.dirname(PROGRAM))

    def shell(self, script):
        return subprocess.run(["sh", "-ec", script], cwd=self.folder, timeout=PATIENCE,
                              capture_output=True, encoding="utf-8")

    def build(self, example="plugin", old="", new="", name="mine.so"):
        """Compiles an example with one piece of its text replaced, and gives the flag for it."""
        source = (ROOT / "examples" / f"{example}.c").read_text()
        self.assertIn(old, source)
        (self.folder / "mine.c").write_text(source.replace(old, new))
        done = self.shell(CC_LINE.replace("mine.so", name))
        self.assertEqual(done.returncode, 0, done.stderr)
        return f"--plugin={name}"


class Plugins(PluginTest):
    def test_the_commands_of_the_manual_work(self):
        done = self.shell(MANUAL)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        self.assertIn("mine:omega=1.3", done.stdout)

    def test_list_shows_the_entries_and_parameters_of_several(self):
        listed = self.document("list", self.build(), self.build("plugin_narrowphase", name="n.so"))
        (mine,) = [solver for solver in listed["solvers"] if solver["name"] == "mine"]
        self.assertEqual([(each["name"], each["default"]) for each in mine["parameters"]][:2],
                         [("iterations", 30), ("omega", 1)])
        self.assertIn("circles", [each["name"] for each in listed["narrowphases"]])

    def test_the_solver_stands_a_pyramid_alike_on_any_threads_and_converges(self):
        flags = (self.build(), "--solver=mine")
        one, two = (self.document("run", "pyramid:30", "--steps=5", f"--threads={threads}", *flags)
                    for threads in (1, 2))
        self.assertEqual((one["status"], one["state_hash"]), ("ok", two["state_hash"]))
        study = self.document("converge", "stack:2", "--at=2", *flags)
        self.assertTrue(study["solvers"][0]["converged"])
        self.assertEqual(study["plugins"], one["plugins"])

    def test_the_narrowphase_finds_what_sat_finds(self):
        scene = self.scene(bodies=[{"position": [x, 0], "shapes": [shape]} for x, shape in (
            (0, {"circle": 1}), (1.5, {"circle": 1}), (2.75, {"box": [1, 1]}))])
        found = self.document("inspect", scene, self.build("plugin_narrowphase"),
                              "--narrowphase=circles")
        self.assertEqual(len(found["contacts"]), 2)
        self.assertEqual(found, self.document("inspect", scene))

    def test_a_stored_record_has_a_hash_that_follows_the_file(self):
        def stored(*flags):
            self.call("run", "stack:1", "--steps=1", "--out=out", *flags, path="")
            return json.loads(self.read("out/runs.json"))["runs"][0]["plugins"]
        self.assertEqual(stored(), [])
        (first,) = stored(self.build())
        self.assertRegex(first["hash"], "^[0-9a-f]{16}$")
        shutil.copy(self.folder / "mine.so", self.folder / "copy.so")
        self.assertEqual(stored("--plugin=copy.so"), [{**first, "file": "copy.so"}])
        self.assertNotEqual(stored(self.build(old="0.005", new="0.004")), [first])

    def test_a_faulty_plugin_is_refused_with_the_cause(self):
        for old, new, cause in [
            ("{CLAB_INTERFACE_VERSION,", "{99,", "interface version 99"),
            ("= CLAB_INTERFACE_VERSION,", "= 99,", "interface version 99"),
            ("clab_plugin_entry", "entry", "does not export clab_plugin_entry"),
            ("    (void)needs;", "void absent(void); absent();", "undefined symbol: absent"),
            ('"ballistic"', '"SI"', "the name SI is taken"),
            ('"ballistic"', '"chipmunk"', "the name chipmunk is taken"),
        ]:
            with self.subTest(cause):
                self.assert_refused(["list", self.build("plugin_engine", old, new)], "mine.so",
                                    cause)
        self.assert_refused(["list", "--plugin=mine.c"], "cannot load 'mine.c'")

    def test_every_command_loads_its_plugins(self):
        for command in re.findall(r"^  (\w+)  +[A-Z]", self.call("--help").stdout, re.M):
            with self.subTest(command):
                example = shlex.split(self.call(command, "--help").stdout.split("Example:")[1])
                self.assert_refused([*example[1:], "--plugin", "absent.so"], "absent.so",
                                    "No such file")

    @unittest.skipUnless(os.path.exists(BENCH), "contactlab-bench is not built")
    def test_the_micro_benchmarks_time_a_plugin(self):
        self.build()
        done = self.shell("build/contactlab-bench --plugin mine.so --benchmark_format=json "
                          "--benchmark_filter=/mine/pyramid:[12]0/ --benchmark_min_time=1e-9")
        self.assertEqual(done.returncode, 0, done.stderr)
        report = json.loads(done.stdout)
        self.assertIn("mine.so", report["context"].values())
        self.assertIn("step", {row["name"].split("/")[0] for row in report["benchmarks"]})
        for row in report["benchmarks"]:
            self.assertGreater(row["real_time"], 0, row["name"])
        for flag in ("--plugin", "--plugin=absent.so"):
            self.assertEqual(self.shell(f"build/contactlab-bench {flag}").returncode, 2)
