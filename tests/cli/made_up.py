"""Folders of made-up records, whose rankings can be worked out by hand."""

import json

MACHINE = {"cpu": "Abacus", "cores": 2, "compiler": "cc", "flags": "-O2"}
SERIES = "time,drift_max,jitter_linear\n0.1,0,0\n0.2,0.01,0.1\n0.3,0.02,0.05\n"
HOSTILE = ['=1+1 "it\'s" `touch made` 積み木', "</td></script><script>alert(1)</script>",
           "@data $1 \\n\\101 %s #a &amp; a_b^{c}"]


def step(label, drift, seed=2, **changes):
    return {"kind": "step", "solver": "si:iterations=5", "label": label, "family": label,
            "scene": "tower", "scene_family": "tower", "scene_parameters": {}, "stands": True,
            "bodies": 5, "narrowphase": "sat", "precision": "f32", "threads": 1, "dt": 0.01,
            "steps": 100, "seed": seed, "repeat": 1, "isa": "avx2", "machine": MACHINE,
            "status": "ok", "escaped": 0, "budget": "1 ms", "budget_ms": 1.0, "step_ms": 1.0,
            "drift_max": drift, "drift_peak": drift, "penetration_max": 0.001,
            "state_hash": f"{label} {seed}", **changes}


def seeds(label, drifts, **changes):
    return [step(label, drift, seed, **changes) for seed, drift in enumerate(drifts, 2)]


def solve(label, **changes):
    history = [{"iteration": k, "ms": 0.1 * k, "residual": 10.0 ** -k} for k in range(9)]
    return {"kind": "solve", "label": label, "family": label, "problem": "heap", "threads": 1,
            "precision": "f64", "isa": "avx2", "machine": MACHINE, "seed": 1, "repeat": 1,
            "status": "ok", "converged": True, "iterations": 8, "ms": 0.8, "residual": 1e-8,
            "history": history, **changes}


def store(folder, records, **study):
    origin = {"format": 1, "version": "0", "study": "0123", "build": "4567", "plugins": []}
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    (folder / "series.csv").write_text(SERIES)
    (folder / "flat.csv").write_text(SERIES.replace("0.02", "0.01"))
    (folder / "study.json").write_text(json.dumps(
        {**origin, "name": "made up", "runs": len(records), "solvers": [], **study}))
    for number, record in enumerate(records, 1):
        (folder / "runs" / f"{number:06}.json").write_text(
            json.dumps({**record, **origin, "run": number}))
