"""Configures the project against engines that are installed, but broken."""

import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]


class BrokenPeers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="broken peers ")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.build = self.folder / "build"

    def installed_headers(self, variable):
        folder = pathlib.Path(os.environ.get(variable, "NOTFOUND"))
        if not folder.is_dir():
            self.skipTest(f"{variable} was not found")
        return folder

    def cmake(self, *words):
        done = subprocess.run([os.environ.get("CMAKE", "cmake"), *words], encoding="utf-8",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def configure(self, *options):
        """With no peer but those that the options name."""
        others = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                  for name in ("box2d2", "box2d3", "benchmark")]
        return self.cmake("-S", ROOT, "-B", self.build, "-GUnix Makefiles", "-DCLAB_TESTS=OFF",
                          *others, "-DCHIPMUNK_INCLUDE_DIR=", "-DSICONOS_INCLUDE_DIR=", *options)

    def assert_left_out(self, output, peer, cause):
        self.assertRegex(output, f"The peer {peer} is left out: it does not compile or link.\n"
                                 f".*{cause}")
        self.assertNotIn(f"/{peer}.c", (self.build / "compile_commands.json").read_text())

    def test_a_header_that_breaks_later_takes_its_peer_out_of_the_build(self):
        headers = shutil.copytree(self.installed_headers("CHIPMUNK_INCLUDE_DIR") / "chipmunk",
                                  self.folder / "include" / "chipmunk")
        self.configure(f"-DCHIPMUNK_INCLUDE_DIR={headers.parent}")
        self.cmake("--build", self.build, "--target", "chipmunk")
        module = self.build / "peers" / "chipmunk.so"
        self.assertTrue(module.exists())
        (headers / "cpBody.h").write_text("#error half installed\n")
        output = self.cmake("--build", self.build, "--target", "cmake_check_build_system")
        self.assert_left_out(output, "chipmunk", "half installed")
        self.assertFalse(module.exists())

    def test_a_library_without_the_functions_leaves_its_peer_out(self):
        library = self.folder / "libsiconos_numerics.a"
        library.write_text("!<arch>\n")
        output = self.configure(
            f"-DSICONOS_INCLUDE_DIR={self.installed_headers('SICONOS_INCLUDE_DIR')}",
            f"-DSICONOS_LIBRARY={library}")
        self.assert_left_out(output, "siconos", "undefined")
