"""Writes a 3D problem: unequal spheres, close-packed on a floor, in one step under gravity."""

import argparse
from typing import Any

import numpy as np
import scipy.sparse  # type: ignore
from scipy.spatial import cKDTree  # type: ignore

import contactlab

RADIUS, DT, GRAVITY = 0.5, 1 / 60, 10


def lattice(side: int, random: Any) -> Any:
    """Face-centred cubic, layer by layer, and slightly out of place."""
    points = np.indices((side,) * 3).reshape(3, -1).T[:, ::-1]
    centres = points[points.sum(axis=1) % 2 == 0] * RADIUS * np.sqrt(2)
    return centres + random.uniform(-0.02, 0.02, centres.shape)


def jacobian(count: int, bodies: Any, frames: Any, sign: float) -> Any:
    """The rows of one side of each contact. The normal points to the side with a sign of 1."""
    arms = -sign * RADIUS * frames[:, :1]
    blocks = sign * np.concatenate([frames, np.cross(arms, frames)], axis=2)
    return scipy.sparse.bsr_matrix(
        (blocks[bodies >= 0], bodies[bodies >= 0], np.r_[0, np.cumsum(bodies >= 0)]),
        shape=(3 * len(bodies), 6 * count))


def packing(contacts: int, friction: float, seed: int) -> contactlab.Problem:
    random = np.random.default_rng(seed)
    side, pairs = 1, np.zeros((0, 2), int)
    while len(pairs) < contacts:
        side += 1
        centres = lattice(side, random)
        floor = [(-1, body) for body in np.flatnonzero(centres[:, 2] < RADIUS)]
        pairs = np.array(floor + sorted(cKDTree(centres).query_pairs(2.2 * RADIUS)))
    a, b = pairs[np.argsort(pairs[:, 1], kind="stable")[:contacts]].T
    normals = np.where(a[:, None] < 0, [0, 0, 1], centres[b] - centres[a])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    tangents = np.cross(normals, [1, 0, 0])
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    frames = np.stack([normals, tangents, np.cross(normals, tangents)], axis=1)

    count = len(centres)
    J = (jacobian(count, a, frames, -1) + jacobian(count, b, frames, 1)).tocsr()
    masses = np.outer(random.uniform(0.5, 2, count), [1] * 3 + [0.4 * RADIUS**2] * 3).ravel()
    velocities = random.normal(0, 0.01, (count, 6)) - [0, 0, GRAVITY * DT, 0, 0, 0]
    return contactlab.Problem(J @ scipy.sparse.diags(1 / masses) @ J.T, J @ velocities.ravel(),
                              np.full(contacts, friction), from_masses=True,
                              name=f"{contacts} contacts of spheres")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contacts", type=int)
    parser.add_argument("file")
    parser.add_argument("--friction", type=float, default=0.3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.contacts < 1:
        parser.error("contacts must be at least 1")
    packing(options.contacts, options.friction, options.seed).save(options.file)


if __name__ == "__main__":
    main()
