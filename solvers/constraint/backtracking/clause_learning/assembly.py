"""Put a learning search together."""

import numpy as np

from solvers.constraint.backtracking.branching import NO_VALUE, NO_VARIABLE, branching_of
from solvers.constraint.backtracking.clause_learning.activity import activity_of
from solvers.constraint.backtracking.clause_learning.analysis import Analysis
from solvers.constraint.backtracking.clause_learning.conflict import SCRATCH_ROWS, Conflict
from solvers.constraint.backtracking.clause_learning.database import database_of
from solvers.constraint.backtracking.clause_learning.implications import no_premises
from solvers.constraint.backtracking.clause_learning.minimising import Minimiser
from solvers.constraint.backtracking.clause_learning.posting import Posting
from solvers.constraint.backtracking.clause_learning.reasons import Reasons
from solvers.constraint.backtracking.clause_learning.recording import recording
from solvers.constraint.backtracking.clause_learning.search import LEVEL_COLUMNS, LearningSearch
from solvers.constraint.backtracking.clause_learning.slots import slots_of
from solvers.constraint.backtracking.inference import inference_of
from solvers.constraint.backtracking.network import VARIABLES, VARIABLES_END
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.propagation import propagation_of
from solvers.constraint.backtracking.weights import weights_of

_FIRST_LEVELS = 256


def learning_search_of(posting: Posting, strategy: Strategy, seed: int) -> LearningSearch:
    network, pairs, objective = posting.network, np.array(posting.pairs, np.int64), posting.network.flat.objective
    inference = inference_of(network)
    branching = branching_of(network, inference, strategy, seed)
    store, propagation = recording(network.store()), propagation_of(network, inference)
    store.agenda.fill()
    variables, slots, nogood = len(store.narrow), slots_of(store), no_premises()
    branching.preferred = np.append(branching.preferred, NO_VALUE)  # for its own counter
    database, activity = database_of(network.clauses, pairs, slots), activity_of(slots)
    weights = weights_of(network, store.agenda)
    weights.degree[:] += np.bincount(database.literals[:, 0] >> 2, minlength=variables)
    widest = (propagation.records[:, VARIABLES_END] - propagation.records[:, VARIABLES]).max(initial=1)
    reasons = Reasons(Conflict(store, no_premises(), np.zeros((SCRATCH_ROWS, widest), np.int64)), propagation, database)
    minimiser = Minimiser(store.graph, reasons, nogood, np.zeros(4 * variables, np.int64))
    return LearningSearch(
        store,
        propagation,
        database,
        Analysis(store.graph, reasons, nogood, minimiser, activity),
        activity,
        branching,
        weights,
        levels=np.zeros((_FIRST_LEVELS, LEVEL_COLUMNS), np.int64),
        objective=NO_VARIABLE if objective is None else objective,
        keeps_clauses=strategy.look_back != "backjumping",
    )
