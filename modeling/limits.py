"""How large an input may be. Past a limit, it is refused at once with a message that names the limit."""

# Specs and data files
FILE_BYTES = 256 * 2**20
NESTING = 64  # lists and mappings in YAML and JSON, elements and calls in XML
ALIASED_VALUES = 1_000_000  # what all the aliases of one YAML file stand for
EXTENDS_DEPTH = 32
DATA_VALUES = 25_000_000  # what one file gives, such as the distances between its cities
XCSP_TERMS = 10_000_000  # variables, and the terms that compact lists such as `x[][]` stand for

# Expressions
INTEGER = 2**63 - 1
EXPRESSION_LENGTH = 1_000_000
EXPRESSION_DEPTH = 100  # operators and brackets within one another, those of the defines that are called included
SEQUENCE_LENGTH = 20_000_000  # with nested sequences flattened; also all decision variables together
EVALUATION_STEPS = 100_000_000  # turns of loops, calls and items handled, in one constraint, rule or other expression

# Constraint models
MAGNITUDE = 2**62 - 1  # of a decision variable and of any sum over them, which leaves solvers a bit of headroom
GROUND_SIZE = 50_000_000  # terms in all the constraints, once their loops are unrolled
TABULATED_CASES = 250_000  # combinations of values, for an operation on variables that has no encoding of its own
CANDIDATE_DIGITS = 4_000
"""In the number of candidates that `solve density` sets the solutions against."""
SYMMETRY_TABLE = 5_000_000  # members of a symmetry group, times variables, times values
FORMULATION_SIZE = 100_000  # the variables, and the values of any one, for a search backend
LISTED_VALUES = 2_000_000
"""In all the decisions' domains together, for python-constraint, which keeps each domain as a list."""
DRAWN_MARKS = 20_000
"""Cells, pieces, bars, edges or lines in one view. A larger one is left undrawn."""

# Games
GAME_LENGTH = 10_000  # moves, chance included; a game that is played this far is left unfinished
SEARCH_DEPTH = 1_000  # moves ahead in a depth-first search, chance included
TRAINING_LENGTH = 900  # moves of a training game or a rollout, which share SEARCH_DEPTH with the searches along them
NETWORK_WEIGHTS = 5_000_000

# Rules in machine code. Past one of these, the interpreter runs them.
NATIVE_TABLE = 65_536  # the cases of one operation that is compiled as a table
NATIVE_INSTRUCTIONS = 400_000
NATIVE_STACK_BYTES = 2**20  # the sequences that one rule or define builds
SWEEP_POINTS = 10_000
