"""A quick slice of each long run."""

import pytest

from tests.deep import constraints


@pytest.mark.parametrize("seed", range(60))
def test_generated_specs_have_the_answers_of_brute_force(seed):
    assert constraints.check(constraints.generate(seed), seed).startswith("agreed")
