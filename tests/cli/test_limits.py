"""Input that is past a limit, and machines that have less than is asked of them."""

import json
import os
import resource
import subprocess

from program import BOX, PATIENCE, PROGRAM
from studies import StudyTest

CROWDED = "too many shapes lie in one place"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


def on_one_processor():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def with_stacks_too_large_to_map():
    resource.setrlimit(resource.RLIMIT_STACK, (2**42, resource.RLIM_INFINITY))


def with_one_gigabyte():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


class Limits(StudyTest):
    def written(self, text):
        (self.folder / "written.yaml").write_text(text)
        return "written.yaml"

    def heap(self, kind="dynamic"):
        return self.written(f"bodies:\n- &b {{type: {kind}, shapes: [{{box: [1, 1]}}]}}\n"
                            + "- *b\n" * 2000)

    def run_after(self, preparation, *words, **environment):
        others = {key: value for key, value in os.environ.items() if not key.startswith("OMP_")}
        return subprocess.run([PROGRAM, "run", *words, "--json"], env={**others, **environment},
                              preexec_fn=preparation, capture_output=True, text=True,
                              timeout=PATIENCE)

    def test_a_scene_of_too_many_bodies_is_refused_before_it_is_built(self):
        self.assert_refused(["run", "pyramid:1000000"], "limit of 4000000 bodies")

    def test_an_alias_bomb_is_refused_as_a_scene_and_as_a_study(self):
        self.assert_refused(["run", self.written(BOMB)], "aliases expand past the limit")
        self.assert_refused(["suite", self.written(BOMB), "--dry-run"], "aliases expand")

    def test_every_command_refuses_a_heap_in_one_place(self):
        for line in ("run", "inspect", "profile", "converge --at=1", "render --out=a.html"):
            with self.subTest(line):
                self.assert_refused([*line.split(), self.heap()], CROWDED, "1048024 pairs")
        self.suite(self.study(scenes=[self.heap()], replay="none"))
        row, = self.rows("out/runs.csv")
        self.assertEqual(row["status"], "refused")
        self.assertIn(CROWDED, row["failure"])

    def test_shapes_that_make_no_contacts_count_too(self):
        self.assert_refused(["run", self.heap("static")], CROWDED)
        one_body = "bodies:\n- shapes:\n  - &s {circle: 1}\n" + "  - *s\n" * 2000
        self.assert_refused(["run", self.written(one_body)], CROWDED)

    def test_long_thin_planks_on_top_of_each_other_are_no_heap(self):
        planks = [{"position": [0, i / 50], "shapes": [{"box": [100, 0.01]}]} for i in range(2000)]
        self.call("run", self.scene(bodies=planks), "--steps=1")

    def test_a_plank_under_thousands_of_boxes_is_counted_before_its_matrix_is_made(self):
        # The 9,000 points on the plank make 81 million blocks of W, which take 2.9 GB.
        boxes = [{**BOX, "position": [2 * i - 4500, 0.499]} for i in range(4500)]
        plank = {"position": [0, -0.5], "shapes": [{"box": [9002, 1]}]}
        scene = self.scene(bodies=[plank, *boxes], gravity=[0, 0])
        too_many = "max_points), and this problem has 9000"
        for line, code, cause in (("run --steps=1 --solver=lemke", 2, too_many),
                                  ("converge --at=1 --solver=lemke", 2, too_many),
                                  ("freeze --at=1 --out=p.hdf5", 0, ""),
                                  ("run --steps=1 --solver=newton", 0, "")):
            done = subprocess.run([PROGRAM, *line.split(), scene], cwd=self.folder, text=True,
                                  preexec_fn=with_one_gigabyte, capture_output=True,
                                  timeout=PATIENCE)
            if "Sanitizer" in done.stderr:
                self.skipTest("the sanitizer needs more address space")
            with self.subTest(line):
                self.assertEqual(done.returncode, code, done.stderr)
                self.assertIn(cause, done.stderr)

    def test_no_more_threads_run_than_there_are_processors(self):
        words = ("pyramid:40", "--steps=2")
        done = self.run_after(on_one_processor, *words, "--threads=256")
        self.assertIn("1 of the 256 threads run", done.stderr)
        self.assertEqual(json.loads(done.stdout)["state_hash"],
                         self.document("run", *words)["state_hash"])

    def test_a_thread_that_cannot_start_is_an_error(self):
        try:
            done = self.run_after(with_stacks_too_large_to_map, "pyramid:40", "--steps=2",
                                  "--threads=64", OMP_NUM_THREADS="64")
        except subprocess.SubprocessError:
            self.skipTest("the limit on the stack cannot be raised")
        if "Sanitizer" in done.stderr:
            self.skipTest("the sanitizer needs the usual layout of memory")
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("of 64 threads could start", done.stderr)
