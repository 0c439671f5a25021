"""Races a prototype in NumPy against nncg: prototype.py [PROBLEM.hdf5 ...]"""

import sys
from typing import Any, Iterator

import numpy as np

import contactlab


def project(z: Any, mu: Any) -> Any:
    """Keeps each normal impulse pushing, and each tangent one within its disc."""
    z[:, 0] = np.maximum(z[:, 0], 0)
    length = np.maximum(np.linalg.norm(z[:, 1:], axis=1), 1e-300)
    z[:, 1:] *= np.minimum(mu * z[:, 0] / length, 1)[:, None]
    return z.ravel()


def momentum(problem: contactlab.Problem) -> Iterator[Any]:
    """Projected Jacobi with Nesterov's momentum, which restarts when it points uphill."""
    W, q, n = problem.W, problem.q, problem.dimension
    step = np.repeat(1 / np.asarray(abs(W).sum(axis=1)).reshape(-1, n).max(axis=1), n)
    r = ahead = np.zeros_like(q)
    age = 0
    while True:
        yield r  # the first is the start
        last, r = r, project((ahead - step * (W @ ahead + q)).reshape(-1, n), problem.mu)
        age = 0 if (ahead - r) @ (r - last) > 0 else age + 1
        ahead = r + age / (age + 3) * (r - last)


def main() -> None:
    problems = [contactlab.load_problem(path) for path in sys.argv[1:]]
    if not problems:
        world = contactlab.World("pyramid:10", precision="f64")
        world.step(29)
        problems = [world.freeze()]
    solvers: Any = [momentum, "nncg:warm_start=false"]
    for race in contactlab.converge(problems, solvers, seconds=1, out="out/prototype"):
        for row in race["solvers"]:
            print(f"{race['file']}, {row['label']}: {row['residual']:.1e} m/s after "
                  f"{row['iterations']} iterations, {row['ms']:.3g} ms")
    print("The curves are in out/prototype/converge.html")


if __name__ == "__main__":
    main()
