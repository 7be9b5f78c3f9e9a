from fractions import Fraction

import pytest

from modeling.errors import SpecError
from modeling.formats.tables import read_table
from modeling.source import Source

RECORDS = ({"name": "a", "unit_price": 1},)
MATRIX = ((0, 1), (1, 0))


def table(text, default):
    return read_table(Source("file.csv", text), "things", default)


@pytest.mark.parametrize(
    "text",
    [
        "name,unit_price\n007,1250\nCafé,2.5\n",
        "name;unit_price\n007;1.250\nCafé;2,5",
        "name\tunit_price\n007\t1 250\nCafe\u0301\t2,50",
        'sep=,\nname,unit_price\n"007","1,250.00"\nCafé,2.5',
        "Prices, May\nMade by,us\n\n Unit Price , NAME ,\n,,\n1.25E+3, 007 ,\n2.5,Café,\n\n",
        "Prices;;\n;name;unit_price\n;007;1250\n;name;unit_price\n;Café;2,5",
    ],
)
def test_records_as_spreadsheets_save_them(text):
    assert table(text, RECORDS) == ({"name": "007", "unit_price": 1250}, {"name": "Café", "unit_price": Fraction(5, 2)})


@pytest.mark.parametrize(
    "text",
    [
        "0,-7.5\n3,0",
        "0;\u22127,5\n3;0",
        "Distances\nA,B\n0,-7.5\n3,0",
        "km,A,B\nA,0,-7.5\nB,3,0",
        ",1,2\n1,0,-7.5\n2,3,0",
        "city,1,2\n1,0,-7.5\n2,3,0",
        "km,9am,10am\n1st,0,-7.5\n2nd,3,0",
    ],
)
def test_a_matrix_loses_its_headings_and_labels(text):
    assert table(text, MATRIX) == ((0, Fraction(-15, 2)), (3, 0))


@pytest.mark.parametrize(
    ("default", "text", "value"),
    [
        ((1, 2), "weight\n3\n4", (3, 4)),
        ((1, 2), "3;4", (3, 4)),
        (("a",), "Name\nAnn\n7", ("Ann", "7")),
        (("a",), "Ann\nBo", ("Ann", "Bo")),
        ({"day": 1}, "shift,cover\nday,2\nnight,1", {"day": 2, "night": 1}),
        ({"day": 1}, "day,2\nnight,1", {"day": 2, "night": 1}),
        ({"a": {"size": 1}}, "item,Size\nmap,3", {"map": {"size": 3}}),
        ({"a": {"a": 0}}, ",X,Y\nX,0,4\nY,,0", {"X": {"X": 0, "Y": 4}, "Y": {"Y": 0}}),
        ({"a": (1, 2)}, "who,Mon,Tue\nAnn,1,0", {"Ann": (1, 0)}),
        ((("A", "B", 1),), "from,to,km\nX,Y,5", (("X", "Y", 5),)),
        ((("A", "B"),), "X,Y\nY,Z", (("X", "Y"), ("Y", "Z"))),
        (((1,), (1, 2)), "1,2,3\n4,,", ((1, 2, 3), (4,))),
        ((), "who,free\nAnn,TRUE", ({"who": "Ann", "free": True},)),
        (
            {"a": {"days": 1, "after": ()}, "b": {"days": 1, "after": ("a",)}},
            'task,days,after\ndig,3,\nroof,2,"dig, 7"',
            {"dig": {"days": 3, "after": ()}, "roof": {"days": 2, "after": ("dig", "7")}},
        ),
        (({"id": 1, "after": (2,)},), "id,after\n3,1; 2", ({"id": 3, "after": (1, 2)},)),
        ((("A", "B"),), "From,To\nX,Y", (("X", "Y"),)),
        ({"a": "b"}, "person,thing\nAnn,map", {"Ann": "map"}),
        ({"a": ("b",)}, "dig\nwall,dig\nroof,dig,wall", {"dig": (), "wall": ("dig",), "roof": ("dig", "wall")}),
        ({"day": 1}, "Cover\n\nday,2", {"day": 2}),
        ({"day": 1}, "Cover\nshift,need\nday,2", {"day": 2}),
        ({"day": 1}, "a,1\nb,2\nTotal Recall,4", {"a": 1, "b": 2, "Total Recall": 4}),
        ((("#", "."),), ",#,#\n#,.,#", (("", "#", "#"), ("#", ".", "#"))),
        ((), "1,2\n3,4", ((1, 2), (3, 4))),
        (RECORDS, "name,unit_price", ()),
    ],
)
def test_the_default_gives_the_shape(default, text, value):
    assert table(text, default) == value


@pytest.mark.parametrize(
    ("default", "text", "place", "words"),
    [
        (RECORDS, "name,unit_price\na,n/a", "2:3", "expected a number"),
        (RECORDS, "name,unit_price\na,", "2:", "is empty"),
        (RECORDS, "name,unit_price\na,1,5", "2:5", "more cells than the header"),
        (RECORDS, "name;unit_price\na;1.250", "2:3", "could be a decimal or 1250"),
        (RECORDS, 'name,unit_price\na,"1,250"', "2:4", "could be a decimal or 1250"),
        (RECORDS, "name,unit_prise\na,1", "1:1", "is it 'unit_prise'"),
        (RECORDS, "name,unit_price,Name\na,1,b", "1:17", "repeated"),
        (RECORDS, "name,unit_price\na,1\nTotal,1", "3:1", "totals"),
        (RECORDS, 'name,unit_price\n"a,1\nb,2\n', "2:1", "quote is not closed"),
        (RECORDS, "name,unit_price\na,1e99", "2:3", "64 bits"),
        (MATRIX, "0,1\n1,", "2:", "another has 2"),
        (MATRIX, ",A,B\nB,1,0\nA,0,2", "2:1", "in the order of the columns"),
        (MATRIX, ",A,B,Total\nA,0,5,5\nB,5,0,5", "1:6", "column of totals"),
        (MATRIX, "0 5\n5 0", "1:1", "parted by spaces"),
        (MATRIX, ",,3\n4,5,6\n7,8,9", "1:1", "is empty"),
        (RECORDS, "name,unit_price\na,1\nb,2\n,3", "4:1", "totals"),
        (RECORDS, "name,unit_price\na,1\nb,2\nTotal price,3", "4:1", "totals"),
        ((1,), "#N/A\n3", "1:1", "expected a number"),
        ((1,), "7 kg\n3", "1:1", "expected a number"),
        ({"a": 1}, "day,n/a\nnight,1", "1:5", "expected a number"),
        ({"a": 1}, "day,\nnight,1", "1:1", "a key without a value"),
        ({"a": (1, 0)}, "Ann,x,0\nBo,1,0", "1:5", "expected a number"),
        ({"day": 1, "night": 1}, "day,night\n2,1", "1:5", "in each row a key and its value"),
        ({"a": 1}, "a,1\na,2", "2:1", "repeated"),
        ((1,), "1,2\n3,4", "1:3", "one row or one column"),
        (3, "1", "1:1", "single value"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_located(default, text, place, words):
    with pytest.raises(SpecError) as caught:
        table(text, default)
    assert str(caught.value).startswith(f"file.csv:{place}")
    assert words in str(caught.value)
