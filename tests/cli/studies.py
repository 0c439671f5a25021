"""What the tests of studies share."""

import json
import os

from program import PROGRAM, ProgramTest

FAULTY = "--plugin=" + os.path.join(os.path.dirname(PROGRAM), "tests", "study", "faulty.so")
RIVALS = FAULTY.replace("faulty.so", "rivals.so")
SMALL = {"format": 1, "name": "small", "scenes": ["stack:2"], "solvers": ["si"], "steps": 5}


def is_measured(column):
    return "_ms" in column or column in ("ms", "busy", "solves", "peak_memory_mb")


class StudyTest(ProgramTest):
    """It hides gnuplot, which would take most of the time."""

    def study(self, file="study.yaml", **keys):
        (self.folder / file).parent.mkdir(exist_ok=True)
        (self.folder / file).write_text(json.dumps({**SMALL, **keys}))
        return file

    def suite(self, file, *words, out="out", **options):
        return self.document("suite", file, "--out", out, *words, path="", **options)

    def plan(self, text, *words):
        (self.folder / "typed.yaml").write_text(text, encoding="utf-8")
        return self.document("suite", "typed.yaml", "--dry-run", *words)

    def figures(self, out="out", table="runs.csv"):
        """The rows, times and memory aside."""
        return [{key: cell for key, cell in row.items() if not is_measured(key)}
                for row in self.rows(f"{out}/{table}")]
