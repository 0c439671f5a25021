"""The installed library, as another project meets it."""

import re
import shutil

from installed import HERE, ROOT, InstalledTest, commands_under, setting

RESTS = "the ball rests at y = 0.5\n"
SONAME = "libcontactlab.so.0"
STRICT = ("-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror")


class Linking(InstalledTest):
    def follow_manual(self, heading):
        shutil.copytree(self.manual / "examples/library", self.folder, dirs_exist_ok=True)
        return self.shell(commands_under("library.md", heading))

    def test_the_manual_shows_the_example(self):
        for file in ("drop.c", "CMakeLists.txt"):
            self.assertIn((ROOT / "examples/library" / file).read_text(),
                          (ROOT / "docs/library.md").read_text())

    def test_cmake_builds_the_example(self):
        self.assertIn(RESTS, self.follow_manual("With CMake"))
        self.assertIn(SONAME, self.needed("build/drop"))

    def test_pkg_config_builds_the_example_shared_and_static(self):
        self.environment["LD_LIBRARY_PATH"] = str(self.libraries)
        self.assertEqual(self.follow_manual("With pkg-config").count(RESTS), 2)
        self.assertIn(SONAME, self.needed("drop"))
        self.assertEqual(self.needed("drop-static"), [])

    def test_the_example_of_joints_is_in_the_manual_and_swings(self):
        source = ROOT / "examples/library/swing.c"
        excerpt = re.search(r"static clab_status build.*?\n}\n", source.read_text(), re.S).group()
        self.assertIn(excerpt, (ROOT / "docs/library.md").read_text())
        self.environment["LD_LIBRARY_PATH"] = str(self.libraries)
        shutil.copy(source, self.folder)
        said = self.shell("cc swing.c $(pkg-config --cflags --libs contactlab) && ./a.out")
        self.assertEqual(said, "the arm rests at -0.7 rad\n")

    def test_a_project_in_cxx_gets_the_same_bits_from_both_libraries(self):
        self.call("cmake", "-S", HERE / "parent", "-B.")
        self.call("cmake", "--build", ".")
        self.assertNotIn(SONAME, self.needed("with_static"))
        hashes = self.hashes("./with_static")
        self.assertEqual(hashes, self.hashes("./with_contactlab"))

        has_newton = setting("CLAB_NEWTON") == "ON"
        self.assertEqual("newton" in hashes, has_newton)
        self.call("cmake", ".", "-DCOMPONENTS=newton", fails=not has_newton)
        self.assertIn("'euler'", self.call("cmake", ".", "-DCOMPONENTS=euler", fails=True))
        self.assertIn('"99"', self.call("cmake", ".", "-DCOMPONENTS=", "-DVERSION=99", fails=True))


class Interface(InstalledTest):
    def headers(self):
        return sorted((self.prefix / "include/contactlab").glob("*.h"))

    def symbols(self, *words):
        return set(re.findall(r"^\w+ \w (\S+)$", self.call("nm", "--defined-only", *words), re.M))

    def test_the_shared_library_and_the_program_export_what_the_headers_declare(self):
        text = "".join(header.read_text() for header in self.headers())
        declared = set(re.findall(r"^CLAB_API [^(;]*?(\w+)[(;]", text, re.M))
        declared.remove("clab_plugin_entry")  # which a plug-in defines
        self.assertEqual(self.symbols("-D", self.libraries / SONAME), declared)
        self.assertLessEqual(declared, self.symbols("-D", self.prefix / "bin/contactlab"))

    def test_every_global_of_the_static_library_has_the_prefix(self):
        symbols = self.symbols("-g", self.libraries / "libcontactlab.a")
        self.assertEqual({name.split("_")[0] for name in symbols}, {"clab"})

    def test_each_header_compiles_alone_as_c_and_as_cxx(self):
        for header in self.headers():
            (self.folder / f"{header.stem}.c").write_text(f"#include <contactlab/{header.name}>\n")
        sources = [*self.folder.iterdir(), HERE / "hashes.c"]
        for language, standard in ("c", "c99"), ("c", "c11"), ("c++", "c++11"), ("c++", "c++20"):
            self.call("cc", "-x", language, f"-std={standard}", *STRICT,
                      f"-I{self.prefix}/include", *sources)

    def test_the_exporters_are_installed_and_need_nothing_of_the_library(self):
        for name in ("box2d3_export.h", "box2d2_export.h"):
            self.assertNotRegex((self.prefix / "include" / name).read_text(),
                                r'#include ("|<contactlab)')

    def test_one_header_includes_all(self):
        included = self.call("cc", "-M", f"-I{self.prefix}/include", HERE / "hashes.c")
        for header in self.headers():
            self.assertIn(str(header), included)
