"""A quick slice of each long run. That of the generated rules is with the rule compiler's tests."""

from random import Random

import pytest

from tests.deep import constraints, misuse
from tests.deep.mutations import mutated
from tests.deep.readers import READERS, try_reading


@pytest.mark.parametrize("seed", range(60))
def test_generated_specs_have_the_answers_of_brute_force(seed):
    assert constraints.check(constraints.generate(seed), seed).startswith("agreed")


def test_misused_builtins_give_the_right_solutions_or_a_mistake():
    assert {misuse.check(misuse.generate(seed), seed) for seed in range(300)} == {"agreed", "refused"}


@pytest.mark.parametrize("name", READERS)
def test_a_sample_is_read_and_a_damaged_one_is_read_or_refused(name, tmp_path):
    reader, random = READERS[name], Random(0)
    path, samples = tmp_path / f"input{reader.suffix}", reader.samples()
    path.write_text(samples[0])
    reader.read(path)
    for _ in range(15):
        path.write_text(mutated(random.choice(samples), random))
        try_reading(reader, path)
