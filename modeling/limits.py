"""How large an input may be. Past a limit, it is refused at once with a message that names the limit."""

# Specs and data files
FILE_BYTES = 256 * 2**20
NESTING = 64  # lists and mappings in YAML and JSON, elements and calls in XML
ALIASED_VALUES = 1_000_000  # what all the aliases of one YAML file stand for
EXTENDS_DEPTH = 32
DATA_VALUES = 25_000_000  # what one file gives, such as the distances between its cities
"""The limits on what a spec may ask for. Past one, it is refused before the work is done."""

INTEGER = 2**63 - 1
"""Of any number that an expression gives."""
MAGNITUDE = 2**62 - 1
"""Of a decision variable, and of any sum over them. It leaves solvers one bit of headroom."""
EXPRESSION_LENGTH = 1_000_000
EXPRESSION_DEPTH = 200
"""Operators and brackets within one another, those of the defines that are called included."""
SEQUENCE_LENGTH = 20_000_000
"""Of any sequence, with nested ones flattened. Also of all decision variables together."""
EVALUATION_STEPS = 50_000_000
"""Turns of loops, calls and items built, in one constraint, rule or other expression."""
GROUND_SIZE = 50_000_000
"""Terms in all the constraints of a model, once its loops are unrolled."""
TABULATED_CASES = 250_000
"""Combinations of values for an operation on decision variables that has no encoding of its own."""
SYMMETRY_TABLE = 5_000_000
"""Members of a symmetry group, times variables, times values."""
LISTED_VALUES = 2_000_000
"""In all the decisions' domains together, for python-constraint, which keeps each domain as a list."""
