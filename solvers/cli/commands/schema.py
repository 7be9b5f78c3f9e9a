import json

import modeling
from solvers.cli.options import Json
from solvers.cli.printing import say

EXAMPLES = """
solve schema > queenside.schema.json
"""


def command(as_json: Json = False) -> None:
    """Print the JSON Schema of specs, for editors."""
    say(json.dumps(modeling.schema(), indent=None if as_json else 2))
