"""Runs the smallest of each family of micro-benchmarks. Nothing here asserts a speed."""

import csv
import itertools
import json
import math
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build"
PROGRAM = os.environ.get("CONTACTLAB", BUILD / "contactlab")
BENCH = os.environ.get("CONTACTLAB_BENCH", BUILD / "contactlab-bench")
COMPARE = pathlib.Path("/usr/share/benchmark/compare.py")
PATIENCE = 120  # seconds, so that a hang fails its test

SMALL = "pyramid:[12]0/|pyramids:2/|^narrowphase|^broadphase/.*(pyramid:30|pile:500)/"
ONE_OF_EACH = "/si/pyramid:[12]0/|/sat/box-box/|^broadphase/.*pyramid:30/"
SHAPES = ("circle", "box", "polygon")
ROUND_PAIRS = ("capsule-circle", "capsule-capsule", "capsule-rounded", "rounded-rounded",
               "rounded-polygon", "segment-box", "chain-box")


def call(*words):
    return subprocess.run(words, capture_output=True, encoding="utf-8", timeout=PATIENCE)


def output(*words):
    done = call(*words)
    if done.returncode != 0:
        raise AssertionError(f"exit code {done.returncode}: {done.stderr}")
    return done.stdout


def run(selection, *flags, seconds=1e-9):
    return output(BENCH, f"--benchmark_filter={selection}", f"--benchmark_min_time={seconds}",
                  *flags)


def results(selection, **options):
    return json.loads(run(selection, "--benchmark_format=json", **options))["benchmarks"]


def names(selection="."):
    return run(selection, "--benchmark_list_tests").splitlines()


def listed(kind):
    return json.loads(output(PROGRAM, "list", kind, "--json"))[kind]


def python_with_scipy():
    for python in (sys.executable, "/usr/bin/python3"):
        if os.path.exists(python) and call(python, "-c", "import scipy").returncode == 0:
            return python
    return None


class Names(unittest.TestCase):
    def test_every_solver_has_preparation_sweeps_and_steps(self):
        found = {tuple(name.split("/")[:2]) for name in names()}
        own = [solver for solver in listed("solvers") if solver["steps"] and not solver["engine"]]
        for solver, family in itertools.product(own, ("prepare", "sweep", "store", "step")):
            self.assertIn((family, solver["name"]), found)

    def test_every_narrowphase_has_every_pair_of_shapes(self):
        parts = [name.split("/") for name in names("^narrowphase")]
        wanted = {frozenset(pair) for pair in itertools.product(SHAPES, SHAPES)}
        wanted |= {frozenset(pair.split("-")) for pair in ROUND_PAIRS}
        for narrowphase in listed("narrowphases"):
            found = {frozenset(part[2].split("-")) for part in parts
                     if part[1] == narrowphase["name"]}
            self.assertEqual(found, wanted)

    def test_kernels_are_timed_in_the_baseline_and_the_widest_instruction_set(self):
        widest = json.loads(output(PROGRAM, "run", "stack:1", "--steps", "1", "--json"))["isa"]
        for family in ("prepare/si/", "sweep/si/", "narrowphase/sat/"):
            self.assertLessEqual({"baseline", widest},
                                 {name.split("/")[3] for name in names(family)})

    def test_no_two_benchmarks_share_a_name(self):
        every = names()
        self.assertEqual(len(set(every)), len(every))


class Results(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.rows = results(SMALL)

    def items(self, prefix):
        return {row["items"] for row in self.rows if row["name"].startswith(prefix)}

    def test_every_selected_benchmark_has_finite_figures(self):
        self.assertEqual([row["name"] for row in self.rows], names(SMALL))
        for row, key in itertools.product(self.rows, ("real_time", "items", "per_item")):
            self.assertTrue(0 < row[key] < math.inf, row)

    def test_the_time_of_an_item_is_that_of_an_iteration_over_its_items(self):
        for row in self.rows:
            self.assertEqual(row["time_unit"], "ns")
            self.assertAlmostEqual(1e9 * row["per_item"] * row["items"] / row["real_time"], 1)

    def test_collision_counts_pairs_and_shapes(self):
        self.assertEqual(self.items("narrowphase/"), {2048})
        self.assertEqual(self.items("broadphase/build/"), {30 * 31 // 2 + 1})

    def test_sweeps_count_each_contact_in_each_iteration(self):
        (contacts,) = self.items("prepare/si/pyramid:10/")
        self.assertEqual(self.items("sweep/si/pyramid:10/"), {30 * contacts})

    def test_a_longer_run_repeats_the_same_work(self):
        name = "step/si/pyramid:20/threads:1/"
        first = next(row for row in self.rows if row["name"].startswith(name))
        (longer,) = results(name, seconds=50e-9 * first["real_time"] * first["iterations"])
        self.assertEqual(longer["items"], first["items"])


class OwnScene(unittest.TestCase):
    def test_it_replaces_the_scenes_of_layout_and_storing(self):
        rows = json.loads(run("^(layout|store/si/.*baseline)", "--benchmark_format=json",
                              "--scene=stack:4", "--skip=10"))["benchmarks"]
        self.assertEqual({tuple(row["name"].split("/")[:-1]): row["items"] for row in rows},
                         {("layout", "stack:4"): 4, ("store", "si", "stack:4", "baseline"): 4})

    def test_a_missing_file_is_named(self):
        done = call(BENCH, "--scene", "absent.yaml")
        self.assertEqual(done.returncode, 2)
        self.assertIn("absent.yaml", done.stderr)


class Reports(unittest.TestCase):
    def test_csv_has_the_counters_in_every_row(self):
        rows = list(csv.DictReader(run(ONE_OF_EACH, "--benchmark_format=csv").splitlines()))
        self.assertEqual([row["name"] for row in rows], names(ONE_OF_EACH))
        for row in rows:
            self.assertGreater(float(row["per_item"]), 0)

    def test_compare_py_pairs_the_benchmarks_of_two_files(self):
        python = python_with_scipy()
        if not python or not COMPARE.exists():
            self.skipTest("compare.py or SciPy is absent: install libbenchmark-tools python3-scipy")
        with tempfile.TemporaryDirectory() as folder:
            files = [f"{folder}/{name}.json" for name in ("before", "after")]
            for file in files:
                run(ONE_OF_EACH, f"--benchmark_out={file}", "--benchmark_repetitions=2")
            table = output(python, "-B", COMPARE, "--no-color", "benchmarks", *files)
        for name in names(ONE_OF_EACH):
            self.assertIn(f"{name}_pvalue", table)

    def test_bad_arguments_name_the_cause(self):
        for word, code, cause in (("--benchmark_filter=swep", 2, "selects nothing"),
                                  ("--benchmark_filter=(", 2, "selects nothing"),
                                  ("--benchmark_fliter=si", 2, "--benchmark_fliter=si"),
                                  ("--benchmark_format=jsn", 2, "format or time unit"),
                                  ("--benchmark_out_format=jsn", 2, "format or time unit"),
                                  ("--benchmark_time_unit=h", 2, "format or time unit"),
                                  (f"--benchmark_out={BENCH}/x.json", 1, "/x.json")):
            with self.subTest(word):
                done = call(BENCH, word)
                self.assertEqual((done.returncode, done.stdout), (code, ""))
                self.assertIn(cause, done.stderr)

    def test_an_unknown_flag_keeps_the_old_output(self):
        with tempfile.TemporaryDirectory() as folder:
            old = pathlib.Path(folder, "after.json")
            old.write_text("old")
            self.assertEqual(call(BENCH, f"--benchmark_out={old}", "--fliter=si").returncode, 2)
            self.assertEqual(old.read_text(), "old")

    def test_help_lists_the_flags(self):
        self.assertIn("--benchmark_filter", output(BENCH, "--help"))
