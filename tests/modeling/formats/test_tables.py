from fractions import Fraction
from pathlib import Path

import pytest

import modeling
from modeling.errors import SpecError
from modeling.loading.params import overridden
from modeling.source import Text

RECORDS = ({"name": "a", "unit_price": 1},)
MATRIX = ((0, 1), (1, 0))


SQUARE = ((0, 1, 5), (1, 0, 7), (5, 7, 0))
COSTS = ((4, 9, 2), (7, 1, 6))
NAMES = ("Ann", "Bo")
ITEMS = ({"name": "a", "weight": 1, "value": 1},)
KIT = ({"name": "tent", "weight": 7, "value": 13}, {"name": "stove", "weight": 4, "value": 8})
KIT_TEXT = "name,weight,value\ntent,7,13\nstove,4,8\n"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(text, default, **options):
    Path("file.csv").write_text(text, encoding="utf-8")
    return overridden({Text("things"): default}, None, "file.csv", None, options)["things"]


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
        "A,B\nA,0,-7.5\nB,3,0",
        "km,A,B\nA,0,-7.5\nB,3,0",
        ",1,2\n1,0,-7.5\n2,3,0",
        "city,1,2\n1,0,-7.5\n2,3,0",
        "km,9am,10am\nP1,0,-7.5\nP2,3,0",
    ],
)
def test_a_matrix_loses_its_headings_and_labels(text):
    assert table(text, MATRIX) == ((0, Fraction(-15, 2)), (3, 0))


@pytest.mark.parametrize(
    ("default", "text", "value"),
    [
        ((1, 2), "Things (kg)\n3\n4", (3, 4)),
        ((1, 2), "3;4", (3, 4)),
        (("a",), "Name\nAnn\n7", ("Ann", "7")),
        (NAMES, "ANN\nCy", ("Ann", "Cy")),
        (NAMES, "Nurse 1\nNurse 2", ("Nurse 1", "Nurse 2")),
        (NAMES, "Ward 3\n\nFull name\nCy\nDi", ("Cy", "Di")),
        (NAMES, "Cy,Di,Ed", ("Cy", "Di", "Ed")),
        ((5,), "Sizes of May\n\n3\n4", (3, 4)),
        ((5,), "1\n2\n3", (1, 2, 3)),
        ((True,), "Yes\nNO\n1\nfalse", (True, False, True, False)),
        ({"a": True}, "who,free\nAnn,yes\nBo,no", {"Ann": True, "Bo": False}),
        ({"day": 1, "night": 1}, "Shift,Needed\nDay,1\nNIGHT,2", {"day": 1, "night": 2}),
        ({"a": {"size": 1}}, "size,item\n3,map", {"map": {"size": 3}}),
        (NAMES, "name,\nCy,\nDi,\n", ("Cy", "Di")),
        ({"a": 1}, "a,1\nb,2\nc,3", {"a": 1, "b": 2, "c": 3}),
        (SQUARE, "0,1,2\n1,0,3\n2,3,0", ((0, 1, 2), (1, 0, 3), (2, 3, 0))),
        (SQUARE, "1,2,3\n4,5,6\n7,8,0", ((1, 2, 3), (4, 5, 6), (7, 8, 0))),
        (((1, 2), (1, 3), (2, 3)), "1,2\n2,3\n3,1", ((1, 2), (2, 3), (3, 1))),
        (
            ({"who": "a", "on": 1},),
            "who,on\nCy,1\nDi,2\nCy,3",
            tuple({"who": w, "on": n} for w, n in [("Cy", 1), ("Di", 2), ("Cy", 3)]),
        ),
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
        ({"day": 1}, "day,1\nb,2\nTotal Recall,4", {"day": 1, "b": 2, "Total Recall": 4}),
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
        ({"a": 1}, "day,\nnight,1", "1:1", "skip_rows=1"),
        ({"a": (1, 0)}, "Ann,x,0\nBo,1,0", "1:5", "expected a number"),
        ({"day": 1, "night": 1}, "day,night\n2,1", "1:5", "in each row a key and its value"),
        ({"a": 1}, "a,1\na,2", "2:1", "repeated"),
        ((1,), "1,2\n3,4", "1:3", "one row or one column"),
        (3, "1", " ", "single value"),
        ((1,), "O5\n7\n9", "1:1", "found 'O5'"),
        ((1,), "O5,7,9", "1:1", "found 'O5'"),
        (COSTS, "O5,7,9\n3,8,1", "1:1", "found 'O5'"),
        (COSTS, "5 kg,7,9\n3 kg,8,1", "1:1", "row_labels="),
        ({"a": 1}, "Cy,O5\nDi,7", "1:4", "found 'O5'"),
        ((True,), "yes\n2", "2:1", "yes, no, true or false"),
        (("ab", "AB"), "ab\nAb", "2:1", "could be AB or ab"),
        ((("a", "."),), "a,.\nA,.", "2:1", "both 'A' and 'a'"),
        (ITEMS, "lamp,1,1\n" + KIT_TEXT, "1:1", "above the header"),
        (ITEMS, "name,,weight,value\ntent,x,7,13", "2:6", "no heading"),
        ({"a": {"size": 1}}, "size,name,note\n3,map,x", "1:1", "holds the keys"),
        ({"a": {"size": 1}}, "size,name\n3,map\nO5,lamp", "3:1", "column 1, found 'O5'"),
        (SQUARE, "-,12,74\n12,-,40\n74,40,-", "1:1", "found '-'"),
        (SQUARE, ",12,74\n12,0,40\n74,40,0", "1:1", "header="),
        ({"a": {"size": 1}}, "name,size\nmap,3\nlamp,", "3:1", "has no values"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_located(default, text, place, words):
    with pytest.raises(SpecError) as caught:
        table(text, default)
    assert str(caught.value).startswith(f"file.csv:{place}")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("default", "text", "option", "value", "without"),
    [
        (NAMES, "Employee\nAnn\nBo", "header", True, NAMES),
        (NAMES, "Cy\nDi", "header", False, ("Cy", "Di")),
        (NAMES, "Employee,Ann,Bo", "header", True, NAMES),
        (NAMES, "Ward\n\nAnn\nBo", "skip_rows", 1, NAMES),
        (NAMES, "Ann\nBo\n\nPrinted in May", "totals", True, NAMES),
        ((1,), "weight\n3\n4", "header", True, (3, 4)),
        ((1,), "id,things\n1,9\n2,4", "row_labels", True, (9, 4)),
        ((1,), "1,5\n2,25", "decimal", "comma", (Fraction(3, 2), Fraction(9, 4))),
        ((1,), "1.250\n3", "decimal", "comma", (1250, 3)),
        ((1,), "1.250\n3", "decimal", "point", (Fraction(5, 4), 3)),
        ((1,), "5\n7\n9\n21", "totals", True, (5, 7, 9)),
        ((1,), "5\n7\n9\n21", "totals", False, (5, 7, 9, 21)),
        ((("A", "B"),), "Person,Friend\nCy,Di\nDi,Ed", "header", True, (("Cy", "Di"), ("Di", "Ed"))),
        ((("x", "y"),), "Cy,x,y\nDi,y,y", "row_labels", True, (("x", "y"), ("y", "y"))),
        (SQUARE, "id,A,B,C\n1,0,1,5\n2,1,0,7\n3,5,7,0", "row_labels", True, SQUARE),
        (SQUARE, "17,0,1,5\n4,1,0,7\n52,5,7,0", "row_labels", True, SQUARE),
        (SQUARE, "0,1,2\n0,1,5\n1,0,7\n5,7,0", "header", True, SQUARE),
        (SQUARE, "17,4,52\n0,1,5\n1,0,7\n5,7,0", "header", True, SQUARE),
        (COSTS, "2024,2025,2026\n4,9,2\n7,1,6", "header", True, COSTS),
        (COSTS, "worker,1,2,3\nCy,4,9,2\nDi,7,1,6", "header", True, COSTS),
        (COSTS, "Job no,A,B,C\n70,4,9,2\n31,7,1,6", "row_labels", True, COSTS),
        (COSTS, "1,4,9,2\n2,7,1,6", "row_labels", True, COSTS),
        (COSTS, "4,9,2,15\n7,1,6,14", "totals", True, COSTS),
        (COSTS, ",A,B,C,Razem\nCy,4,9,2,15\nDi,7,1,6,14\nRazem,11,10,8,29", "totals", True, COSTS),
        ({"a": (1, 0)}, "who,1,2,3\nCy,1,0,1", "header", True, {"Cy": (1, 0, 1)}),
        ({"day": 1, "night": 1}, "Shift,2024\nday,1\nnight,1", "header", True, {"day": 1, "night": 1}),
        ({"a": "b"}, "Employee,Desk\nCy,north", "header", True, {"Cy": "north"}),
        ({"a": {"size": 1}}, "id,name,size\n1,map,3", "row_labels", True, {"map": {"size": 3}}),
        ({"a": {"size": 1}}, "map,3\nlamp,1", "header", False, {"map": {"size": 3}, "lamp": {"size": 1}}),
        (ITEMS, "tent,7,13\nstove,4,8", "header", False, KIT),
        (ITEMS, KIT_TEXT + "Average,5.5,10.5", "totals", True, KIT),
        (ITEMS, KIT_TEXT + "Yhteensä,11,21\nKeskiarvo,5.5,10.5", "totals", True, KIT),
        (ITEMS, KIT_TEXT + "Total of all items,15,30", "totals", True, KIT),
        (ITEMS, KIT_TEXT + "Media,6,10.5", "totals", True, KIT),
        ({"a": 1}, "Cy,absent\nDi,4", "header", True, {"Di": 4}),
        ({"a": 1}, "Cy,Absent\nDi,4", "header", True, {"Di": 4}),
        ({"a": 1}, "cy,not available\ndi,4", "header", True, {"di": 4}),
        ({"a": (1,)}, "Cy,Krank,Krank\nDi,4,2", "header", True, {"Di": (4, 2)}),
        ({"a": (1,)}, "Product,2020,2025\nnut,4,2", "header", True, {"nut": (4, 2)}),
        ({"a": 1}, "Product,2024\nnut,4\nbolt,9", "header", True, {"nut": 4, "bolt": 9}),
        (MATRIX, "2020,2025\n1,2\n3,4", "header", True, ((1, 2), (3, 4))),
        (((1, 2),), "2020,2025\n1,2\n3,4", "header", True, ((1, 2), (3, 4))),
        (((1, 2),), "2020,2025\n1,2\n3,4", "header", False, ((2020, 2025), (1, 2), (3, 4))),
        (COSTS, "2030,2025,2020\n48000,1900,75000", "header", True, ((48000, 1900, 75000),)),
        (COSTS, "101,205,310\n4,9,2\n7,1,6", "header", True, COSTS),
        (COSTS, "2020,4,9,2\n2025,7,1,6", "row_labels", True, COSTS),
        (MATRIX, "1,2,3\n4,9,2\n4,1,6", "header", True, ((4, 9, 2), (4, 1, 6))),
        (ITEMS, KIT_TEXT + "合計,11,21", "totals", True, KIT),
        (ITEMS, "name,weight,value\nGesamt,11,21\ntent,7,13\nstove,4,8", "totals", True, KIT),
        (ITEMS, "name,weight,value\ntent,7,13\nSubtotal,7,13\nstove,4,8", "totals", True, KIT),
        ({"a": 1}, "Cy,1\nDi,1\nEd,2\nMoyenne,1.33", "totals", True, {"Cy": 1, "Di": 1, "Ed": 2}),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(default, text, option, value, without):
    with pytest.raises(SpecError, match=f"`{option}="):
        table(text, default)
    assert table(text, default, **{option: value}) == without


def test_a_typical_last_row_is_no_median():
    text = "name,weight,value\nCy,10,12\nDi,16,19\nEd,16,19\nFlo,16,19\nGus,30,40\nDot,16,19"
    assert len(table(text, ITEMS)) == 6


def test_symbols_come_from_the_domains_and_from_the_other_tables():
    Path("wishes.csv").write_text("who,on,wants,weight\nCY,0,Night,1\ndi,1,OFF,1")
    Path("staff.csv").write_text("Employee\nCy\nDi\nEd")
    data = ["wishes.csv", "staff.csv"]
    with pytest.raises(SpecError, match=r"header=.'staff': 'yes'"):
        modeling.load("roster", {"leave": []}, data=data)
    wishes = modeling.load("roster", {"leave": []}, data=data, header={"staff": True}).spec.params["wishes"]
    assert [(wish["who"], wish["wants"]) for wish in wishes] == [("Cy", "night"), ("Di", "off")]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"header": "maybe"}, "yes or no"),
        ({"skip_rows": -1}, "number of rows"),
        ({"totals": {"thing": True}}, "things"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(SpecError, match=words):
        table("1", (1,), **options)


@pytest.mark.parametrize(
    ("default", "text", "value"),
    [
        (((1, 2),), "1950,2020\n1980,2005\n1700,2100", ((1950, 2020), (1980, 2005), (1700, 2100))),
        (((1, 2), (3, 4), (5, 6)), "2020,5\n2025,7", ((2020, 5), (2025, 7))),
        (COSTS, "100,250,400\n4,9,2", ((100, 250, 400), (4, 9, 2))),
        ({"a": 1}, "rent,2000\ntea,4\njam,9", {"rent": 2000, "tea": 4, "jam": 9}),
        ({"a": 1}, "Employee,Hours\nDi,4", {"Di": 4}),
        ({"a": 1}, "Name,Absent\nDi,4", {"Di": 4}),
    ],
)
def test_honest_first_rows_need_no_option(default, text, value):
    assert table(text, default) == value


@pytest.mark.parametrize(
    ("option", "staff"), [("header", "Employee\nAnn\nBo\nMary-Jo"), ("totals", "Ann\nBo\nMary-Jo\n\nPrinted in May")]
)
def test_an_option_for_all_tables_drops_no_row_that_looks_like_data(option, staff):
    Path("staff.csv").write_text(staff)
    Path("cover.csv").write_text("day,2\nnight,1")
    with pytest.raises(SpecError, match=r"cover\.csv.*could be data"):
        modeling.load("roster", data=["staff.csv", "cover.csv"], **{option: True})
    modeling.load("roster", data=["staff.csv", "cover.csv"], **{option: {"staff": True}})
