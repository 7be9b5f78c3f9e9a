import gzip
import lzma
import subprocess
import sys
from functools import partial

import pytest

import modeling
from modeling import limits
from modeling.errors import SpecError
from modeling.loading.reading import read_spec
from modeling.spec.files import read_source

PACKERS = {".gz": gzip.compress, ".xz": lzma.compress, ".LZMA": partial(lzma.compress, format=lzma.FORMAT_ALONE)}
XML = """<?xml version="1.0" encoding="{}"?>
<instance format="XCSP3" type="CSP"><variables><var id="x" note="{}">0 1</var></variables>
<constraints><intension>eq(x,1)</intension></constraints></instance>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "€5", "½", "ÅÄÖ", "Zoë\nGroß\n", "# coding: cp437\né"])
def test_even_a_very_short_text_is_decoded(tmp_path, text, encoding):
    (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert read_source(path).text == text


@pytest.mark.parametrize(
    ("encoding", "note"), [("ISO-8859-2", "Łódź"), ("Shift_JIS", "日本"), ("UTF-16", "é"), ("UTF-8", "♔")]
)
def test_xml_is_read_in_its_declared_encoding(tmp_path, encoding, note):
    (path := tmp_path / "a.xml").write_bytes(XML.format(encoding, note).encode(encoding))
    assert note in read_source(path).text
    assert list(read_spec(path).variables) == ["x"]


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files(tmp_path, monkeypatch, suffix):
    def packed(name, text):
        (path := tmp_path / (name + suffix)).write_bytes(PACKERS[suffix](text.encode()))
        return path

    assert list(read_spec(packed("a.xml", XML.format("UTF-8", ""))).variables) == ["x"]
    assert list(read_spec(packed("a.cnf", "p cnf 1 1\n1 0")).variables) == ["x"]
    spec, data = packed("a.yaml", "extends: tsp"), packed("distance.csv", "0,5\n5,0")
    assert read_spec(spec, data=data).params["distance"] == ((0, 5), (5, 0))
    for broken in (data.read_bytes()[:-9], b"plain text, whatever its name"):
        data.write_bytes(broken)
        with pytest.raises(SpecError, match="not a whole"):
            read_source(data)
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(SpecError, match="larger than the limit"):
        read_source(packed("bomb.csv", "0" * 1001))


def test_bundled_specs_are_read_without_the_decoding_library():
    script = "import sys, modeling; modeling.load('queens8'); modeling.load('connect4'); print('bs4' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_bundled_spec_in_another_encoding_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("modeling.spec.bundled.BUNDLED", tmp_path)
    (tmp_path / "mine.yaml").write_bytes("name: Zoë".encode("cp1252"))
    with pytest.raises(SpecError, match=r"mine\.yaml: .* UTF-8"):
        read_spec("mine")


def test_a_spec_that_is_loaded_again_is_what_its_files_now_say(tmp_path):
    parent, child = tmp_path / "parent.yaml", tmp_path / "child.yaml"
    child.write_text("extends: parent.yaml\n")
    for size in (2, 3):
        parent.write_text(f"kind: constraints\nparams: {{n: {size}}}\nvariables: {{x: {{shape: n, domain: bool}}}}\n")
        sizes = [modeling.load(path, params).size for path in (parent, child) for params in ({"n": 5}, None)]
        assert sizes == [5, size, 5, size]
