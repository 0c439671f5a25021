#!/usr/bin/env python3
"""Repeats the measurements of docs/diff.md: how often `diff` is right about known changes.

It builds the example plug-in in four variants under one name, and runs a small study with each in
every round. Each unchanged set is then compared with the sets of all the other rounds.
"""
import argparse
import contextlib
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple

Document = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]

STUDY = """\
format: 1
name: diff
scenes: ["pyramid:8", "pile:60"]
solvers: [mine, si, soft]
seeds: {seeds}
repeats: {repeats}
steps: 150
"""

# The example's step, with BEFORE put before it, and stretched by the share DELAY of its own time.
PLUGIN = """\
#define clab_plugin_entry example_entry
#include "examples/plugin.c"
#undef clab_plugin_entry
#include "common/clock.h"

static clab_status changed_step(void *state, clab_step *step, clab_error *error) {
    double *values = state;
    BEFORE;
    const double start = clab_now();
    const clab_status status = take_step(values, step, error);
    const double end = start + (clab_now() - start) * (1 + DELAY);
    while (clab_now() < end) {}
    return status;
}

const clab_plugin *clab_plugin_entry(void) {
    static clab_solver solver;
    static const clab_solver *const solvers[] = {&solver};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 1, NULL, 0};
    solver = SOLVER;
    solver.step = changed_step;
    return &plugin;
}
"""


def passes(document: Document) -> bool:
    return bool(document["passed"])


def names(verdict: str) -> Callable[[Document], bool]:
    return lambda document: any((change["label"], change["verdict"]) == ("mine", verdict)
                                for change in document["changes"])


class Variant(NamedTuple):
    name: str
    before: str
    delay: float
    wanted: str
    is_right: Callable[[Document], bool]


VARIANTS = [
    Variant("unchanged", "", 0, "passes", passes),
    Variant("other rounding", "values[OMEGA] = 1 + 1e-7", 0, "passes", passes),
    Variant("30% slower", "", 0.3, "names it slower", names("slower")),
    Variant("10 sweeps for 30", "values[ITERATIONS] = 10", 0, "names it worse", names("worse")),
]


def build(variant: Variant, plugin: Path) -> None:
    subprocess.run([os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", f"-I{ROOT}",
                    f"-I{ROOT}/core", f"-I{ROOT}/core/include", f"-DBEFORE={variant.before}",
                    f"-DDELAY={variant.delay}", "-xc", "-", "-o", plugin, "-lm"],
                   input=PLUGIN, text=True, check=True)


@contextlib.contextmanager
def crowd(count: int) -> Iterator[None]:
    """Keeps that many processes busy."""
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def call(program: Path, *words: Any) -> Document:
    # An empty PATH hides gnuplot, whose plots would take longer than the runs.
    done = subprocess.run([program, *words, "--json"], env={**os.environ, "PATH": ""},
                          capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"measure_diff: {done.stderr}")
    document: Document = json.loads(done.stdout)
    return document


def take_sets(options: argparse.Namespace, folder: Path) -> None:
    study = folder / "study.yaml"
    study.write_text(STUDY.format(seeds=options.seeds, repeats=options.repeats))
    for number, variant in enumerate(VARIANTS):
        build(variant, folder / f"{number}.so")
    for turn in range(options.rounds):
        with crowd(options.busy if turn % 2 else 0):
            for number in range(len(VARIANTS)):
                call(options.program, "suite", study, "--plugin", folder / f"{number}.so",
                     "--out", folder / f"{number}-{turn}")


def print_table(options: argparse.Namespace, folder: Path) -> None:
    print("| new set | right if `diff` | right | median `resolution_percent` |\n|---|---|---|---|")
    for number, variant in enumerate(VARIANTS):
        choose = itertools.permutations if number else itertools.combinations
        documents = [call(options.program, "diff", folder / f"0-{old}", folder / f"{number}-{new}")
                     for old, new in choose(range(options.rounds), 2)]
        right = sum(map(variant.is_right, documents))
        resolution = statistics.median(document["resolution_percent"] for document in documents)
        print(f"| {variant.name} | {variant.wanted} | {right} of {len(documents)} "
              f"| {resolution:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "contactlab")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--busy", type=int, default=0,
                        help="keep this many other processes busy in every second round")
    parser.add_argument("--keep", type=Path,
                        help="store the sets here; those that it holds are not taken again")
    options = parser.parse_args()
    options.program = options.program.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / f"{len(VARIANTS) - 1}-{options.rounds - 1}").exists():
            take_sets(options, folder)
        print_table(options, folder)


if __name__ == "__main__":
    main()
