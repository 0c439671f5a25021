"""A frozen problem, and one solve of it."""

import ctypes
import functools
import inspect
import json
import math
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Optional, Union

import numpy as np
import scipy.sparse  # type: ignore
from numpy.typing import ArrayLike

from . import _native as native
from ._native import Error, Path, Vector

Solver = Union[str, Callable[["Problem"], Any]]

USUAL_ITERATIONS, ENDLESS_ITERATIONS = 10_000, 10**9


@dataclass(frozen=True)
class Result:
    """`history` has an array each for iteration, ms, residual and fclib_error."""

    impulses: Vector
    converged: bool
    iterations: int
    residual: float
    fclib_error: float
    ms: float
    history: dict[str, Vector]


def _vector(name: str, values: ArrayLike, length: int) -> Vector:
    if np.iscomplexobj(values):
        raise Error(f"{name} must be real")
    vector = np.ascontiguousarray(values, np.float64)
    if vector.shape != (length,):
        raise Error(f"{name} must have the shape ({length},), not {vector.shape}")
    return vector


class Problem:
    """Find impulses r such that r and W r + q obey Coulomb's law at every contact.

    A contact has its normal row and then one or two tangent rows. The last `equalities` rows are
    bilateral. `from_masses` says that W is J M^-1 J^T, as the solver convex requires.
    """

    def __init__(self, W: Any, q: ArrayLike, mu: ArrayLike, *, equalities: int = 0,
                 dimension: Optional[int] = None, from_masses: bool = False,
                 name: str = "problem") -> None:
        matrix = scipy.sparse.csr_matrix(W)
        rows, contacts = matrix.shape[0], np.size(mu)
        n = dimension or (rows - equalities) // max(contacts, 1)
        if matrix.shape != (n * contacts + equalities,) * 2 or n not in (2, 3) or equalities < 0:
            raise Error(f"W is {rows} by {matrix.shape[1]}, which is not 2 or 3 rows for each of "
                        f"the {contacts} entries of mu, and {equalities} equalities")
        matrix.data = _vector("W", matrix.data, len(matrix.data))
        blank = scipy.sparse.identity(-equalities % n) * np.mean(matrix.diagonal())
        blocks = scipy.sparse.block_diag([matrix, blank], format="csr").tobsr((n, n))
        blocks.sort_indices()
        owner = native.Owner(native.problem_destroy)
        native.define(n, len(blocks.indptr) - 1, equalities, from_masses,
                      blocks.indptr.astype(np.uintp), blocks.indices.astype(np.int32),
                      np.ascontiguousarray(blocks.data), _vector("q", q, rows),
                      _vector("mu", mu, contacts), owner.place)
        self._adopt(owner, name)

    def _adopt(self, owner: native.Owner, name: str) -> "Problem":
        self._owner, self.name = owner, name
        sizes = np.zeros(4, np.uintp)
        native.sizes(owner, sizes)
        self.dimension, self.contacts, self.equalities, self._length = map(int, sizes)
        self._rows = self.dimension * self.contacts + self.equalities
        vectors = np.zeros(self._rows), np.zeros(self.contacts), np.zeros(self._rows)
        native.vectors(owner, *vectors)
        self.q, self.mu, self.warm_impulses = map(native.read_only, vectors)
        return self

    def __repr__(self) -> str:
        return f"<Problem {self.name!r}: {self.contacts} contacts in {self.dimension}D>"

    @functools.cached_property
    def W(self) -> Any:
        """In compressed rows. It is a copy: changing it changes no problem."""
        n = self.dimension
        first = np.zeros(self._length // n + 1, np.uintp)
        native.matrix(self._owner, first, None, None)
        columns, blocks = np.zeros(first[-1], np.int32), np.zeros((first[-1], n, n))
        native.matrix(self._owner, first, columns, blocks)
        whole = scipy.sparse.bsr_matrix((blocks, columns, first.astype(np.int64)),
                                        shape=(self._length, self._length))
        return whole.tocsr()[:self._rows, :self._rows]

    @functools.cached_property
    def condition(self) -> float:
        """An estimate, from below, of the condition number of W on its range."""
        found = np.zeros(1)
        native.condition(self._owner, found)
        return float(found[0])

    def _own(self, impulses: ArrayLike) -> Vector:
        own = np.zeros(self._length)
        native.own_impulses(self._owner, _vector("the impulses", impulses, self._rows), own)
        return own

    def _errors(self, impulses: ArrayLike) -> Vector:
        errors = np.zeros(2)
        native.errors(self._owner, self._own(impulses), errors)
        return errors

    def residual(self, impulses: ArrayLike) -> float:
        """The largest violation of the law at any contact, in m/s."""
        return float(self._errors(impulses)[0])

    def fclib_error(self, impulses: ArrayLike) -> float:
        return float(self._errors(impulses)[1])

    def save(self, path: Path, impulses: Optional[ArrayLike] = None) -> None:
        """In FCLIB's format, with `impulses` as its solution."""
        native.save(self._owner, native.encode(path), native.encode(self.name),
                    None if impulses is None else self._own(impulses))

    def solve(self, solver: Solver = "newton", **options: Any) -> Result:
        """By a spec such as "pgs:omega=1.3", or by a function that yields its iterates.

        The options are tolerance, measure, max_iterations, seconds and repeats.
        """
        options.setdefault("repeats", 1)
        record, impulses = self._measure(solver, **options)
        if record["status"] == "refused":
            raise Error(record["refusal"])
        errors = np.array([record["residual"], record["fclib_error"]], np.float64)
        history = {key: np.array([each[key] for each in record["history"]], np.float64)
                   for key in ("iteration", "ms", "residual", "fclib_error")}
        return Result(impulses, record["converged"], record["iterations"], float(errors[0]),
                      float(errors[1]), record["ms"], history)

    def _iterates(self, function: Callable[["Problem"], Any]) -> Iterator[ArrayLike]:
        """A function that returns its answer makes one iteration, from zeros."""
        if not inspect.isgeneratorfunction(function):
            yield np.zeros(self._rows)
        answer = function(self)
        if answer is None:
            raise Error("the solver gave None: it must yield its iterates, or return its answer")
        yield from answer if isinstance(answer, Iterator) else [answer]

    def _measure(self, solver: Solver, tolerance: float = 1e-8, measure: str = "residual",
                 max_iterations: Optional[int] = None, seconds: Optional[float] = None,
                 repeats: Optional[int] = None) -> tuple[Any, Vector]:
        if max_iterations is None:
            max_iterations = ENDLESS_ITERATIONS if seconds else USUAL_ITERATIONS
        if not math.isfinite(tolerance + (seconds or 0) + max_iterations):
            raise Error("tolerance, seconds and max_iterations must be finite")
        options = json.dumps({
            "tolerance": float(tolerance), "seconds": float(seconds or 0),
            "max_iterations": max(min(int(max_iterations), ENDLESS_ITERATIONS), -1),
            "repeats": int(repeats or 0),
            "measure": native.choice("measure", measure, ["residual", "fclib_error"])})
        raised: list[BaseException] = []

        def follow(_state: int, solve: int, _error: int) -> int:
            try:
                assert callable(solver)
                for iterate in () if raised else self._iterates(solver):
                    if not native.show_iterate(solve, _vector("an iterate", iterate, self._rows)):
                        break
            except BaseException as exception:  # it cannot pass through C
                raised.append(exception)
            return 0

        function = None
        if callable(solver):
            function = native.SOLVE_FUNCTION(follow)
            self.W  # is made now, and not on the solver's clock
        impulses, text = np.zeros(self._length), ctypes.c_char_p()
        native.solve(self._owner, None if callable(solver) else native.encode(solver), function,
                     options.encode(), impulses, ctypes.byref(text))
        record = native.take_document(text)
        if raised:
            raise raised[0]
        return record, impulses[:self._rows]


def adopt(owner: native.Owner, name: str) -> Problem:
    return Problem.__new__(Problem)._adopt(owner, name)


def load_problem(path: Path) -> Problem:
    """Reads a file in FCLIB's format: local or global, 2D or 3D."""
    owner = native.Owner(native.problem_destroy)
    native.load(native.encode(path), owner.place)
    return adopt(owner, native.encode(path).decode(errors="replace"))
