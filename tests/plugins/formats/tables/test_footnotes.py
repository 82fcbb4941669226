import pytest
from openpyxl import Workbook

import retiphy
from retiphy.plugins.formats.tables.writing import rows_of

TABLES = {
    "long": "language,concept,form\nA,hand,ab\nB,hand,cd\nA,dog,ef\nB,dog,gh\n",
    "lingpy": "ID,DOCULECT,CONCEPT,IPA\n1,A,hand,ab\n2,B,hand,cd\n3,A,dog,ef\n4,B,dog,gh\n",
    "languages down": "language,hand,dog,sun\nA,ab,cd,ef\nB,gh,ij,kl\nC,mn,op,qr\n",
    "languages across": "concept,A,B,C\nhand,ab,cd,ef\ndog,gh,ij,kl\nsun,mn,op,qr\n",
    "characters": "taxon,x,y,z\nA,0,1,1\nB,1,0,?\nC,1,1,0\n",
    "square": ",A,B,C\nA,0,1.5,2\nB,1.5,0,3\nC,2,3,0\n",
    "triangle": "A,0\nB,1.5,0\nC,2,3,0\nD,4,5,6,0\n",
    "pairs": "first,second,distance\nA,B,1\nA,C,2\nB,C,3\n",
    "groups": "taxon,group\nA,x\nB,x\nC,y\n",
}
FOOTNOTES = [
    "Source: field notes 2019",
    "* uncertain",
    "*uncertain",
    "? = not recorded",
    "Collected by the second author",
    "Smith (2019)",
    "Source: Smith, Jones, Lee, Kim, Wu, Li, Ng, Oh, Ito and Roy, 2019",
    "* uncertain, see the text",
    "Notes:\n* uncertain\n** from memory\nall others checked",
]


def content(data):
    return [list(row) for row in rows_of(data)]


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("footnote", FOOTNOTES)
def test_a_footnote_changes_nothing_but_the_notes(read, table, footnote):
    clean = read(table)
    for delimiter in ",;\t":
        for gap in ("", "\n"):
            for padding in ("", delimiter * table.partition("\n")[0].count(",")):
                lines = "".join(f"{line}{padding}\n" for line in footnote.split("\n"))
                found = read(table.replace(",", delimiter) + gap + lines)
                assert content(found) == content(clean)
                assert f"line {(table + gap).count(chr(10)) + 1} (" in found.source.notes[0]


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_footnote_in_a_workbook(read, tmp_path, table):
    book = Workbook()
    for line in [*table.split("\n"), "Source:,field notes 2019"]:
        book.active.append(line.split(","))
    book.active.append(["* uncertain, see the text"])
    book.save(tmp_path / "table.xlsx")
    assert content(retiphy.read(tmp_path / "table.xlsx")) == content(read(table))


@pytest.mark.parametrize(
    "row",
    ["Gothic", "Gothic,,,", "*,uncertain", "Source,field notes,,", "Smith, 2019", "\na,my guess,,"],
)
def test_the_user_settles_a_doubt(read, row):
    table = TABLES["languages down"]
    with pytest.raises(retiphy.InputError, match=r"table.csv, line [56]: .* may be a footnote"):
        read(table + row)
    assert len(read(table + row, footnotes="keep").taxa) == 4
    assert read(table + row, footnotes="drop").taxa == ("A", "B", "C")


@pytest.mark.parametrize(
    "rows",
    [
        "*Proto-Germanic,st,uv,wx",
        "† Gothic,st,uv,wx",
        "Old Church Slavonic (Codex Marianus),st,uv,wx",
        "Gothic,st,,",
        "Gothic, st, uv, wx",
        "\nGothic,st,uv,wx",
        "Gothic,,,\nD,st,uv,wx",
        "*Proto-Germanic,,,\nD,st,uv,wx",
    ],
)
def test_unusual_rows_are_still_data(read, rows):
    words = read(TABLES["languages down"] + rows)
    assert words.taxa[3] == rows.strip().partition(",")[0]
    assert not words.source.notes


def test_the_last_name_of_an_upper_triangle_is_a_taxon(read):
    assert read(",A,B,C c.\nA,,1.5,2\nB,,,3\nC c.,,,\n").taxa == ("A", "B", "C c.")


@pytest.mark.parametrize("groups", [TABLES["groups"], "A,x\nB,x\nC,y\n", "A x\nB x\nC y\n"])
def test_a_footnote_under_groups(read, save, groups):
    path = save(groups + "Source: Smith, Jones, and Lee\n", "groups.txt")
    result = retiphy.run("nj", read(TABLES["square"]), groups=path)
    assert result.groups == {"A": "x", "B": "x", "C": "y"}
    assert result.notes[0].startswith("groups.txt: Left out")
