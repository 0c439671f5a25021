"""Frozen contact problems, their solvers and 2D scenes, from Python. See docs/python.md."""

from ._native import Error
from ._problem import Problem, Result, load_problem
from ._solving import converge
from ._world import World

__all__ = ["Error", "Problem", "Result", "World", "converge", "load_problem"]
