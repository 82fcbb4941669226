import subprocess
import sys
from xml.etree import ElementTree

import pytest

import retiphy
from retiphy import Word, Wordlist
from retiphy.plugins.report.tables import Sheet

SCRIPT, MATHS, ACCENTED = "<script>x</script>", "$a_b$", "Tiếng 'Việt'"
FORM = "<img src=x>ʃə"

PLUGIN = f"""
import retiphy
from retiphy import Method, Network, Table, Transfer, Wordlist

def oracle(words, options, context):
    tree = context.run("upgma", words)
    ends = tree.positions([{SCRIPT!r}, {MATHS!r}])
    found = Transfer(*ends, 0.31, words=words.concepts[:2], details={{"interval": [0.2, 0.4]}})
    return Network.from_tree(tree, [found])

def lengths(words, options, context):
    return Table(tuple({{"taxon": name, "letters": len(name)}} for name in words.taxa))

@retiphy.hookimpl
def retiphy_methods():
    return [
        Method("oracle", "", takes=Wordlist, gives=Network, run=oracle, calibrated=True,
               citation="A <b>cited</b> work.", compare_up_to=0),
        Method("lengths", "", takes=Wordlist, gives=Table, run=lengths, compare_up_to=0),
    ]
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Made by the command line, with two methods from a third party."""
    folder, words = tmp_path_factory.mktemp("report"), retiphy.example()
    renamed = dict(zip(words.taxa[::5], (SCRIPT, MATHS, ACCENTED), strict=False))
    words = [word._replace(taxon=renamed.get(word.taxon, word.taxon)) for word in words.words]
    words += [Word(taxon, "A", FORM, (), ("1",)) for taxon in (SCRIPT, MATHS)]
    retiphy.write(Wordlist(tuple(words)), folder / "words.json")
    (folder / "plugin.py").write_text(PLUGIN, encoding="utf-8")
    methods = ["nj", "neighbor-net", "hybridization", "oracle", "lengths"]
    command = ["compare", "words.json", "--out", "out", "--plugin", "plugin.py"]
    command += [word for method in methods for word in ("--method", method)]
    subprocess.run([sys.executable, "-m", "retiphy", *command], cwd=folder, check=True)
    return folder / "out" / "report.html"


@pytest.fixture
def page(report, visit):
    return visit(report)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def view_of(svg):
    return [float(number) for number in svg.get_attribute("viewBox").split()]


def test_it_leads_with_what_holds_up_and_marks_the_rest(page):
    sections = ["Findings", "Figures", "Tables", "Input", "Methods"]
    assert texts(page, "main section:not(.on-paper) > h2") == sections
    assert texts(page, ".card .donor, .card .recipient, .card b") == [MATHS, SCRIPT, "31%"]
    assert page.inner_text(".card .foot span") == "2 words · found by oracle"
    first, *others = texts(page, "#events td:last-child")
    assert (first.strip(), set(map(str.strip, others))) == ("supported", {"unsupported"})
    assert texts(page, "figcaption b")[0] == "oracle"
    assert "A <b>cited</b> work." in texts(page, ".references li")
    assert "--method oracle" in page.text_content("#command")
    assert page.locator("script").count() == 1


def test_search_highlights_a_name_as_typed_in_every_figure(page):
    for query, name in (SCRIPT, SCRIPT), ("$A B", MATHS), ("tieng", ACCENTED):
        page.fill("#search", query)
        assert set(texts(page, "svg .found")) == {name}
        assert page.locator("figure:has(.found)").count() == page.locator("figure").count() == 6
        assert page.text_content("#matches") == "1 taxon"
    page.fill("#search", "")
    assert texts(page, "svg .found") == []


def test_zoom_drag_and_reset(page):
    figure = page.locator("[data-method=neighbor-net]")
    svg = figure.locator("svg")
    whole = view_of(svg)
    figure.locator("[data-tool=in]").click()
    zoomed = view_of(svg)
    assert zoomed[2] == pytest.approx(whole[2] / 1.6)
    svg.hover(position={"x": 200, "y": 200})
    page.mouse.down()
    svg.hover(position={"x": 150, "y": 200})
    page.mouse.up()
    assert view_of(svg)[0] > zoomed[0]
    svg.dispatch_event("wheel", {"deltaY": -40, "ctrlKey": True})
    assert view_of(svg)[2] < zoomed[2]
    figure.locator("[data-tool=reset]").click()
    assert view_of(svg) == whole


def test_clicking_an_arrow_shows_its_words_side_by_side(page):
    assert page.is_hidden("#evidence")
    page.click("[data-method=oracle] text[data-event]")
    assert page.is_visible("#evidence")
    shown = texts(page, "#evidence .word:first-child :is(h4, th, .form)")
    assert shown == ["A", SCRIPT, FORM, MATHS, FORM]
    assert "20% to 40%" in page.inner_text("#evidence dl")
    assert set(texts(page, "svg .recipient")) == {SCRIPT}
    assert set(texts(page, "svg .donor")) == {MATHS}
    assert page.locator(".card.selected").count() == 1
    page.keyboard.press("Escape")
    assert page.is_hidden("#evidence")


def test_an_unsupported_event_is_selected_from_its_row_also_after_sorting(page):
    page.click("#events summary")
    page.click("#events th:first-child")
    row = page.locator("#events tr.unsupported").first
    row.click()
    assert page.text_content("#evidence .verdict") == "unsupported"
    assert page.text_content("#evidence h2 .recipient") == row.locator("td").first.text_content()
    share = row.locator("td").nth(2).text_content()
    assert texts(page, "[data-method=hybridization] text.selected") == [f"{share}%"]


def test_a_third_partys_table_sorts_by_number(page):
    table = page.locator("table:has-text('letters')")
    for descending in (False, True):
        table.locator("th").last.click()
        letters = [int(text) for text in table.locator("td.number").all_text_contents()]
        assert letters == sorted(letters, reverse=descending)
        assert max(letters) == len(SCRIPT)


def test_a_figure_can_be_saved(page):
    with page.expect_download() as download:
        page.click("[data-method=nj] [data-tool=save]")
    assert SCRIPT in ElementTree.parse(download.value.path()).getroot().itertext()


def test_a_sheet_aligns_numbers_and_drops_empty_columns():
    sheet = Sheet("", [{"x": 0.5, "y": None, "z": ["a", "b"]}, {"x": 0.01234, "z": True}])
    assert sheet.columns == {"x": True, "z": False}
    assert [[text for text, _ in row] for row in sheet.cells()] == [
        ["0.500", "a, b"],
        ["0.012", "yes"],
    ]


def test_the_trees_that_went_in_are_drawn_too(tmp_path):
    (tmp_path / "genes.nwk").write_text("((a,b),(c,d));((a,c),(b,d));")
    retiphy.compare(tmp_path / "genes.nwk", ["nj"]).write(tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "<h1>genes.nwk</h1>" in page
    assert page.partition('data-method="input"')[2].count('data-taxon="a"') == 2
