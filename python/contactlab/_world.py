"""A 2D scene that is stepped."""

import ctypes

from . import _native as native
from ._native import Error, Path
from ._problem import Problem, adopt


class World:
    """A scene file, or a built-in scene such as "pyramid:10".

    x, y, angle, vx, vy and omega have an entry for each body. They are read-only views, which
    change as the world steps.
    """

    def __init__(self, scene: Path, solver: str = "si", *, narrowphase: str = "sat",
                 precision: str = "f32", threads: int = 1, seed: int = 1,
                 dt: float = 1 / 60) -> None:
        if not (0 <= seed < 2**32 and 0 < threads < 2**31):
            raise Error("seed must be from 0 to 4294967295, and threads at least 1")
        self._owner = native.Owner(native.world_destroy)
        native.world_create(*map(native.encode, (scene, solver, narrowphase)),
                            native.choice("precision", precision, ["f32", "f64"]), threads, seed,
                            self._owner.place)
        self._scene, self.dt, self.steps = str(scene), dt, 0
        addresses = (ctypes.c_size_t * 6)()
        count = native.world_bodies(self._owner, addresses)
        self.x, self.y, self.angle, self.vx, self.vy, self.omega = (
            self._owner.view(address, count) for address in addresses)

    def step(self, count: int = 1) -> None:
        for _ in range(count):
            native.world_step(self._owner, self.dt, False, None)
            self.steps += 1

    def freeze(self, push_out: bool = False) -> Problem:
        """Takes the next step, and gives its problem."""
        problem = native.Owner(native.problem_destroy)
        native.world_step(self._owner, self.dt, push_out, problem.place)
        self.steps += 1
        return adopt(problem, f"{self._scene} at {self.steps}")

    @property
    def state_hash(self) -> str:
        return f"{native.world_hash(self._owner):016x}"
