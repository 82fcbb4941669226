"""What the metadata declares is read as pycldf reads it."""

import json
import subprocess
import sys

import pytest

import retiphy
from retiphy import InputError
from retiphy.toolkit import GAP, MISSING
from tests.plugins.formats.tables import peers

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
ROW = {"ID": "id", "Language_ID": "languageReference", "Parameter_ID": "parameterReference"}
COLUMNS = {
    "Form": ROW | {"Form": "form"},
    "Value": ROW | {"Value": "value"},
    "Language": {"ID": "id", "Name": "name", "North": "latitude", "East": "longitude"},
    "Cognateset": {"ID": "id"},
    "Cognate": {"ID": "id", "Form_ID": "formReference", "Set": "cognatesetReference"},
    "Borrowing": {"ID": "id", "Target": "targetFormReference", "From": "sourceFormReference"},
}
HEADER = "ID,Language_ID,Parameter_ID,Form\n"
FORMS = "a,fi,fish,kala\nb,hu,fish,hal\nc,se,fish,guolli\n"
VALUES = "ID,Language_ID,Parameter_ID,Value\n"


@pytest.fixture
def described(save):
    def make(tables, dialect=None, name="cldf-metadata.json", encoding="utf-8", **properties):
        """`properties` holds what is declared of each column, beside its meaning."""
        listed = []
        for component, text in tables.items():
            save(text, f"set/{component}.csv", encoding)
            columns = [
                {"name": column, "propertyUrl": TERMS + term, **properties.get(column, {})}
                for column, term in COLUMNS[component].items()
            ]
            table = {"url": f"{component}.csv", "dc:conformsTo": f"{TERMS}{component}Table"}
            listed.append(table | {"tableSchema": {"columns": columns}})
        module = "Wordlist" if "Form" in tables else "StructureDataset"
        metadata = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + module}
        metadata |= {"tables": listed} | ({"dialect": dialect} if dialect else {})
        return save(json.dumps(metadata), f"set/{name}")

    return make


def values_in(matrix):
    def allowed(state):
        return matrix.symbols[state] if state >= 0 else matrix.ambiguities[GAP - 1 - state]

    return {
        (taxon, label): set(allowed(state))
        for taxon, states in zip(matrix.taxa, matrix.states.tolist(), strict=True)
        for label, state in zip(matrix.labels, states, strict=True)
        if state != MISSING
    }


def read_as_pycldf_does(metadata):
    ours = retiphy.read(metadata.parent)
    if ours.kind == "characters":
        assert values_in(ours) == peers.values_of(metadata)
    else:
        theirs, sets = peers.words_of(metadata), peers.sets_of(metadata)
        assert [word[:4] for word in ours.words] == [row[1:] for row in theirs]
        assert [set(word.cognates) for word in ours.words] == [sets[row[0]] for row in theirs]
    return ours


@pytest.mark.parametrize(
    ("text", "declared", "forms"),
    [
        (HEADER + FORMS + "%d,et,fish,x\n", {"dialect": {"commentPrefix": "%"}}, 3),
        (HEADER + FORMS + "#d,et,fish,x\n", {"dialect": {"commentPrefix": None}}, 4),
        (
            "".join(f"x,{row}\n" for row in (HEADER + FORMS).split()),
            {"dialect": {"skipColumns": 1}},
            3,
        ),
        (FORMS, {"dialect": {"header": False}}, 3),
        ("Made in 2020\n" + HEADER + FORMS, {"dialect": {"skipRows": 1}}, 3),
        (HEADER + '0,et,fish,"kala\n' + FORMS, {"dialect": {"quoteChar": None}}, 4),
        (HEADER + "a,et,eye,sílm\n", {"dialect": {"encoding": "latin1"}, "encoding": "latin1"}, 1),
        (HEADER.replace("Form", "Sana") + FORMS, {"Form": {"titles": "Sana"}}, 3),
        (HEADER + FORMS, {"name": "about.json"}, 3),
        (HEADER + FORMS + "d,et,arm|hand,käsi\n", {"Parameter_ID": {"separator": "|"}}, 5),
        (HEADER + FORMS + "d,,eye,silm\n", {"Language_ID": {"default": "et"}}, 4),
        (HEADER + FORMS + "d,FI,Fish,'-la\n", {}, 4),
    ],
)
def test_words(described, text, declared, forms):
    assert len(read_as_pycldf_does(described({"Form": text}, **declared)).words) == forms


@pytest.mark.parametrize(
    ("rows", "declared", "states"),
    [
        ("1,A,f,7\n2,B,f,1\n", {"null": "7"}, [MISSING, 1]),
        ("1,A,f,\n2,B,f,0\n", {"default": "1"}, [1, 0]),
        ("1,A,f,0\n2,A,f,1\n3,B,f,1\n", {}, [GAP - 1, 1]),
        ("1,A,f,0 1\n2,B,f,1\n", {"separator": " "}, [GAP - 1, 1]),
    ],
)
def test_values(described, rows, declared, states):
    metadata = described({"Value": VALUES + rows}, Value=declared)
    assert read_as_pycldf_does(metadata).states[:, 0].tolist() == states
    assert retiphy.read(metadata.with_name("Value.csv")).states[:, 0].tolist() == states


def test_only_the_declared_null_is_missing(described):
    matrix = retiphy.read(described({"Value": VALUES + "1,A,f,none\n2,B,f,-\n3,C,f,two\n4,D,f,\n"}))
    assert sorted(matrix.states[:, 0].tolist()) == [MISSING, 0, 1, 2]


def test_a_null_is_no_set_and_a_listed_zero_is_one(described):
    tables = {"Form": HEADER + FORMS, "Cognate": "ID,Form_ID,Set\n1,a,0\n2,b,0\n3,c,x\n"}
    metadata = described(tables | {"Cognateset": "ID\n0\n"}, Set={"null": "x"})
    assert [w.cognates for w in read_as_pycldf_does(metadata).words] == [("0",), ("0",), ()]


def test_a_loan_may_have_several_sources(described):
    tables = {"Form": HEADER + FORMS, "Borrowing": "ID,Target,From\n1,c,a;b\n"}
    assert retiphy.read(described(tables, From={"separator": ";"})).words[2].donor == "fi; hu"


@pytest.mark.parametrize("main", [{"Form": HEADER + "a,1,x,y\n"}, {"Value": VALUES + "a,1,x,1\n"}])
def test_coordinates_are_found_by_meaning(described, main):
    metadata = described(main | {"Language": "ID,Name,North,East\n1,Livonian,57.7,22.3\n"})
    assert retiphy.read(metadata).coordinates == {"Livonian": (57.7, 22.3)}


def test_a_schema_that_is_elsewhere_is_refused(save):
    tables = [{"url": "forms.csv", "tableSchema": "schema.json"}]
    with pytest.raises(InputError, match=r"elsewhere, at schema\.json"):
        retiphy.read(save(json.dumps({"tables": tables}), "set/cldf-metadata.json").parent)


def test_other_tables_do_not_import_csvw(save):
    script = "import sys, retiphy; retiphy.read(sys.argv[1]); assert 'csvw' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, save(HEADER + FORMS)], check=True)


def test_the_shared_cases(data):
    if not (found := sorted(data.parent.glob("cases/cldf/*/*metadata.json"))):
        pytest.skip("there is no folder of cases beside RETIPHY_DATA")
    for metadata in found:
        read_as_pycldf_does(metadata)
