"""How large an input may be. Past a limit, it is refused with a message that names the limit. See docs/limits.md."""

# Specs and data files
FILE_BYTES = 256 * 2**20
NESTING = 64  # lists and mappings in files and in values, a shape's dimensions, elements and calls in XML
ALIASED_VALUES = 1_000_000  # what all the aliases of one YAML file stand for
EXTENDS_DEPTH = 32
DATA_VALUES = 25_000_000  # what one file gives, such as the distances between its cities
XCSP_TERMS = 10_000_000  # variables, and the terms that compact lists such as `x[][]` stand for

# Expressions
INTEGER = 2**63 - 1
FRACTION_BITS = 32_768  # in the denominator of an exact number, such as `1.004 ** 360`
EXPRESSION_LENGTH = 1_000_000
EXPRESSION_DEPTH = 100  # operators and brackets within one another, those of the defines that are called included
SEQUENCE_LENGTH = 20_000_000  # with nested sequences flattened; also all decision variables together
EVALUATION_STEPS = 100_000_000  # in one constraint, rule or other expression; expressions/meter.py says what a step is

# Constraint models
MAGNITUDE = 2**62 - 1  # of a decision variable and of any sum over them, which leaves solvers a bit of headroom
GROUND_SIZE = 50_000_000  # terms in all the constraints, once their loops are unrolled
TABULATED_CASES = 250_000  # combinations of values, for an operation on variables that has no encoding of its own
LISTED_VALUES = 2_000_000  # in all the decisions' domains together, for python-constraint, which keeps each as a list
FORMULATION_SIZE = 100_000  # the variables, and the values of any one, for a search backend
CANDIDATE_DIGITS = 4_000  # in the number of candidates that `solve density` sets the solutions against

# Puzzles and games
PLAYERS = 8
STATE_SIZE = 1_000_000  # the elements of all the state together
MOVES = 100_000  # in one position
SEARCH_DEPTH = 1_000  # moves ahead in a depth-first search of a game, chance included
NETWORK_WEIGHTS = 5_000_000

# Commands
SWEEP_POINTS = 10_000
KEPT_GAMES = 1_000_000  # of an analysis, or at one table of a tournament
TOURNAMENT_AGENTS = 64

# Past one of these, nothing is refused: a game is left unfinished, a view undrawn, or a slower way is taken.
GAME_LENGTH = 10_000  # moves, chance included
TRAINING_LENGTH = 900  # moves of a training game or a rollout, which share SEARCH_DEPTH with the searches along them
WHOLE_TREE = 10_000_000  # the histories of a game that `cfr` solves without sampling
INTERPRETED_TREE = 300_000  # the same, where the rules are not compiled
DRAWN_MARKS = 20_000  # cells, pieces, bars, edges or lines in one view
DRAWN_STEPS = 20_000  # the moves of a plan or game on one page
SYMMETRY_TABLE = 5_000_000  # members of a symmetry group, times variables, times values
NATIVE_TABLE = 65_536  # the cases of one operation that rules in machine code hold as a table
NATIVE_INSTRUCTIONS = 150_000  # about twenty times the rules of a large board game
NATIVE_STACK_BYTES = 2**20  # the sequences that one rule or define builds in machine code
