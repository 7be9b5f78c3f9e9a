"""Backends and heuristics as students write them."""

import heapq
import itertools
from collections import deque


def backtrack(csp, assignment=None):
    assignment = assignment or {}
    if len(assignment) == len(csp.variables):
        yield assignment
        return
    variable = csp.variables[len(assignment)]
    for value in csp.domains[variable]:
        assignment[variable] = value
        if csp.consistent(assignment):
            yield from backtrack(csp, assignment)
        del assignment[variable]


def breadth_first(problem):
    frontier, seen = deque([(problem.initial, [])]), {problem.initial}
    while frontier:
        state, plan = frontier.popleft()
        if problem.is_goal(state):
            return plan
        for action in problem.actions(state):
            if (after := problem.result(state, action)) not in seen:
                seen.add(after)
                frontier.append((after, [*plan, action]))
    return None


def astar(problem):
    order = itertools.count()
    frontier, closed = [(0, next(order), 0, problem.initial, [])], set()
    while frontier:
        _, _, g, state, plan = heapq.heappop(frontier)
        if problem.is_goal(state):
            return plan
        if state not in closed:
            closed.add(state)
            for action, after in problem.successors(state):
                cost = g + problem.step_cost(state, action, after)
                heapq.heappush(frontier, (cost + problem.heuristic(after), next(order), cost, after, [*plan, action]))
    return None


def minimax(game, state):
    if (value := game.value(state)) is not None:
        return value, None
    options = [(minimax(game, game.result(state, move))[0], move) for move in game.actions(state)]
    return (min if game.mover(state) else max)(options, key=lambda option: option[0])


def shuns_rimnicu(problem, state):
    return 1000 * ("Rimnicu" in problem.describe(state))


def spins(*_):
    while True:
        try:  # noqa: SIM105
            sum(range(100))
        except Exception:
            pass


def chatters(problem):
    print("thinking")
    return breadth_first(problem)


def divides(*_):
    return 1 / 0


def lazy(csp):
    return {variable: csp.domains[variable][0] for variable in csp.variables}
