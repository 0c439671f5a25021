#!/usr/bin/env python3
"""Repeats the measurements of docs/performance.md and prints them as Markdown tables.

Run it on an idle machine. The things compared take turns, and each ratio is the median over the
rounds, followed by its range, so that a drifting clock or a noisy neighbour hits both sides alike.
"""
import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Callable, Optional, Sequence

Record = dict[str, Any]
Series = list[Record]

LONG_PATIENCE = 600  # s, for a command that makes hundreds of small runs


class Bench:
    def __init__(self, program: Path, rounds: int, problems: Optional[Path],
                 scenes: Sequence[str], steps: int) -> None:
        self.program = program
        self.rounds = rounds
        self.problems = problems
        self.scenes = scenes
        self.steps = steps

    def attempt(self, words: Sequence[Any], seconds: float) -> Optional[Record]:
        """None if the command is refused, or takes longer than `seconds`."""
        try:
            # OpenBLAS would start idle threads, which spin for a while.
            done = subprocess.run([str(self.program), *map(str, words), "--json"], timeout=seconds,
                                  env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                                  capture_output=True, check=False)
        except subprocess.TimeoutExpired:
            return None
        return json.loads(done.stdout) if done.returncode == 0 else None

    def run(self, arguments: str, *paths: str) -> Record:
        done = subprocess.run([str(self.program), "run", *paths, *arguments.split(), "--json"],
                              stdout=subprocess.PIPE, check=False)
        if done.returncode not in (0, 3):  # 3 is a diverged run, which still has a record
            sys.exit(f"measure: failed: contactlab run {' '.join([*paths, arguments])}")
        record: Record = json.loads(done.stdout)
        return record

    def compare(self, scenes: Sequence[str], solver: str) -> Series:
        document = self.attempt(["compare", *scenes, "--solver", solver], LONG_PATIENCE)
        if not document:
            sys.exit(f"measure: failed: contactlab compare {scenes[0]} ... --solver {solver}")
        runs: Series = document["runs"]
        return runs

    def run_twice_at_once(self, arguments: str) -> Record:
        """A record whose step time is that of both runs' steps taken together."""
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(self.run, [arguments] * 2)
        return {**first, "step_ms": 1 / (1 / step_ms(first) + 1 / step_ms(second))}

    def interleave(self, *runs: str | Callable[[], Record]) -> list[Series]:
        """Every other round goes backwards, so that no run always follows the same one."""
        series: list[Series] = [[] for _ in runs]
        for turn in range(self.rounds):
            for index in sorted(range(len(runs)), reverse=turn % 2 == 1):
                run = runs[index]
                series[index].append(self.run(run) if isinstance(run, str) else run())
        return series


def step_ms(record: Record) -> float:
    return float(record["step_ms"])


def solve_ms(record: Record) -> float:
    return float(record["phase_ms"]["solve"])


def median(series: Series, figure: Callable[[Record], float] = step_ms) -> float:
    return statistics.median(map(figure, series))


def ratio(top: Series, bottom: Series, figure: Callable[[Record], float] = step_ms) -> str:
    ratios = [figure(a) / figure(b) for a, b in zip(top, bottom)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def table(heads: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.0f}" if value >= 1000 else f"{value:.3g}"
        return "-" if value is None else str(value)

    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |")
    print(flush=True)


def vector(bench: Bench) -> None:
    """The coloured vector path against the scalar baseline, on pyramid:100."""
    specs = ["si:order=sequential", "si", "si:iterations=45"]
    series = bench.interleave(*(f"pyramid:100 --solver {spec}" for spec in specs))
    figures = ["status", "drift_max", "jitter_linear"]
    table(["solver", "step ms", "solve ms", "solve speed-up", *figures],
          [[f"`{spec}`", median(runs), median(runs, solve_ms), ratio(series[0], runs, solve_ms),
            *(runs[0][key] for key in figures)] for spec, runs in zip(specs, series)])


def threads(bench: Bench) -> None:
    """Two threads against one, over 300 steps. Two separate runs at once show how much a second
    core can give on this machine."""
    rows = []
    for scene, solver in itertools.product(["pyramids:20", "pyramid:100"], ["soft", "si"]):
        run = f"{scene} --solver {solver} --steps 300"
        one, two, apart = bench.interleave(run, f"{run} --threads 2",
                                           partial(bench.run_twice_at_once, run))
        rows.append([f"`{scene}`", f"`{solver}`", median(one), median(two), ratio(one, two),
                     ratio(one, apart)])
    table(["scene", "solver", "1 thread, ms", "2 threads, ms", "speed-up", "of two separate runs"],
          rows)


def busy(bench: Bench) -> None:
    """The time of two threads against one, while other processes keep every core busy."""
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"])
                for _ in range(os.cpu_count() or 1)]
    rows = []
    try:
        for scene, solver in [("pyramid:40", "si"), ("pyramid:100", "soft"), ("pile:3000", "soft")]:
            run = f"{scene} --solver {solver} --steps 300"
            one, two = bench.interleave(run, f"{run} --threads 2")
            rows.append([f"`{scene}`", f"`{solver}`", ratio(two, one)])
    finally:
        for spinner in spinners:
            spinner.kill()
    table(["scene", "solver", "time of two threads against one"], rows)


def plugins(bench: Bench) -> None:
    """The time of the examples, compiled as plug-ins, against the same methods built in."""
    root = Path(__file__).resolve().parent.parent
    copy = (root / "solvers/soft.c").read_text().replace('.name = "soft', '.name = "my-soft')
    pairs = [("vector-si", "si", ["--threads 1", "--threads 2"]),
             ("my-soft", "soft", ["--threads 1", "--threads 2"]),
             ("mine", "si:friction=split", ["--isa scalar"])]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "soft.c").write_text(copy)
        sources = [root / "examples/plugin_vector.c", Path(scratch) / "soft.c",
                   root / "examples/plugin.c"]
        for source, (own, built_in, settings) in zip(sources, pairs):
            plugin = f"{scratch}/{own}.so"
            subprocess.run([f"{bench.program}-cc", source, "-o", plugin], check=True)
            for scene, flags in itertools.product(["pyramid:40", "pile:3000"], settings):
                outside, inside = bench.interleave(
                    *(partial(bench.run, f"{scene} --solver {spec} {flags}", "--plugin", plugin)
                      for spec in (own, built_in)))
                same = outside[0]["state_hash"] == inside[0]["state_hash"]
                rows.append([f"`{own}`", f"`{built_in}`", f"`{scene} {flags}`",
                             ratio(outside, inside), "yes" if same else "no"])
    table(["plug-in", "built in", "run", "time of the plug-in", "same hash"], rows)


def narrowphases(bench: Bench) -> None:
    """The narrowphase's time under soft:keep=0, which finds every manifold in every step."""
    def phase_ms(record: Record) -> float:
        return float(record["phase_ms"]["narrowphase"])

    rows = []
    for scene in ["pyramid:100", "pile:10000", "mixer:6000"]:
        sat, gjk = bench.interleave(*(f"{scene} --solver soft:keep=0 --narrowphase {name}"
                                      for name in ("sat", "gjk-epa")))
        rows.append([f"`{scene}`", median(sat, phase_ms), median(gjk, phase_ms),
                     ratio(gjk, sat, phase_ms)])
    table(["scene", "`sat`, ms", "`gjk-epa`, ms", "ratio"], rows)


STANDING = ["drift_peak", "drift_max", "jitter_linear"]
MOVING = ["penetration_mean", "penetration_max", "escaped"]
YARDSTICKS = {"pyramid:100": STANDING, "pyramids:20": STANDING,
              "tumbler:45": MOVING, "pile:10000": MOVING}


def box2d(bench: Bench) -> None:
    """The time of soft against Box2D 3, both at their defaults."""
    speed = []
    for scene in YARDSTICKS:
        for count in (1, 2):
            ours, theirs = bench.interleave(
                *(f"{scene} --solver {name} --threads {count}" for name in ("soft", "box2d3")))
            speed.append([f"`{scene}`", count, median(ours), median(theirs), ratio(theirs, ours)])
    table(["scene", "threads", "`soft`, ms", "Box2D, ms", "speed-up"], speed)


def against_box2d(bench: Bench, scenes: Sequence[str], steps: int, counts: Sequence[int]) -> None:
    def both(key: str, *series: Series) -> str:
        values = [runs[0][key] for runs in series]
        return ", ".join("-" if value is None else f"{1e3 * value:.3g}" for value in values)

    rows = []
    for scene, count in itertools.product(scenes, counts):
        ours, theirs = bench.interleave(
            *(partial(bench.run, f"--solver {name} --steps {steps} --threads {count}", scene)
              for name in ("soft", "box2d3")))
        rows.append([f"`{Path(scene).stem}`", ours[0]["bodies"], ours[0]["joints"], count,
                     median(ours), median(theirs), ratio(theirs, ours),
                     both("penetration_mean", ours, theirs), both("joint_gap_mean", ours, theirs)])
    table(["scene", "bodies", "joints", "threads", "`soft`, ms", "Box2D, ms", "speed-up",
           "penetration", "joint gap"], rows)


def joints(bench: Bench) -> None:
    """soft against Box2D 3 with joints and round shapes, both at their defaults. The last two
    columns are means in mm, of soft and then of Box2D."""
    against_box2d(bench, ["net:100", "ragdolls:500", "mixer:6000"], 600, (1, 2))


def levels(bench: Bench) -> None:
    """The same on the given scenes, on one thread."""
    against_box2d(bench, bench.scenes, bench.steps, (1,))


def direct(bench: Bench) -> None:
    """direct against Box2D 3 on stiff joints, both at their defaults. Lengths are in mm."""
    scenes = {"wrecking-ball:1000": "joint_gap_peak", "wrecking-ball:1000000": "joint_gap_peak",
              "bridge:160": "joint_gap_peak", "cantilever:20": "drift_peak"}
    rows = []
    for scene, key in scenes.items():
        ours, theirs = bench.interleave(f"{scene} --solver direct", f"{scene} --solver box2d3")
        rows.append([f"`{scene}`", key, 1e3 * ours[0][key], 1e3 * theirs[0][key],
                     ours[0]["energy_change"], ratio(ours, theirs)])
    table(["scene", "figure", "`direct`", "Box2D", "energy_change, J/kg", "time against Box2D"],
          rows)


# The second has the contacts of Box2D's defaults.
RIVALS = {"`soft`": "soft", "`soft` as stiff as Box2D": "soft:hertz=30,damping=10",
          "Box2D": "box2d3"}


def accuracy(bench: Bench) -> None:
    """The drift and the overlap of soft and Box2D 3. Nothing is timed."""
    rows = []
    for scene, figures in YARDSTICKS.items():
        records = [bench.run(f"{scene} --solver {spec}") for spec in RIVALS.values()]
        rows += [[f"`{scene}`", key, *(record[key] for record in records)] for key in figures]
    table(["scene", "figure", *RIVALS], rows)


def families(bench: Bench) -> None:
    """How many of 200 draws of each random family stand. The defaults of soft were chosen on draws
    1 to 200, so these are others. Nothing is timed."""
    def standing(family: str, spec: str) -> int:
        runs = bench.compare([f"{family}:{draw}" for draw in range(1001, 1201)], spec)
        return sum(run["status"] == "ok" for run in runs)

    specs = {**RIVALS, "`soft:keep=0`": "soft:keep=0"}
    table(["family", *specs],
          [[f"`{family}`", *(standing(family, spec) for spec in specs.values())]
           for family in ("column", "wall", "lintel", "mixed")])


def holds(record: Record) -> bool:
    return bool(record["status"] == "ok" and record["drift_max"] <= 0.05
                and record["jitter_linear"] <= 0.001)


def quickest_box2d(bench: Bench) -> str:
    """Box2D caps its frequency at an eighth of the substep rate, and its sag falls with the square
    of that, so the fewest substeps that hold, at the cap, are its quickest setting."""
    for substeps in range(14, 33):
        spec = f"box2d3:substeps={substeps},hertz={7.5 * substeps:g}"
        if holds(bench.run(f"pyramid:100 --solver {spec}")):
            return spec
    sys.exit("measure: no setting of Box2D holds the pyramid")


def stiff(bench: Bench) -> None:
    """The quickest settings that end with pyramid:100 within 0.05 m and 0.001 m/s."""
    specs = [quickest_box2d(bench), "soft:substeps=16,hertz=120,relax=false", "soft-stiff"]
    series = bench.interleave(*(f"pyramid:100 --solver {spec}" for spec in specs))
    table(["solver", "step ms", "speed-up", *STANDING],
          [[f"`{spec}`", median(runs), ratio(series[0], runs), *(runs[0][key] for key in STANDING)]
           for spec, runs in zip(specs, series)])


def keep(bench: Bench) -> None:
    """What keeping manifolds does to soft."""
    rows = []
    for scene, figures in {"stack:20": STANDING, **YARDSTICKS}.items():
        kept, fresh = bench.interleave(f"{scene} --solver soft", f"{scene} --solver soft:keep=0")
        rows.append([f"`{scene}`", ratio(fresh, kept), figures[0],
                     kept[0][figures[0]], fresh[0][figures[0]]])
    table(["scene", "speed-up", "figure", "by default", "with `keep=0`"], rows)


OUR_SOLVERS = [f"{name}:warm_start=false" for name in ("newton", "nncg", "apgd", "si")]
SICONOS_METHODS = [f"siconos:method={name},warm_start=false" for name in ("nsgs", "lemke", "cpg")]
LEAST_CONTACTS = 80
SICONOS_BUDGET = 110  # s, for the whole measurement
PATIENCE = 10  # s, for a command that should take a moment


def solve(bench: Bench, problem: Path, spec: str, seconds: float) -> Optional[Record]:
    """Siconos stops by itself, and so tells how long it has tried in vain."""
    words = ["solve", problem, "--max-iterations", 1_000_000, "--solver"]
    if spec.startswith("siconos"):
        return bench.attempt([*words, f"{spec},seconds={seconds:.3f}"], seconds + 2)
    return bench.attempt([*words, spec], seconds)


def solved(record: Optional[Record]) -> bool:
    return bool(record and record["converged"])


def outcome(record: Optional[Record]) -> str:
    if not record:
        return "refused, or out of time"
    return f"{'solved in' if solved(record) else 'unsolved after'} {record['ms']:.3f} ms"


def best_of(bench: Bench, problem: Path, specs: Sequence[str],
            caps: Sequence[float]) -> tuple[str, Optional[Record]]:
    """The quickest to converge, or else the first. Runs that cannot win are cut short: measuring
    and repeated runs do not take thirty times as long as a solver's own work."""
    best: tuple[str, Optional[Record]] = ("", None)
    least_ms = float("inf")
    for spec, cap in zip(specs, caps):
        record = solve(bench, problem, spec, min(cap, 0.3 + 30 * least_ms / 1e3))
        print(f"{problem.stem}, {spec}: {outcome(record)}", file=sys.stderr)
        if record and solved(record) and record["ms"] < least_ms:
            best, least_ms = (spec, record), record["ms"]
        elif not best[0]:
            best = (spec, record)
    return best


def race(bench: Bench, problem: Path, seconds: float) -> list[tuple[str, Series]]:
    """Finds the best of each side, and lets the two take turns while another round fits in."""
    deadline = time.monotonic() + seconds
    cap = 0.4 * seconds
    sides = [best_of(bench, problem, OUR_SOLVERS, [0.05 * seconds] * len(OUR_SOLVERS)),
             best_of(bench, problem, SICONOS_METHODS, [cap, 0.15 * seconds, 0.1 * seconds])]
    series = [[record] if record else [] for _, record in sides]
    if all(solved(record) for _, record in sides):
        round_seconds = 1.5 * sum(runs[0]["ms"] for runs in series) / 1e3
        for turn in range(1, bench.rounds):
            if time.monotonic() + round_seconds > deadline:
                break
            for side in sorted((0, 1), reverse=turn % 2 == 1):
                record = solve(bench, problem, sides[side][0], cap)
                series[side] += [record] if record and solved(record) else []
    return [(spec, runs) for (spec, _), runs in zip(sides, series)]


def problems_to_race(bench: Bench, scratch: Path) -> list[Path]:
    """Smallest first, so that the time which they leave goes to the larger ones."""
    if not bench.problems or not bench.problems.is_dir():
        sys.exit("measure: siconos needs --problems, a folder of FCLIB files")
    pyramid = scratch / "pyramid:40.hdf5"
    if not bench.attempt(["freeze", "pyramid:40", "--at", 30, "--out", pyramid], PATIENCE):
        sys.exit("measure: could not freeze pyramid:40")
    sizes = {}
    for file in [*bench.problems.resolve().glob("*.hdf5"), pyramid]:
        record = bench.attempt(["solve", file, "--solver=siconos", "--max-iterations=1"], PATIENCE)
        if not record:
            print(f"measure: left out {file.name}: `solve --solver siconos` fails", file=sys.stderr)
        elif record["dimension"] == 2 and record["contacts"] >= LEAST_CONTACTS:
            sizes[file] = record["contacts"]
    if not sizes:
        sys.exit("measure: Siconos takes none of the problems; is that peer built?")
    return sorted(sizes, key=sizes.__getitem__)


def solver_ms(record: Record) -> float:
    return float(record["ms"])


def race_row(ours: tuple[str, Series], theirs: tuple[str, Series]) -> tuple[list[Any], float]:
    """The cells and the speed-up, which is 0 if there is none to state."""
    if not ours[1] or not solved(ours[1][0]) or not theirs[1]:
        return ["none converged" if theirs[1] else "Siconos failed", *[None] * 5], 0
    times = [median(runs, solver_ms) for _, runs in (ours, theirs)]
    bound = "" if solved(theirs[1][0]) else "over "
    names = [spec.replace("siconos:method=", "").replace(",", ":").split(":")[0]
             for spec, _ in (ours, theirs)]
    return [f"`{names[0]}`", times[0], "none converged" if bound else f"`{names[1]}`",
            f"{bound}{times[1]:.5g}", f"{bound}{times[1] / times[0]:.1f}",
            min(len(ours[1]), len(theirs[1]))], times[1] / times[0]


def siconos(bench: Bench) -> None:
    """Time to a residual of 1e-8 m/s from a cold start: our best solver against Siconos's best."""
    deadline = time.monotonic() + SICONOS_BUDGET
    rows, ratios = [], []
    with tempfile.TemporaryDirectory() as scratch:
        problems = problems_to_race(bench, Path(scratch))
        for index, problem in enumerate(problems):
            share = max(deadline - time.monotonic(), 1) / (len(problems) - index)
            cells, speed_up = race_row(*race(bench, problem, share))
            rows.append([f"`{problem.stem}`", *cells])
            ratios.append(speed_up)
    table(["problem", "ours", "ms", "Siconos", "ms", "speed-up", "rounds"], rows)
    if all(ratios):
        bound = "over " if any(row[-2].startswith("over") for row in rows) else ""
        print(f"Geometric mean of the speed-ups: {bound}{statistics.geometric_mean(ratios):.1f}\n")


SICONOS_IN_3D = [*(f"local={name}" for name in
                   ("hybrid", "newton", "projection", "iterated", "quartic")),
                 "method=prox", "method=nsn-ac", "method=nsn-ac,line_search=false", "method=admm"]


def solve_to_fclib_error(bench: Bench, file: Path, spec: str, seconds: float) -> Optional[Record]:
    return bench.attempt(["solve", file, "--solver", spec, "--measure=fclib_error", "--repeats=1",
                          "--seconds", seconds], LONG_PATIENCE)


def best_of_siconos(bench: Bench, file: Path) -> Optional[str]:
    """A method that needs over half a second, or longer than the best so far, is cut short."""
    best, least = None, 0.5
    for spec in (f"siconos:seconds=2,{setting}" for setting in reversed(SICONOS_IN_3D)):
        record = solve_to_fclib_error(bench, file, spec, least)
        if record and solved(record):
            best, least = spec, record["ms"] / 1e3
    return best


def fclib(bench: Bench) -> None:
    """Time to an fclib_error of 1e-8 on 3D problems: newton against Siconos's best method."""
    def timed(file: Path, spec: str) -> Record:
        return solve_to_fclib_error(bench, file, spec, 2) or sys.exit(f"measure: {spec} failed")

    rows, ratios = [], []
    for file in sorted(bench.problems.glob("*.hdf5") if bench.problems else []):
        if (bench.attempt(["inspect", file], PATIENCE) or {}).get("dimension") != 3:
            continue
        rival = best_of_siconos(bench, file)
        ours, *theirs = bench.interleave(
            *(partial(timed, file, spec) for spec in ("newton", rival) if spec))
        cells: list[Any] = [f"`{file.stem}`", median(ours, solver_ms) if solved(ours[0]) else None]
        if rival and solved(ours[0]):
            ratios.append(median(theirs[0], solver_ms) / median(ours, solver_ms))
            cells += [f"`{rival.partition(',')[2]}`", median(theirs[0], solver_ms), ratios[-1]]
        rows.append([*cells, None, None, None][:5])
    table(["problem", "`newton`, ms", "Siconos's best", "ms", "speed-up"], rows)
    if ratios:
        print(f"Geometric mean of the speed-ups: {statistics.geometric_mean(ratios):.1f}\n")


def choice(bench: Bench) -> None:
    """Every solver at its defaults, with its time on pyramid:20, then drift_peak in mm or, for the
    pile, penetration_mean in mm."""
    scenes = {"stack:20": "drift_peak", "pyramid:20": "drift_peak", "mass-ratio:1000": "drift_peak",
              "mass-ratio:1000000": "drift_peak", "pile:300": "penetration_mean"}

    def cell(scene: str, solver: str) -> str:
        record = bench.run(f"{scene} --solver {solver}")
        stood = record["status"] == "ok"
        return f"{1e3 * record[scenes[scene]]:.3g}" if stood else str(record["status"])

    solvers = "si pgs jacobi nncg apgd ngs soft soft-stiff xpbd avbd newton admm convex".split()
    times = bench.interleave(*(f"pyramid:20 --solver {solver}" for solver in solvers))
    table(["solver", "time against `si`", *(f"`{scene}`" for scene in scenes)],
          [[f"`{solver}`", ratio(runs, times[0]), *(cell(scene, solver) for scene in scenes)]
           for solver, runs in zip(solvers, times)])


MEASUREMENTS = {measure.__name__: measure for measure in
                [choice, box2d, joints, levels, direct, accuracy, families, stiff, keep, vector,
                 threads, busy, plugins, narrowphases, siconos, fclib]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"any of {', '.join(MEASUREMENTS)}; default: all")
    parser.add_argument("--rounds", type=int, default=5, help="default: 5")
    parser.add_argument("--problems", type=Path, metavar="FOLDER",
                        help="FCLIB files for siconos and fclib, which are otherwise left out")
    parser.add_argument("--scenes", nargs="+", default=[], metavar="SCENE",
                        help="for levels, which without them is left out of all")
    parser.add_argument("--steps", type=int, default=600, help="of a run of levels; default: 600")
    parser.add_argument("--program", type=Path,
                        default=Path(__file__).resolve().parent.parent / "build" / "contactlab")
    options = parser.parse_args()
    for name in options.names:
        if name not in MEASUREMENTS:
            parser.error(f"unknown measurement {name!r}; there are {', '.join(MEASUREMENTS)}")
    if "levels" in options.names and not options.scenes:
        parser.error("levels needs --scenes")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not options.program.is_file():
        parser.error(f"{options.program} is missing; scripts/demo builds it")

    bench = Bench(options.program.resolve(), options.rounds, options.problems, options.scenes,
                  options.steps)
    probe = bench.run("stack:1 --steps 1")
    machine = probe["machine"]
    print(f"{machine['cpu']}, {machine['cores']} cores, {probe['isa']}, {machine['compiler']}; "
          f"{options.rounds} rounds\n")
    needs = {"siconos": options.problems, "fclib": options.problems, "levels": options.scenes}
    possible = [name for name in MEASUREMENTS if needs.get(name, True)]
    for name in options.names or possible:
        print(*str(MEASUREMENTS[name].__doc__).split(), end="\n\n")
        MEASUREMENTS[name](bench)


if __name__ == "__main__":
    main()
