"""Solvers on the vector path, built outside the checkout against the installed kit."""

import json
import re
import shutil

from installed import ROOT, InstalledTest

SCENES = ("pyramid:50", "pile:200", "ragdolls:3")


class Kit(InstalledTest):
    def hash_of(self, scene, solver, *flags):
        record = self.shell(f"contactlab run {scene} --steps 40 --json --plugin mine.so "
                            f"--solver {solver} {' '.join(flags)} 2>/dev/null")
        return json.loads(record)["state_hash"]

    def assert_twins(self, mine, built_in):
        for scene in SCENES:
            for precision in ("--precision=f32", "--precision=f64"):
                expected = self.hash_of(scene, built_in, precision)
                for flag in ("--threads=2", "--isa=scalar", "--isa=baseline"):
                    self.assertEqual(self.hash_of(scene, mine, precision, flag), expected)

    def test_cmake_builds_the_example_which_has_the_bits_of_si(self):
        lines = re.search(r"```cmake\n(.*?)```", (ROOT / "docs/vector.md").read_text(), re.S)
        (self.folder / "CMakeLists.txt").write_text(lines.group(1))
        shutil.copy(self.manual / "examples/plugin_vector.c", self.folder / "mine.c")
        self.shell("cmake -B. && cmake --build . --parallel 2")
        self.assert_twins("vector-si", "si")

    def test_a_copy_of_soft_has_the_bits_of_soft(self):
        source = (self.manual / "solvers/soft.c").read_text()
        (self.folder / "my soft.c").write_text(source.replace('.name = "', '.name = "my-'))
        self.call("contactlab-cc", "my soft.c", "-Wall", "-Werror", "-ffast-math", "-o", "mine.so")
        self.assert_twins("my-soft", "soft")

    def test_a_plug_in_in_plain_c_is_compiled_once(self):
        self.call("contactlab-cc", self.manual / "examples/plugin.c", "-o", "mine.so")
        self.assertNotEqual(self.hash_of("stack:3", "mine"), self.hash_of("stack:3", "si"))

    def test_each_header_of_the_kit_compiles_alone(self):
        for header in (self.prefix / "include/contactlab/kit").glob("*.h"):
            if not header.name.startswith("lanes_"):
                self.call("cc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-xc", "/dev/null",
                          f"-I{self.prefix}/include", "-include", header)

    def test_mistakes_are_named_once_and_lose_nothing(self):
        shutil.copy(self.manual / "examples/plugin_vector.c", self.folder / "a.c")
        (self.folder / "typo.c").write_text("#include <contactlab/kit/lanes.h>\nlames x;\n")
        (self.folder / "branch.c").write_text(
            "#include <contactlab/kit/lanes.h>\nKERNEL int f(lanes x) { return x > 0 ? 1 : 2; }\n")
        for words, cause in [(["a.c"], "name the plug-in"), (["-o", "a.so"], "no C file"),
                             (["a.c", "-o"], "needs a value"), (["b.c", "-ob.so"], "no such file"),
                             (["a.c", "-o", "./a.c"], "would be lost"),
                             (["typo.c", "-o", "a.so"], "unknown type name"),
                             (["branch.c", "-o", "a.so"], "not for every kind of lanes")]:
            self.assertEqual(self.call("contactlab-cc", *words, fails=True).count(cause), 1)
        self.assertIn("contactlab-cc", self.call("cc", "-c", "a.c", f"-I{self.prefix}/include",
                                                 fails=True))
        self.assertEqual({file.name for file in self.folder.iterdir()},
                         {"a.c", "typo.c", "branch.c"})
