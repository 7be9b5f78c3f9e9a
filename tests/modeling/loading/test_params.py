from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from modeling.errors import SpecError
from modeling.loading.params import parse_params
from modeling.loading.reading import parse_spec

SPEC = "kind: constraints\nvariables: {}\nparams: {size: 1, word: a, items: [], flag: false}"


def params(*settings, **options):
    return parse_spec(SPEC, **{"params": parse_params(settings), **options}).params


def test_a_setting_is_yaml_unless_its_default_is_text():
    found = params("size=010", "word=007 = [x", "items=[1.5, off]", "flag=true")
    assert found == {"size": 10, "word": "007 = [x", "items": (Fraction(3, 2), "off"), "flag": True}


def test_settings_beat_data_and_later_data_beats_earlier(tmp_path):
    (tmp_path / "data.yaml").write_text("word: b\nsize: 2\nitems: [2]")
    found = params("size=4", data=[tmp_path / "data.yaml", {"size": 3, "items": [3]}])
    assert found == {"size": 4, "word": "b", "items": (3,), "flag": False}
    assert [name.start.source.name for name in found][:2] == ["-p size", str(tmp_path / "data.yaml")]


def test_python_values_become_plain_data():
    given = [np.arange(4).reshape(2, 2), np.int8(3), np.float32(0.1), 0.1, 2.0, Decimal("1.5"), range(2), np.True_]
    expected = (((0, 1), (2, 3)), 3, Fraction(1, 10), Fraction(1, 10), 2, Fraction(3, 2), (0, 1), True)
    assert repr(params(params={"items": given})["items"]) == repr(expected)


@pytest.mark.parametrize("value", [None, float("nan"), {1, 2}, 2**63, [2**63], object()])
def test_python_values_that_are_not_data(value):
    with pytest.raises(SpecError, match="param 'items'"):
        params(params={"items": value})


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("size", "NAME=VALUE"),
        ("sise=3", "did you mean 'size'"),
        ("size=", "param 'size'"),
        ("size=eight", "is a number"),
        ("flag=no", "true or false"),
        ("items=1,2", "square brackets"),
        ("items=[1,2", "-p items:1:1"),
    ],
)
def test_bad_settings(setting, words):
    with pytest.raises(SpecError, match=words):
        params(setting)
