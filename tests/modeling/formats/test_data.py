from fractions import Fraction
from pathlib import Path

import pytest

from modeling.errors import SpecError
from modeling.loading.reading import read_spec

ITEMS = ({"name": "Café", "weight": 2, "value": Fraction(1, 10)},)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def params(spec, argument, text, data_format=None):
    """The file is saved as Windows would: with a byte order mark and CRLF."""
    Path(argument.rpartition("=")[2]).write_text(text, encoding="utf-8-sig", newline="\r\n")
    return read_spec(spec, data=argument, data_format=data_format).params


@pytest.mark.parametrize(
    ("argument", "text"),
    [
        ("a.yml", "items:\n  - {name: Café, weight: 2, value: 0.1}"),
        ("items=a.yaml", "- {name: Café, weight: 2, value: 0.1}"),
        ("a.JSON", '{"items": [{"name": "Café", "weight": 2, "value": 0.1}]}'),
        ("a.json", '[{"name": "Café", "weight": 2.0, "value": 1e-1}]'),
        ("a.csv", "name,weight,value\nCafé,2,0.1\n"),
        ("items=a.tsv", "name\tweight\tvalue\nCafé\t2\t0,1\n"),
    ],
)
def test_each_format_gives_the_same_params(argument, text):
    assert params("knapsack", argument, text)["items"] == ITEMS


def test_jsplib():
    text = "# a comment\nTwo jobs\n 2 2\n\n0 3  1 2\n1 4\t0 1\n"
    assert params("jobshop", "a", text, "JSPLIB")["jobs"] == (((0, 3), (1, 2)), ((1, 4), (0, 1)))


@pytest.mark.parametrize("announced", [2, 4])
def test_a_graph_has_each_edge_once(announced):
    found = params("colouring", "a.col", f"c a path\np edge 4 {announced}\ne 1 2\ne 2 1\ne 3 2\ne 2 3\n")
    assert found == {"vertices": 4, "edges": ((1, 2), (2, 3))}


def test_a_graphs_header_may_count_each_edge_twice():
    assert params("colouring", "a.col", "p edge 3 4\ne 2 1\ne 3 2\n")["edges"] == ((1, 2), (2, 3))


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "99 1 2 3 1 99 4 5\n2 4 99 6 3 5 6 99"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_tsplib_layouts(layout, weights):
    text = (
        f"DIMENSION : 4\nEDGE_WEIGHT_TYPE:EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout} \nEDGE_WEIGHT_SECTION\n{weights}\nEOF"
    )
    assert params("tsp", "a.tsp", text) == {
        "distance": ((0, 1, 2, 3), (1, 0, 4, 5), (2, 4, 0, 6), (3, 5, 6, 0)),
        "position": (),
    }


def test_an_asymmetric_matrix_is_not_mirrored():
    text = "TYPE: ATSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    assert params("tsp", "a.atsp", text + "EDGE_WEIGHT_SECTION\n9 1 2 9")["distance"] == ((0, 1), (2, 0))


@pytest.mark.parametrize(
    ("metric", "first", "second", "distance"),
    [
        ("EUC_2D", "0 0", "1.5 2", 3),  # a half rounds up
        ("EUC_3D", "0 0 0", "2 3 6", 7),
        ("CEIL_2D", "0 0", "1 1", 2),
        ("MAN_2D", "0 0", "-3 4", 7),
        ("MAX_2D", "0 0", "3 -4", 4),
        ("ATT", "0 0", "1e1 0", 4),
        ("GEO", "0 -0.59", "0 0.59", 219),  # 118 minutes of the equator, truncated, plus one
    ],
)
def test_tsplib_metrics(metric, first, second, distance):
    text = f"DIMENSION: 2\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n2 {second}\n1 {first}\n"
    assert params("tsp", "a.tsp", text)["distance"] == ((0, distance), (distance, 0))


@pytest.mark.parametrize(
    ("spec", "argument", "text", "words"),
    [
        ("jobshop", "a", "1 1", "`data_format`"),
        ("tsp", "a.csv", "1", "NAME is one of distance, position"),
        ("knapsack", "a.csv", "\n", "empty"),
        ("knapsack", "a.yaml", "capacity: 1\nitem: []", "(?s)a.yaml:2:1.*did you mean 'items'"),
        ("knapsack", "a.json", '{"capacity": 1,\n}', "not valid JSON"),
        ("knapsack", "a.json", '{"items":\n[null]}', "a.json:2:2"),
        ("knapsack", "a.json", '{"items":\n[NaN]}', "a.json:2:2"),
        ("knapsack", "a.json", '{"items": [],\n"items": []}', "a.json:2:2.*repeated"),
        ("knapsack", "a.json", '{"capacity": "9"}', "is a number"),
        pytest.param("knapsack", "a.json", "[" * 100_000, "nested deeper", id="deep"),
        ("jobshop", "a.jsp", "2 1\n0 1", "a.jsp:1:1.*announces 2 jobs"),
        ("jobshop", "a.jsp", "1 2\n1 1 2 1", "a.jsp:2:5.*no machine 2"),
        ("jobshop", "a.jsp", "1 1\n0 1.5", "a.jsp:2:3.*whole number"),
        ("colouring", "a.col", "p edge 3 2\ne 1 2", "announces 2 edges"),
        ("colouring", "a.col", "p edge 3 6\ne 1 2\ne 1 3", "announces 6 edges"),
        ("colouring", "a.col", "p edge 3 4\ne 1 3\ne 3 1", "announces 4 edges"),
        ("colouring", "a.col", "p edge 2 2\ne 1 2\ne 2 2", "a.col:3:1.*vertex 2 to itself"),
        ("colouring", "a.col", "p edge 2 1\ne 0 1", "a.col:2:1.*no vertex 0"),
        ("colouring", "a.col", "p edge 99999999999 0", "limit"),
        ("tsp", "a.tsp", "TYPE: SOP", "TYPE 'SOP' is not supported"),
        ("tsp", "a.tsp", "DIMENSION: 2\nFIXED_EDGES_SECTION\n1 2", "a.tsp:2:1.*FIXED_EDGES_SECTION"),
        ("tsp", "a.tsp", "DIMENSION: 100000", "limit"),
        ("tsp", "a.tsp", "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0", "1 cities follow"),
    ],
)
def test_a_bad_file_names_its_cause(spec, argument, text, words):
    with pytest.raises(SpecError, match=words):
        params(spec, argument, text)
