"""`Lanes.expand` as machine code, and a depth-first counter around it.

A search tree's branches cannot be predicted, so the loops here have none: each child is stored whether or not it
survives, and only the place of the next store depends on that.
"""

from __future__ import annotations

import ctypes
import threading
from string import Template
from typing import Any

import numpy as np

from solvers.constraint.masks.lanes import Brood, Lanes, aligned
from solvers.constraint.masks.table import Masks
from solvers.core.budget import Budget
from solvers.native.twins import fall_back, forced

_COUNTING_BATCH_BYTES = 8192  # a batch and its children stay in the fastest cache

_SOURCE = Template("""
%Branching = type { i64, i32, i32 }  ; the options left to try, the parent, and the first slot of its lane
%Origin = type { i64, i64 }          ; the parent and the slot

; Queue each state's smallest lane, and give the number of children.
define internal i64 @choose(ptr %states, i64 %count, ptr noalias %queue) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i.next, %loop]
  %total = phi i64 [0, %entry], [%total.next, %loop]
  %state.at = getelementptr [$width x $lane], ptr %states, i64 %i
  %state = load $state, ptr %state.at, align 2
  %sizes.wide = call $state @llvm.ctpop($state %state)
  %sizes = $narrow $state %sizes.wide to $keys
  %sizes.high = shl $keys %sizes, splat (i16 9)
  %keys = add $keys %sizes.high, <$ranks>  ; (size - 1, lane), so that an empty lane wraps to the largest
  %key = call i16 @llvm.vector.reduce.umin($keys %keys)
  %key.wide = zext i16 %key to i64
  %lane = and i64 %key.wide, 511
  %options.at = getelementptr $lane, ptr %state.at, i64 %lane
  %options.narrow = load $lane, ptr %options.at
  %options = $widen $lane %options.narrow to i64
  %first.high = mul i64 %lane, $bits_high
  %place = or i64 %first.high, %i
  %entry.at = getelementptr %Branching, ptr %queue, i64 %i
  %place.at = getelementptr i64, ptr %entry.at, i64 1
  store i64 %options, ptr %entry.at
  store i64 %place, ptr %place.at
  %size = call i64 @llvm.ctpop.i64(i64 %options)
  %total.next = add i64 %total, %size
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %count
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i64 %total.next
}

; Take one option from the head of the queue and put the rest at its tail, until all are tried. Give the survivors.
define internal i64 @branch(ptr %states, i64 %count, i64 %total, ptr %rows, ptr noalias %queue,
                            ptr noalias %children, ptr %origins, i1 %traced) alwaysinline {
entry:
  br label %loop
loop:
  %head = phi i64 [0, %entry], [%head.next, %again]
  %tail = phi i64 [%count, %entry], [%tail.next, %again]
  %born = phi i64 [0, %entry], [%born.next, %again]
  %head.at = getelementptr %Branching, ptr %queue, i64 %head
  %place.at = getelementptr i64, ptr %head.at, i64 1
  %options = load i64, ptr %head.at
  %place = load i64, ptr %place.at
  %parent = and i64 %place, 4294967295
  %first = lshr i64 %place, 32
  %bit = call i64 @llvm.cttz.i64(i64 %options, i1 true)
  %slot = add i64 %first, %bit

  %below = sub i64 %options, 1
  %rest = and i64 %options, %below
  %tail.at = getelementptr %Branching, ptr %queue, i64 %tail
  %tail.place.at = getelementptr i64, ptr %tail.at, i64 1
  store i64 %rest, ptr %tail.at
  store i64 %place, ptr %tail.place.at
  %unfinished = icmp ne i64 %rest, 0
  %tail.step = zext i1 %unfinished to i64
  %tail.next = add i64 %tail, %tail.step

  %state.at = getelementptr [$width x $lane], ptr %states, i64 %parent
  %row.at = getelementptr [$width x $lane], ptr %rows, i64 %slot
  %child.at = getelementptr [$width x $lane], ptr %children, i64 %born
  %state = load $state, ptr %state.at, align 2
  %row = load $state, ptr %row.at, align 2
  %child = and $state %state, %row
  store $state %child, ptr %child.at, align 2
  %open = call $state @llvm.umin($state %state, $state %row)
  %empty = icmp eq $state %child, zeroinitializer
  %wiped = select <$width x i1> %empty, $state %open, $state zeroinitializer
  %any = call $lane @llvm.vector.reduce.or($state %wiped)
  %alive = icmp eq $lane %any, 0
  %born.step = zext i1 %alive to i64
  %born.next = add i64 %born, %born.step
  br i1 %traced, label %trace, label %again
trace:
  %origin.at = getelementptr %Origin, ptr %origins, i64 %born
  %slot.at = getelementptr i64, ptr %origin.at, i64 1
  store i64 %parent, ptr %origin.at
  store i64 %slot, ptr %slot.at
  br label %again
again:
  %head.next = add i64 %head, 1
  %more = icmp ult i64 %head.next, %total
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i64 %born.next
}

define i64 @expand(ptr %states, i64 %count, ptr %rows, ptr %queue, ptr %children, ptr %origins, ptr %tally) {
  %total = call i64 @choose(ptr %states, i64 %count, ptr %queue)
  store i64 %total, ptr %tally
  %born = call i64 @branch(ptr %states, i64 %count, i64 %total, ptr %rows, ptr %queue, ptr %children, ptr %origins,
                           i1 1)
  ret i64 %born
}

; The solutions below some states. Children go right after them, and the tally counts nodes and failures.
define i64 @count(ptr %states, i64 %count, i64 %depth, ptr %rows, ptr %queue, ptr %stop, ptr %tally) {
entry:
  %children = getelementptr [$width x $lane], ptr %states, i64 %count
  %failures.at = getelementptr i64, ptr %tally, i64 1
  %deeper = sub i64 %depth, 1
  br label %loop
loop:
  %start = phi i64 [0, %entry], [%end, %again]
  %found = phi i64 [0, %entry], [%found.next, %again]
  %left = sub i64 %count, %start
  %size = call i64 @llvm.umin.i64(i64 %left, i64 $batch)
  %end = add i64 %start, %size
  %stopped = load atomic i64, ptr %stop monotonic, align 8
  %running = icmp eq i64 %stopped, 0
  %more = icmp ne i64 %left, 0
  %go = and i1 %more, %running
  br i1 %go, label %batch, label %done
batch:
  %batch.at = getelementptr [$width x $lane], ptr %states, i64 %start
  %total = call i64 @choose(ptr %batch.at, i64 %size, ptr %queue)
  %nodes = load i64, ptr %tally
  %nodes.next = add i64 %nodes, %total
  store i64 %nodes.next, ptr %tally
  %last = icmp eq i64 %deeper, 0  ; each option of the last variable is a solution
  br i1 %last, label %again, label %descend
descend:
  %born = call i64 @branch(ptr %batch.at, i64 %size, i64 %total, ptr %rows, ptr %queue, ptr %children, ptr null, i1 0)
  %died = sub i64 %total, %born
  %failures = load i64, ptr %failures.at
  %failures.next = add i64 %failures, %died
  store i64 %failures.next, ptr %failures.at
  %below = call i64 @count(ptr %children, i64 %born, i64 %deeper, ptr %rows, ptr %queue, ptr %stop, ptr %tally)
  br label %again
again:
  %gain = phi i64 [%total, %batch], [%below, %descend]
  %found.next = add i64 %found, %gain
  br label %loop
done:
  ret i64 %found
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
""")

_FUNCTION = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 8)
_compiled: dict[tuple[int, int], tuple[Any, Any]] = {}
_compiling = threading.Lock()


class VectorLanes:
    """The machine code for lanes of one shape, which is all that it depends on."""

    def __init__(self, lanes: Lanes, budget: Budget) -> None:
        self._lanes, self._budget = lanes, budget
        self._batch = max(8, _COUNTING_BATCH_BYTES // lanes.root.nbytes)
        shape = lanes.width, lanes.bits
        with _compiling:
            if shape not in _compiled:
                with budget.compiling():
                    _compiled[shape] = _compile(*shape, self._batch)
        self._expand, self._count = _compiled[shape]
        self._children, self._pairs = lanes.root[:0], np.empty((3, 0, 2), dtype=np.int64)

    def expand(self, states: Masks) -> Brood:
        most = len(states) * self._lanes.bits + 1
        if len(self._children) < most:  # the room is kept, since fresh pages cost more than the work
            self._children, self._pairs = aligned(most, self._lanes.root), np.empty((3, most, 2), dtype=np.int64)
        queue, origins, tally = self._pairs
        arrays = self._lanes.rows, queue, self._children, origins, tally
        born = self._expand(states.ctypes.data, len(states), *(array.ctypes.data for array in arrays))
        parents, slots = origins[:born].T.copy()
        return Brood(self._children[:born].copy(), parents, slots, int(tally[0, 0]))

    def count(self) -> tuple[int, int, int]:
        """The solutions, nodes and failures below the root, or as many as were met before the budget stopped."""
        lanes = self._lanes
        most = self._batch * lanes.bits + 1
        stack = aligned(lanes.depth * most, lanes.root)
        stack[0] = lanes.root
        queue, tally = np.empty((most, 2), dtype=np.int64), np.zeros(2, dtype=np.int64)
        arrays = lanes.rows, queue, self._budget.pulse.cells, tally  # a pulse's first cell is its stop flag
        found = self._count(stack.ctypes.data, 1, lanes.depth, *(array.ctypes.data for array in arrays))
        return found, int(tally[0]), int(tally[1])


def vectorised(lanes: Lanes, budget: Budget) -> Lanes | VectorLanes:
    """The lanes as they are if plain code is forced, or if theirs does not compile."""
    try:
        return VectorLanes(lanes, budget) if lanes.depth and forced() != "plain" else lanes
    except (ImportError, OSError, RuntimeError) as error:
        fall_back(budget, error)
        return lanes


def quickest(lanes: Lanes, budget: Budget) -> Lanes | VectorLanes:
    """For work too small to be worth loading machine code, unless an earlier job has loaded it."""
    is_loaded = (lanes.width, lanes.bits) in _compiled and forced() != "plain"
    return VectorLanes(lanes, budget) if is_loaded else lanes


def _compile(width: int, bits: int, batch: int) -> tuple[Any, Any]:
    from solvers.native import objects

    source = _SOURCE.substitute(
        width=width,
        batch=batch,
        bits_high=bits << 32,
        lane=f"i{bits}",
        state=f"<{width} x i{bits}>",
        keys=f"<{width} x i16>",
        ranks=", ".join(f"i16 {lane - 512}" for lane in range(width)),
        narrow="bitcast" if bits == 16 else "trunc",
        widen="bitcast" if bits == 64 else "zext",
    )
    library = objects.load(source, lambda: source)
    return _FUNCTION(library.address("expand")), _FUNCTION(library.address("count"))
