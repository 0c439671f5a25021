"""What was compiled against interface 1 still works, and would still compile."""

import os
import pathlib
import re
import subprocess

from program import PATIENCE, PINNED, ROOT, ProgramTest

FROZEN = (pathlib.Path(__file__).parent / "interface-1" / "contactlab-1.h").read_text()
DECLARATIONS = re.findall(r"^CLAB_API [^;]*;", FROZEN, re.M)

# These state their size, or the library owns them and hands out no arrays of them.
MAY_GROW = {"clab_bodies", "clab_body", "clab_contacts", "clab_engine", "clab_engine_report",
            "clab_iterate", "clab_plugin", "clab_shape", "clab_solve_options",
            "clab_solver", "clab_solver_needs", "clab_solver_setup", "clab_world_options",
            "clab_world_stats"}
MAY_RISE = {"CLAB_MAX_THREADS", "CLAB_MAX_CARRY"}

# A disc of 2 kg rests on a fixed one, and 4 N pull it up.
DISCS = [{"type": "static", "shapes": [{"circle": 1}]},
         {"position": [0, 1.999], "force": [0, 4],
          "shapes": [{"circle": 1, "density": 2 / 3.141592653589793}]}]


def claim(condition):
    return f'_Static_assert({condition}, "{condition}");'


def struct_claims():
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", FROZEN, re.S):
        old = f"struct old_{name}"
        yield f"{old} {{{body}}};"
        yield claim(f"sizeof({name}) {'>=' if name in MAY_GROW else '=='} sizeof({old})")
        without_arguments = re.sub(r"\(\*(\w+)\)\([^)]*\)", r"\1", body)
        # Later fields take the place of those that were reserved.
        for field in re.findall(r"\b(?!reserved)(\w+)(?:\[\w+\])?[,;]", without_arguments):
            yield claim(f"offsetof({name}, {field}) == offsetof({old}, {field})")
            yield claim(f"__builtin_types_compatible_p(__typeof__((({name} *)0)->{field}), "
                        f"__typeof__((({old} *)0)->{field}))")


def enum_claims():
    for body in re.findall(r"enum \w* ?\{(.*?)\}", FROZEN, re.S):
        yield f"enum {{{body.replace('CLAB_', 'OLD_CLAB_')}}};"
        for name in re.findall(r"CLAB_\w+", body):
            yield claim(f"(int){name} {'>=' if name in MAY_RISE else '=='} (int)OLD_{name}")


class Interface(ProgramTest):
    def run_tool(self, *words, text=None):
        done = subprocess.run(words, input=text, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_every_layout_constant_and_signature_is_as_it_was(self):
        callbacks = re.findall(r"^typedef \w+ \w+\([^;]*;", FROZEN, re.M)
        lines = [*struct_claims(), *enum_claims(), *callbacks, *DECLARATIONS]
        self.assertGreater(len(lines), 400)
        self.run_tool(os.environ["CC"], "-fsyntax-only", f"-I{ROOT}/core/include",
                      f"-I{ROOT}/solvers/include", "-xc", "-",
                      text="\n".join(["#include <contactlab/contactlab.h>", *lines]))

    def test_the_library_exports_every_symbol_that_it_did(self):
        declared = {re.search(r"(\w+)[(;]", line).group(1) for line in DECLARATIONS}
        exported = self.run_tool("nm", "--dynamic", "--defined-only", os.environ["LIBRARY"])
        self.assertEqual(declared - set(re.findall(r"\w+", exported)), {"clab_plugin_entry"})

    def test_the_program_finds_that_the_ground_bears_the_box(self):
        self.assertEqual(self.run_tool(os.environ["PROGRAM_1"]).splitlines(),
                         ["mass 6", "time 0.51", "height 0.499", "points 2", "load 100",
                          "weight 60", "converged 1"])

    def with_plugin(self, command, *words):
        return self.document(command, self.scene(bodies=DISCS), "--dt=0.125", "--precision=f64",
                             "--plugin", os.environ["PLUGIN_1"], *words)

    def test_the_solver_and_the_narrowphase_hold_up_a_disc(self):
        for solver, load in (("upright", 16), ("upright-half", 8), ("upright:share=0.25", 4)):
            self.with_plugin("run", "--solver", solver, "--narrowphase=discs", "--steps=1",
                             "--contacts=points.csv")
            (point,) = self.rows("points.csv")
            self.assertEqual(point["feature"], "7")
            self.assertAlmostEqual(float(point["depth"]), 0.001)
            self.assertAlmostEqual(float(point["normal_impulse"]), load * 0.125)

    def test_the_solver_takes_a_frozen_problem(self):
        self.with_plugin("freeze", "--at=1", "--out=problem.hdf5")
        solved = self.document("solve", "problem.hdf5", "--solver=upright", "--plugin",
                               os.environ["PLUGIN_1"])
        self.assertEqual((solved["iterations"], solved["converged"]), (1, True))

    def test_the_engine_gets_the_force_and_gives_the_pose(self):
        record = self.with_plugin("run", "--solver=lift", "--steps=4")
        self.assertAlmostEqual(record["drift_max"], 4 * 4 * 0.125)
        self.assertEqual(record["contacts"], 5)

    def test_what_they_cannot_know_of_is_refused_and_not_ignored(self):
        capsule = {"bodies": [{"shapes": [{"capsule": [[0, 0], [1, 0]], "radius": 0.5}]}]}
        damped = {"bodies": [{**DISCS[1], "linear_damping": 1}]}
        for scene, flag, cause in [
            (PINNED, "--solver=upright", "upright does not take joints"),
            (PINNED, "--solver=upright-half", "upright-half does not take joints"),
            (PINNED, "--solver=lift", "lift does not take joints"),
            (capsule, "--solver=lift", "lift does not take capsules"),
            (capsule, "--narrowphase=discs", "discs does not take capsules"),
            (damped, "--solver=lift", "lift does not take filters, damping"),
        ]:
            with self.subTest(cause):
                self.assert_refused(["run", self.scene(**scene), flag, "--plugin",
                                     os.environ["PLUGIN_1"]], cause)
