"""Runs HiGHS through its C interface. This is a script, which needs the standard library alone and so starts at once.

OR-Tools' wrappers can neither stop HiGHS nor pass on its solutions as they come, and HiGHS prints on standard output.
The script reads pickles: a problem, and then any number of further rows. It solves after each, and writes pickles:
`("solution", values)`, `("bound", number)`, and last `("end", (status, objective, nodes))`.
A problem that has a `path` is written there instead.
"""

from __future__ import annotations

import ctypes
import math
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_void_p
from typing import IO, Any

_ROWWISE, _INTEGER = 2, 1
_ON_IMPROVEMENT, _ON_PAUSE = 4, 6
_FEASIBLE, _ERROR = 2, -1
_STATUSES = {7: "optimal", 8: "infeasible", 9: "infeasible"}  # 9 is "or unbounded", and every column has bounds
_HINT_NODES, _ALL_NODES = 500, 2**31 - 1
_Callback = ctypes.CFUNCTYPE(None, c_int, c_char_p, c_void_p, c_void_p, c_void_p)


def _array(kind: Any, values: Sequence[float]) -> Any:
    array = (kind * len(values))()
    array[:] = values
    return array


class Highs:
    def __init__(self, problem: dict[str, Any], output: IO[bytes]) -> None:
        self.library = ctypes.CDLL(problem["library"])
        self.library.Highs_create.restype = c_void_p
        self.library.Highs_getCallbackDataOutItem.restype = POINTER(c_double)
        self.library.Highs_getObjectiveValue.restype = c_double
        self.handle = c_void_p(self.library.Highs_create())
        self.problem, self.output, self.width = problem, output, len(problem["costs"])
        self.bound, self.proves = -math.inf, True
        for name, value in {"output_flag": "false", **problem["options"]}.items():
            self.set(name, value)
        sizes = self.width, len(problem["row_low"]), len(problem["entries"])
        limits = [_array(c_double, problem[part]) for part in ("costs", "low", "high", "row_low", "row_high")]
        matrix = (
            _array(c_int, problem["starts"]),
            _array(c_int, problem["columns"]),
            _array(c_double, problem["entries"]),
        )
        kinds = _array(c_int, [_INTEGER] * self.width)
        self.require(
            "passMip", *sizes, _ROWWISE, problem["sense"], c_double(problem["offset"]), *limits, *matrix, kinds
        )
        self.callback = _Callback(self.hear)
        self.require("setCallback", self.callback, None)
        self.require("startCallback", _ON_IMPROVEMENT)
        self.require("startCallback", _ON_PAUSE)

    def call(self, name: str, *arguments: Any) -> Any:
        return getattr(self.library, f"Highs_{name}")(self.handle, *arguments)

    def require(self, name: str, *arguments: Any) -> None:
        if self.call(name, *arguments) == _ERROR:
            sys.exit(f"{name} failed")

    def set(self, name: str, value: object) -> None:
        self.require("setOptionValue", name.encode(), str(value).encode())

    def send(self, kind: str, content: object) -> None:
        pickle.dump((kind, content), self.output)
        self.output.flush()

    def hear(self, event: int, _message: bytes, data: int, _reply: int, _user: int) -> None:
        item = self.library.Highs_getCallbackDataOutItem
        if event == _ON_IMPROVEMENT:
            self.send("solution", item(c_void_p(data), b"mip_solution")[: self.width])
        elif self.proves and self.bound < (bound := item(c_void_p(data), b"mip_dual_bound")[0]) < math.inf:
            self.bound = bound
            self.send("bound", bound)

    def run(self) -> list[float] | None:
        self.call("run")
        status, values = c_int(), (c_double * self.width)()
        self.call("getIntInfoValue", b"primal_solution_status", byref(status))
        if status.value != _FEASIBLE:
            return None
        self.call("getSolution", values, None, None, None)
        self.send("solution", list(values))
        return list(values)

    def start_from(self, hints: dict[int, int]) -> None:
        """Complete the hints in a run of its own, whose bounds say nothing of the whole problem."""
        self.proves = False
        self.set("mip_max_nodes", _HINT_NODES)
        for column, value in hints.items():
            self.require("changeColBounds", column, c_double(value), c_double(value))
        values = self.run()
        for column in hints:
            self.require("changeColBounds", column, *(c_double(self.problem[end][column]) for end in ("low", "high")))
        self.call("clearSolver")
        if values:
            self.call("setSolution", _array(c_double, values), None, None, None)
        self.set("mip_max_nodes", _ALL_NODES)
        self.proves = True

    def solve(self) -> None:
        self.run()
        nodes, status = c_int64(), self.call("getModelStatus")
        self.call("getInt64InfoValue", b"mip_node_count", byref(nodes))
        self.send("end", (_STATUSES.get(status, f"status {status}"), self.call("getObjectiveValue"), nodes.value))

    def write(self) -> None:
        for column, name in enumerate(self.problem["names"]):
            self.require("passColName", column, name.encode())
        for row in range(len(self.problem["row_low"])):
            self.require("passRowName", row, f"X_{row}_row".encode())
        self.require("passModelName", b"model")
        self.require("writeModel", os.fsencode(self.problem["path"]))
        self.send("end", None)

    def add_row(self, terms: dict[int, int], bound: int) -> None:
        row = _array(c_int, list(terms)), _array(c_double, list(terms.values()))
        self.require("addRow", c_double(-math.inf), c_double(bound), len(terms), *row)
        self.call("clearSolver")


def _listen(requests: queue.Queue[Any]) -> None:
    """The input closes when the parent dies, however it does, and this process must not outlive it."""
    try:
        with os.fdopen(os.dup(0), "rb") as stream:
            while True:
                requests.put(pickle.load(stream))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to hear
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    problem = requests.get()
    highs = Highs(problem, output)
    if "path" in problem:
        highs.write()
        return
    if problem["hints"]:
        highs.start_from(problem["hints"])
    while True:
        highs.solve()
        highs.add_row(*requests.get())


if __name__ == "__main__":
    main()
