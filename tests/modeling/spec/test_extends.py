import pytest

from modeling.errors import SpecError
from modeling.loading.reading import parse_spec, read_spec

PARENT = """\
kind: constraints
params: {n: 3, m: 4, sizes: {a: 1}}
define:
  f(a): a
variables:
  x: {shape: n, domain: 0..3}
  y: {domain: bool}
constraints:
  - x[0] > 0
minimize: x[1]
"""


@pytest.fixture
def child(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "parent.yaml").write_text(PARENT)

    def read(text):
        (tmp_path / "child.yaml").write_text(f"extends: base/parent.yaml\n{text}")
        return read_spec(tmp_path / "child.yaml")

    return read


def test_sections_merge_by_key_and_entries_are_replaced_whole(child):
    spec = child("params: {m: null, sizes: {b: 2}, k: 1}\nvariables:\n  x: {domain: 1..2}\ndefine:\n  f(b, c): b")
    assert spec.params == {"n": 3, "sizes": {"b": 2}, "k": 1}
    assert [(name, variable.shape) for name, variable in spec.variables.items()] == [("x", ()), ("y", ())]
    assert spec.define == {"f(b, c)": "b"}


def test_constraints_append_and_keep_their_own_files(child):
    places = [constraint.expression.start for constraint in child("constraints:\n  - y").constraints]
    assert [(place.source.name.rpartition("/")[2], place.line) for place in places] == [
        ("parent.yaml", 9),
        ("child.yaml", 3),
    ]


def test_null_removes(child):
    spec = child("minimize: null\nmaximize: y\nconstraints: null")
    assert (spec.minimize, spec.maximize, spec.constraints) == (None, "y", ())
    with pytest.raises(SpecError, match="no 'size' to remove"):
        child("params: {size: null}")


def test_a_goal_is_replaced_whole():
    assert parse_spec("extends: sliding\ngoal:\n  gap: (1, 1)").goal == ({"gap": "(1, 1)"},)


def test_a_file_may_extend_the_bundled_spec_of_its_own_name(tmp_path):
    (tmp_path / "queens8.yaml").write_text("extends: queens8\nparams: {n: 5}")
    assert read_spec(tmp_path / "queens8.yaml").params == {"n": 5}


@pytest.mark.parametrize(("other", "words"), [("a.yaml", "circle"), ("b.yaml", "circle"), ("c.yaml", "neither a file")])
def test_a_bad_chain_is_refused_where_it_goes_wrong(tmp_path, other, words):
    (tmp_path / "a.yaml").write_text("extends: b.yaml")
    (tmp_path / "b.yaml").write_text(f"\nextends: {other}")
    with pytest.raises(SpecError, match=rf"b\.yaml:2:10: .*{words}"):
        read_spec(tmp_path / "a.yaml")
