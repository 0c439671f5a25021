"""The installed programs, with the manual page and the completion."""

import csv
import json
import re
import shlex
import shutil

from installed import BUILD, ROOT, InstalledTest, commands_under, setting


class Programs(InstalledTest):
    def listed(self, kind, program="contactlab"):
        return json.loads(self.call(program, "list", kind, "--json"))[kind]

    def test_no_file_names_the_checkout_or_the_first_prefix(self):
        places = [BUILD, ROOT / "core", ROOT / "bench", ROOT / "experiments",
                  self.prefix.with_name("first")]
        found = self.call("grep", "-rlF", "\n".join(map(str, places)), self.prefix, fails=True)
        self.assertEqual(found, "")
        for link in filter(lambda file: file.is_symlink(), self.prefix.rglob("*")):
            self.assertIn(self.prefix, link.resolve().parents)

    def test_the_quick_study_runs(self):
        self.call("contactlab", "suite", "quick", "--out", "out")
        rows = list(csv.DictReader((self.folder / "out/runs.csv").read_text().splitlines()))
        plan = json.loads(self.call("contactlab", "suite", "quick", "--dry-run", "--json"))
        self.assertEqual(len(rows), sum(not run.get("problem") for run in plan["runs"]))
        self.assertEqual([row["failure"] for row in rows if row.get("failure")], [])
        self.assertIn("ok", [row["status"] for row in rows])
        self.assertIn("Quick tour", (self.folder / "out/index.html").read_text())

    def test_the_python_module_runs_from_its_folder(self):
        python = setting("CLAB_SCIPY_PYTHON")
        if not python:
            self.skipTest("SciPy is absent: install python3-scipy")
        printed = self.call("env", f"PYTHONPATH={self.prefix}/lib/python3/dist-packages", python,
                            "-B", self.prefix / "share/doc/contactlab/examples/prototype.py")
        self.assertIn("momentum [timed in Python]", printed)

    def test_every_study_is_shipped(self):
        self.assertEqual([study["file"] for study in self.listed("studies")],
                         [f"{self.prefix}/share/contactlab/studies/{file.name}"
                          for file in sorted((ROOT / "experiments").glob("*.yaml"))])

    def test_the_peers_of_the_build_are_found_through_a_link_to_the_program(self):
        (self.folder / "link").symlink_to(self.prefix / "bin/contactlab")
        solvers = self.listed("solvers", "./link")
        self.assertEqual(solvers, self.listed("solvers", BUILD / "contactlab"))
        for solver in filter(lambda solver: solver["engine"], solvers):
            self.call("./link", "run", "stack:2", "--steps=5", "--solver", solver["name"])

    def test_an_optional_peer_that_lacks_its_library_is_left_out(self):
        module = self.libraries / "contactlab/peers/chipmunk.so"
        if not module.exists():
            self.skipTest("chipmunk is not built")
        shutil.copy(self.prefix / "bin/contactlab", self.folder)
        (self.folder / "peers").mkdir()
        (self.folder / "peers/chipmunk.so").write_bytes(
            module.read_bytes().replace(b"libchipmunk.so", b"libvanished.so"))
        (self.folder / "study.yaml").write_text(
            "{scenes: stack:1, solvers: [si, {name: chipmunk, optional: true}]}")
        self.assertRegex(self.call("./contactlab", "suite", "study.yaml", "--dry-run"),
                         "Left out: chipmunk .*libvanished")

    def test_a_plug_in_builds_and_runs(self):
        self.assertIn("mine", self.shell(commands_under("install.md", "Plug-ins")))

    def test_the_manual_page_has_every_line_of_help(self):
        page = self.call("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n",
                         self.prefix / "share/man/man1/contactlab.1")
        self.assertNotIn("warning", page)
        commands = re.findall(r"^  (\w+)  ", self.call("contactlab", "--help"), re.M)
        self.assertIn("suite", commands)
        for command in commands:
            for line in self.call("contactlab", command, "--help").splitlines():
                self.assertIn("".join(line.removeprefix("Usage:").split()), "".join(page.split()))


class Completion(InstalledTest):
    def complete(self, line):
        """Splits the line as bash does."""
        words = ["contactlab", *re.findall(r"[=:]|[^ =:]+|(?<= )$", line)]
        current = words[-1].strip("=:")
        return self.call("bash", "-c", f"""
            source "$PREFIX/share/bash-completion/completions/contactlab"
            COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
            _contactlab contactlab {shlex.quote(current)}
            printf '%s\\n' "${{COMPREPLY[@]}}" """).splitlines()

    def test_it_offers_what_fits_the_place(self):
        (self.folder / "quiet place").mkdir()
        (self.folder / "quilt.yaml").touch()
        for line, offers in [
            ("co", ["compare", "converge"]),
            ("--v", ["--version"]),
            ("run --tr", ["--trace", "--trace-every"]),
            ("compare --tr", [""]),
            ("run --json sta", ["stack"]),
            ("run stack:3 --solver sof", ["soft", "soft-stiff"]),
            ("converge --history=nn", ["nncg"]),
            ("run --narrowphase ", ["sat", "gjk-epa"]),
            ("run --precision=", ["f32", "f64"]),
            ("run --steps ", [""]),
            ("run stack:", [""]),
            ("run --out qui", ["quiet place"]),
            ("render --out qui", ["quiet place", "quilt.yaml"]),
            ("suite qui", ["quick", "quiet place", "quilt.yaml"]),
            ("report qui", ["quiet place"]),
            ("list s", ["scenes", "solvers", "studies"]),
        ]:
            with self.subTest(line):
                self.assertCountEqual(self.complete(line), offers)
