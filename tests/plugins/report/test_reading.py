"""What a reader does with the report of the paper's 84 languages."""

import os
import shutil
import subprocess

import pytest

import retiphy
from retiphy import Transfer

LOANS = ("ANIMAL", "FLOWER", "LAKE", "MOUNTAIN", "TO_COUNT", "TO_PUSH")
TOP = "element => element.getBoundingClientRect().top"


@pytest.fixture(scope="module")
def report(data, reference, report_with):
    """With the methods that report the most events and words."""

    def transfers(tree):
        romance = tree.clusters.index(tree.mask(t for t in tree.taxa if groups[t] == "Latin"))
        english, greek, albanian = tree.positions(["English", "Greek_Mod", "Albanian_K"])
        return [
            Transfer(
                english, romance, 0.04, words=(*LOANS, absent), details={"support_reversed": 0}
            ),
            Transfer(albanian, greek, 0.05, support=0.95, words=("TREE",), directed=False),
            Transfer(greek, english, 0.02, support=0.6),
        ]

    words = retiphy.read(data / "willems2016/Database.csv")
    absent = min(set(words.concepts) - {w.concept for w in words.words if w.taxon == "English"})
    lines = (reference / "hybridization/groups.tsv").read_text(encoding="utf-8").splitlines()
    groups = dict(line.split("\t") for line in lines[1:])
    methods = ["nj", "neighbor-net", "hybridization", "word-borrowing", "mln", "delta"]
    return report_with(words, transfers, methods, groups=groups)


@pytest.fixture
def page(report, visit):
    return visit(report)


def english_card(page):
    return page.locator(".card:has(.recipient:text-is('English'))")


def test_it_is_under_2_mb(report):
    assert report.stat().st_size < 2e6


def test_print_has_each_figure_whole_on_a_page_and_the_words(page, tmp_path):
    if not shutil.which("pdftotext"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdftotext is not on the PATH")
    page.pdf(path=tmp_path / "report.pdf", format="Letter")
    pages = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True)
    pages = pages.split("\f")
    taxa = set(page.locator("[data-method=nj] text[data-taxon]").all_text_contents())
    assert len(taxa) == 84
    for method in ("told", "hybridization", "word-borrowing", "mln", "nj", "delta"):
        caption = page.locator(f"[data-method={method}] figcaption .hint").first.text_content()
        heading = [method, *caption.split()]
        (own,) = [p for p in pages if " ".join(heading) in " ".join(p.split()) and "Gives" not in p]
        assert taxa <= set(own.split())
    text = " ".join(" ".join(pages).split())
    assert all(words in text for words in ("from Latin.", "FLEUR", "unsupported"))


def test_an_event_shows_its_words_and_doubts_in_plain_terms(page):
    assert "English took about 4% of these words from Latin" in page.inner_text(".findings")
    assert "which way the words went" in page.inner_text(".card:has-text('Albanian_K') .doubts")
    assert english_card(page).locator(".foot").inner_text().startswith("6 words")
    english_card(page).click()
    flower = page.locator("#evidence .word:has-text('FLOWER')")
    assert flower.locator("th, .form").all_inner_texts() == ["English", "FLOWER", "French", "FLEUR"]
    assert flower.locator("tr:last-child td:not(.form)").all_inner_texts()[:2] == ["f", "l"]
    assert "reversed" not in page.inner_text("#evidence")

    donors = page.locator("#evidence dd:has(.more)").last
    assert "Walloon" not in donors.inner_text()
    donors.locator(".more").click()
    assert "Walloon" in donors.inner_text()


def test_every_shortened_list_opens(page):
    closed = page.evaluate("""() => {
        const roots = [document.querySelector("main"), ...all("template").map((t) => t.content)];
        const buttons = roots.flatMap((root) => all(".more", root));
        for (const element of [...buttons, ...all("svg")]) element.remove();
        const left = roots.flatMap((root) => root.textContent.match(/.{20}\\d more/g) ?? []);
        return [buttons.length, left];
    }""")
    assert closed[0] > 20
    assert closed[1] == []


def test_search_finds_cards_sentences_rows_and_a_place_in_a_figure(page):
    page.fill("#search", "english")
    assert page.locator(".card:visible .recipient").all_inner_texts() == ["English"]
    assert "English took" in page.inner_text(".findings .hit")
    rows = page.locator("[data-title=Taxa] tbody tr:visible td:first-child")
    assert rows.all_inner_texts() == ["English"]
    page.click("#places >> text=Figure: nj")
    box = page.locator("[data-method=nj] text.found").bounding_box()
    assert 100 < box["y"] < 800
    assert box["height"] >= 12

    page.fill("#search", "Celtic")
    assert page.text_content("#matches") == "7 taxa"
    assert rows.count() == page.locator("[data-method=nj] text.found").count() == 7
    page.fill("#search", "")
    page.fill("[data-title=Taxa] input", "breton")
    assert rows.count() == 3


def test_closing_the_panel_leaves_the_arrow_in_place(page):
    arrow = page.locator("[data-method=mln] path[data-event]").first
    arrow.scroll_into_view_if_needed()
    before = arrow.evaluate(TOP)
    arrow.dispatch_event("click")
    assert page.is_visible("#evidence")
    page.click("#close")
    assert arrow.evaluate(TOP) == pytest.approx(before, abs=3)


def test_zoom_enlarges_names_and_arrow_keys_pan(page):
    for method in ("told", "nj", "neighbor-net"):
        figure = page.locator(f"[data-method={method}]").first
        name, svg = figure.locator("text[data-taxon]").first, figure.locator("svg")
        height = name.bounding_box()["height"]
        for _ in range(3):
            figure.locator("[data-tool=in]").click()
        assert name.bounding_box()["height"] > 3 * height
        in_view = svg.evaluate("""svg => {
            const frame = svg.getBoundingClientRect();
            return all("text[data-taxon]", svg).map((name) => name.getBoundingClientRect()).filter(
                (box) => box.left >= frame.left && box.right <= frame.right
                    && box.top >= frame.top && box.bottom <= frame.bottom).length;
        }""")
        assert in_view >= 3
        views = {svg.get_attribute("viewBox")}
        for key in ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"):
            page.keyboard.press(key)
            views.add(svg.get_attribute("viewBox"))
        assert len(views) >= 3


def test_the_keyboard_goes_from_a_card_to_its_panel_and_back(page):
    button = english_card(page).locator(".open")
    button.press("Enter")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "close"
    page.keyboard.press("Enter")
    assert button.evaluate("button => button === document.activeElement")


def test_unsupported_events_are_drawn_on_request(page):
    arrows = page.locator("[data-method=told]:visible text[data-event]")
    assert arrows.count() == 2
    page.click("[data-method=told]:visible [data-tool=unsupported]")
    assert arrows.count() == 3


def test_sizes_sort_by_number(page):
    cells = page.locator("[data-title=Methods] tbody td:nth-child(3)")
    sizes = ["1,569 splits", "520 splits", "12,000 rows"]
    cells.evaluate_all("(cells, sizes) => sizes.forEach((s, i) => cells[i].textContent = s)", sizes)
    page.click("[data-title=Methods] th:nth-child(3)")
    assert [size for size in cells.all_inner_texts() if size in sizes] == [
        sizes[i] for i in (1, 0, 2)
    ]


def test_a_phone_has_the_links_and_whole_words(page):
    page.set_viewport_size({"width": 360, "height": 740})
    english_card(page).click()
    for link in page.locator("nav a").all():
        box = link.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 360
    broken = page.locator("#evidence :is(th, .form, h4), .card bdi").evaluate_all("""cells =>
        cells.filter((cell) => {
            const range = new Range();
            range.selectNodeContents(cell);
            return !/[ -]/.test(cell.textContent) && range.getClientRects().length > 1;
        }).map((cell) => cell.textContent)""")
    assert broken == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_dark_theme_follows_the_system_but_not_into_print(page):
    def ink():
        return page.evaluate("Number(getComputedStyle(document.body).color.match(/\\d+/))")

    assert ink() < 80
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html.dark")
    assert ink() > 200
    page.emulate_media(media="print")
    assert ink() < 80
    page.emulate_media(media="screen")
    page.click("#theme")
    assert ink() < 80
