"""Runs a check on a range of seeds, as a command, and prints each spec that fails it."""

import argparse
import faulthandler
import sys
import time
import traceback
from collections import Counter

STUCK_SECONDS = 600
SEEDS_A_REPORT = 500


def campaign(generate, check, seeds):
    """`generate(seed)` gives a spec's text. `check(text, seed)` raises, or says in a word how it went."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=seeds, help="how many to try (default: %(default)s)")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop early, after this long")
    options = parser.parse_args()
    outcomes, deadline = Counter(), time.monotonic() + 60 * options.minutes
    faulthandler.enable()
    for seed in range(options.first, options.first + options.seeds):
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        outcomes[attempt(generate, check, seed)] += 1
        is_last = outcomes.total() == options.seeds or time.monotonic() > deadline
        if is_last or outcomes.total() % SEEDS_A_REPORT == 0:
            tally = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
            print(f"seeds {options.first}..{seed}: {tally}; {time.process_time():.0f} s of CPU", flush=True)
        if is_last:
            break
    sys.exit(1 if outcomes["failed"] else 0)


def attempt(generate, check, seed):
    text = generate(seed)
    try:
        return check(text, seed)
    except Exception:
        print(f"FAILED: seed {seed}\n{text}\n{traceback.format_exc(limit=-4)}", flush=True)
        return "failed"
