"""Count or list every solution. A thread with nothing to do takes an unsearched branch from one that has some."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from copy import deepcopy
from dataclasses import dataclass, field

from solvers.constraint.backtracking.decisions import Decision
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.search import EXHAUSTED, Search
from solvers.constraint.job import Job


@dataclass(eq=False)
class _Worker:
    search: Search
    subproblem: list[Decision] = field(default_factory=list)
    share: float = 1.0
    """The part of the whole tree that the subproblem is."""
    left: float = 1.0
    """The part of the whole tree that this worker has still to search."""

    def take_stock(self) -> None:
        self.left = self.share * self.search.path.share_left()

    def share_with(self, other: "_Worker") -> bool:
        branch = self.search.path.give_away()
        if branch is None:
            return False
        before = self.left
        self.take_stock()
        other.subproblem = self.subproblem + branch
        other.share = other.left = before - self.left
        other.search.begin(other.subproblem)
        return True


def enumerate_all(searches: list[Search], job: Job) -> bool:
    """Whether the search came to its end. It begins as the one search listed, and others are added as threads join."""
    pacer = Pacer(searches[0], job.budget)
    workers, idle = [_Worker(searches[0])], list[_Worker]()
    with ThreadPoolExecutor(job.workers) as threads:
        running = {threads.submit(pacer.slice, searches[0]): workers[0]}
        while running:
            finished = wait(running, return_when=FIRST_COMPLETED).done.pop()
            worker, status = running.pop(finished), finished.result()
            search = worker.search
            if len(search.solutions) and search.found and not job.report(search.take_solutions()):
                return False
            if status == EXHAUSTED:
                worker.left = 0.0
                idle.append(worker)
                continue
            if job.budget.exhausted():
                return False
            worker.take_stock()
            if pacer.is_native and len(workers) < job.workers:
                searches.append(_fresh_copy(search))
                workers.append(_Worker(searches[-1], left=0.0))
                idle.append(workers[-1])
            while idle and worker.share_with(idle[-1]):
                helper = idle.pop()
                running[threads.submit(pacer.slice, helper.search)] = helper
            running[threads.submit(pacer.slice, search)] = worker
            job.budget.fraction = max(0.0, 1 - sum(each.left for each in workers))
    return True


def _fresh_copy(search: Search) -> Search:
    copy = deepcopy(search)
    copy.found = copy.nodes = copy.failures = copy.propagation.runs = 0
    return copy
