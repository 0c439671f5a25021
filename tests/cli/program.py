"""Drives the program as a user does, each test in a folder of its own."""

import csv
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("CONTACTLAB", ROOT / "build" / "contactlab"))
ENDLESS = ("--steps", "10000000")
PATIENCE = 120  # seconds, so that a hang fails its test

GROUND = {"type": "static", "position": [0, -1], "shapes": [{"box": [20, 2]}]}
BOX = {"position": [0, 0.5], "shapes": [{"box": [1, 1]}]}
# It passes the largest allowed speed within ten steps.
RUNAWAY = {"gravity": [0, -9e5], "bodies": [{**BOX, "velocity": [0, -9e5]}]}
# The upper box has its centre past the edge of the lower one.
TOPPLING = {"stands": True, "bodies": [GROUND, BOX, {**BOX, "position": [0.8, 1.5]}]}

# A box that hangs from a pin, 1 m above its centre.
PINNED = {"bodies": [GROUND, {**BOX, "position": [0, 2]}],
          "joints": [{"type": "revolute", "a": 0, "b": 1, "anchor": [0, 3]}]}
# Each round shape, and a rod of 2 m whose anchors start 2.5 m apart.
AJAR = {"bodies": [{"type": "static", "shapes": [{"chain": [[3, 0], [0, 0], [-3, 1]]},
                                                 {"segment": [[-1, 4], [1, 4]]}]},
                   {"position": [0, 1.5],
                    "shapes": [{"capsule": [[-1, 0], [1, 0]], "radius": 0.2}]},
                   {"position": [2, 1], "shapes": [{"box": [1, 1], "radius": 0.1}]}],
        "joints": [{"type": "distance", "a": 0, "b": 1, "anchor_a": [0, 4], "anchor_b": [0, 0],
                    "length": 2}]}

needs_gnuplot = unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def call(self, *words, code=0, path=None, stdout=subprocess.PIPE):
        """`path` replaces PATH, to hide gnuplot or to put another in its place."""
        environment = os.environ if path is None else {**os.environ, "PATH": str(path)}
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, env=environment, stdout=stdout,
                              stderr=subprocess.PIPE, encoding="utf-8", timeout=PATIENCE)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def document(self, *words, **options):
        return json.loads(self.call(*words, "--json", **options).stdout,
                          parse_constant=refuse_constant)

    def assert_refused(self, words, *causes):
        done = self.call(*words, code=2)
        self.assertEqual(done.stdout, "")
        for cause in causes:
            self.assertIn(cause, done.stderr)

    def scene(self, name="scene.json", **content):
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps({"format": 1, "bodies": [GROUND, BOX], **content}))
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def rows(self, name):
        return list(csv.DictReader(self.read(name).splitlines()))

    def files(self, pattern="*"):
        return sorted(file.name for file in self.folder.glob(pattern))
