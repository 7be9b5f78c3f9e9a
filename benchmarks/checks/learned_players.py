"""The shipped agents against fixed opponents: `learned` against `material`, `td` and `supervised` against pubeval."""

import argparse
from pathlib import Path

import modeling
from solvers.core.budget import Budget
from solvers.games.analysis.match import match
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.naming import agent_named

# For each agent: its opponent, the games, the random moves that open them, and the score to reach.
MATCHES = {
    "learned": ("material", 400, 4, 0.65),
    "td": ("pubeval", 5000, 0, 0.55),
    "supervised": ("pubeval", 5000, 0, 0.35),
}


def reaches_target(agent, data, workers):
    opponent, games, openings, target = MATCHES[agent]
    if opponent == "pubeval":
        model = modeling.load(Path(__file__).with_name("pubeval.yaml"), data=[str(data / "pubeval" / "weights.json")])
    else:
        model = modeling.load("samuel")
    job = GameJob(Line.after(model), Budget(), seed=1)

    def pair():
        return [agent_named(name, job.rules) for name in (agent, opponent)]

    result = job.budget.supervise(lambda: match(job, pair, games, openings, workers))
    low, high = result.interval
    print(
        f"{agent} against {opponent}: won {result.wins}, drew {result.draws}, lost {result.losses}; "
        f"score {result.score:.1%} ({low:.1%} to {high:.1%} with 95% confidence), target {target:.0%}",
        flush=True,
    )
    return result.complete and result.score >= target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pubeval/weights.json")
    parser.add_argument("--agent", action="append", choices=MATCHES)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    reached = [reaches_target(agent, arguments.data, arguments.workers) for agent in arguments.agent or MATCHES]
    raise SystemExit(not all(reached))


if __name__ == "__main__":
    main()
