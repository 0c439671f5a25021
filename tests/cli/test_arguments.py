import os
import re
import shlex
import unittest

from program import ProgramTest

COMMANDS = ["run", "compare", "tune", "converge", "suite",
            "report", "diff", "render", "profile", "freeze",
            "solve", "inspect", "check", "list"]


class Arguments(ProgramTest):
    def test_help_names_every_command(self):
        text = self.call("--help").stdout
        self.assertEqual(re.findall(r"^  (\w+)  +[A-Z]", text, re.M), COMMANDS)

    def test_the_example_of_each_command_works(self):
        # A file wins over the shipped study of its name, which would take too long.
        (self.folder / "quick").write_text("{scenes: stack:1, solvers: si}")
        for name in ("before", "after"):
            (self.folder / "out").mkdir(exist_ok=True)
            (self.folder / "out" / name).symlink_to("quick")
        for command in COMMANDS:
            with self.subTest(command):
                example = shlex.split(self.call(command, "--help").stdout.split("Example:")[1])
                self.assertEqual(example[:2], ["contactlab", command])
                path = None if command == "render" else ""
                self.assertTrue(self.call(*example[1:], path=path).stdout)

    def test_help_gives_ranges_and_the_commands_own_defaults(self):
        self.assertRegex(self.call("run", "-h").stdout, r"--threads N .*1 to 256 \[1\]")
        self.assertRegex(self.call("help", "converge").stdout, r"--precision .*\[f64\]")

    def test_version_is_the_one_in_records(self):
        version = self.document("run", "stack:1", "--steps", "1")["version"]
        self.assertEqual(self.call("--version").stdout, f"contactlab {version}\n")

    def test_flags_go_anywhere_and_in_either_form(self):
        record = self.document("--steps=3", "run", "--dt", "1/100", "stack:2",
                               "--solver=si:iterations=4")
        self.assertEqual((record["steps"], record["dt"]), (3, 0.01))
        self.assertIn("iterations=4,", record["solver"])

    def test_two_dashes_end_the_flags(self):
        self.assertIn("dynamic", self.call("inspect", "--", self.scene("--json.yaml")).stdout)

    def test_a_misspelling_gets_the_nearest_name(self):
        for line, nearest in [
            ("comapre stack", "compare"),
            ("run stack --stpes 3", "--steps"),
            ("run stack -steps 3", "--steps"),
            ("run pyramd", "pyramid"),
            ("run stack --solver pgz", "pgs"),
            ("run stack --solver si:iteration=3", "iterations"),
            ("run stack --narrowphase gjk", "gjk-epa"),
            ("run stack --isa avx51", "avx512"),
            ("converge stack --at 2 --history si-colt", "si-cold"),
            ("list solver", "solvers"),
        ]:
            with self.subTest(line):
                self.assertIn(nearest, self.call(*line.split(), code=2).stderr)

    def test_bad_usage_names_its_cause(self):
        for line, cause in [
            ("", "no command"),
            ("run", "needs SCENE"),
            ("run stack pile", "'pile' is one too many"),
            ("run stack --at 3", "run does not take --at"),
            ("compare stack --trace t.csv", "compare does not take --trace"),
            ("run stack --solver si --solver pgs", "only once"),
            ("run stack --steps", "--steps needs a value"),
            ("run stack --trace --json", "--trace needs a value"),
            ("run stack --out=", "--out needs a value"),
            ("run stack --json=no", "takes no value"),
            ("run stack --trace-every 2", "needs --trace"),
            ("run stack --out o --series s.csv", "leave out --series"),
            ("converge stack", "needs --at"),
        ]:
            with self.subTest(line):
                self.assert_refused(line.split(), cause)
        self.assertEqual(self.files(), [])

    def test_a_number_out_of_range_is_refused_with_the_range(self):
        for flag, value in [("--steps", "0"), ("--steps", "1e30"), ("--dt", "0"), ("--dt", "-1"),
                            ("--threads", "0"), ("--threads", "257"), ("--seed", "-1")]:
            with self.subTest(flag=flag, value=value):
                self.assert_refused(["run", "stack", flag, value], flag, "must be from")

    def test_what_is_no_number_is_refused(self):
        for flag, value in [("--steps", "2.5"), ("--steps", "ten"), ("--dt", "nan"),
                            ("--dt", "1/0")]:
            with self.subTest(flag=flag, value=value):
                self.assert_refused(["run", "stack", flag, value], flag, value)

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
    def test_a_failed_write_to_standard_output_is_an_error(self):
        for words in (["list"], ["list", "--json"], ["--version"]):
            with self.subTest(words), open("/dev/full", "w") as full:
                self.assertIn("standard output", self.call(*words, code=2, stdout=full).stderr)
