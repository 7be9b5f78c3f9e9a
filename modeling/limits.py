"""How large an input may be. Past a limit, it is refused at once with a message that names the limit."""

# Specs and data files
FILE_BYTES = 256 * 2**20
NESTING = 64  # lists and mappings in YAML and JSON, elements and calls in XML
ALIASED_VALUES = 1_000_000  # what all the aliases of one YAML file stand for
EXTENDS_DEPTH = 32
DATA_VALUES = 25_000_000  # what one file gives, such as the distances between its cities
