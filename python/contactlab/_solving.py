"""A race of solvers over problems, with the page, plots and tables of `contactlab converge`."""

import ctypes
import json
import math
import os
from typing import Any, Iterable, Iterator, Mapping, Optional, Union

from . import _native as native
from ._native import Error, Path
from ._problem import Problem, Solver, load_problem

Source = Union[Problem, Path]

OF_THE_PROBLEM = ("precision", "isa", "threads", "dimension", "contacts", "joint_rows",
                  "tolerance", "max_iterations", "measure", "seconds")


def _labelled(solvers: Union[Mapping[str, Solver], Iterable[Solver]]) -> dict[str, Solver]:
    pairs = list(solvers.items()) if isinstance(solvers, Mapping) else [
        (each if isinstance(each, str) else getattr(each, "__name__", "solver"), each)
        for each in ([solvers] if isinstance(solvers, str) else solvers)]
    labelled = {f"{label} [timed in Python]" if callable(each) else label: each
                for label, each in pairs}
    if not pairs or len(labelled) < len(pairs):
        raise Error("converge needs solvers, each with a name of its own; a dict can name them")
    return labelled


def _problems(sources: Union[Source, Iterable[Source]]) -> Iterator[Problem]:
    for source in [sources] if isinstance(sources, (Problem, str, os.PathLike)) else sources:
        if isinstance(source, Problem):
            yield source
        elif os.path.isdir(source):
            text = ctypes.c_char_p()
            native.list_folder(native.encode(source), ctypes.byref(text))
            yield from map(load_problem, native.take_document(text))
        else:
            yield load_problem(source)


def _race(problem: Problem, name: str, solvers: dict[str, Solver], options: Any) -> Any:
    document: dict[str, Any] = {"format": 1, "file": name, "solvers": []}
    for label, solver in solvers.items():
        record, _ = problem._measure(solver, **options)
        document.update({key: record.pop(key) for key in OF_THE_PROBLEM})
        document["solvers"].append({"label": label, "timed_in_python": callable(solver), **record})
    document["condition"] = problem.condition if math.isfinite(problem.condition) else None
    return document


def converge(problems: Union[Source, Iterable[Source]],
             solvers: Union[Mapping[str, Solver], Iterable[Solver]], *,
             out: Optional[Path] = None, **options: Any) -> list[Any]:
    """Gives a document of `converge --json` for each problem. The options are those of `solve`."""
    labelled = _labelled(solvers)
    documents: list[Any] = []
    for problem in _problems(problems):
        taken = any(each["file"] == problem.name for each in documents)
        name = f"{problem.name} {len(documents) + 1}" if taken else problem.name
        documents.append(_race(problem, name, labelled, options))
    if not documents:
        raise Error("converge needs at least one problem")
    if out is not None:
        native.report(json.dumps(documents).encode(), native.encode(out))
    return documents
