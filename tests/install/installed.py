"""Installs build/ into an empty prefix and moves it. Each test works in a folder of its own."""

import functools
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
HERE = ROOT / "tests/install"
SCRATCH = tempfile.TemporaryDirectory()
PATIENCE = 1200  # seconds, so that a hang fails its test


def setting(name, build=BUILD):
    return re.search(rf"^{name}:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M).group(1)


def commands_under(page, heading):
    """The first block of commands under a heading of the manual."""
    text = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")[1]
    return re.search(r"```sh\n(.*?)```", text, re.S).group(1)


@functools.cache
def prefix():
    first = pathlib.Path(SCRATCH.name).resolve() / "first"
    subprocess.run(["cmake", "--install", BUILD, "--prefix", first], check=True,
                   stdout=subprocess.DEVNULL)
    return first.rename(first.with_name("moved"))


class InstalledTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(tempfile.mkdtemp(dir=SCRATCH.name))
        self.prefix = prefix()
        self.libraries = self.prefix / setting("CMAKE_INSTALL_LIBDIR")
        self.manual = self.prefix / "share/doc/contactlab"
        self.environment = {
            **os.environ, "PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "LC_ALL": "C",
            "PREFIX": str(self.prefix), "CMAKE_PREFIX_PATH": str(self.prefix),
            "PKG_CONFIG_PATH": f"{self.libraries}/pkgconfig", "OMP_WAIT_POLICY": "passive"}

    def call(self, *words, fails=False):
        """Gives standard output and standard error together."""
        done = subprocess.run(words, cwd=self.folder, env=self.environment, timeout=PATIENCE,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def shell(self, script):
        return self.call("bash", "-ec", script)

    def needed(self, file):
        return re.findall(r"NEEDED.*\[(.*)\]", self.call("readelf", "-d", file))

    def hashes(self, *command):
        lines = [line.split() for line in self.call(*command).splitlines()]
        hashes = {line[0]: line[1:] for line in lines}
        self.assertNotEqual(hashes["si"], hashes["soft"])
        return hashes
