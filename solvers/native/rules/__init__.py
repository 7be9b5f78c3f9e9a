"""Compiles the rules of games and search problems to machine code. docs/kernels.md explains how."""

from solvers.native.rules.code import NotLowered
from solvers.native.rules.machines import NativeFormula, NativeGame, NativeProblem, native_game, native_problem

__all__ = ["NativeFormula", "NativeGame", "NativeProblem", "NotLowered", "native_game", "native_problem"]
