import re

import pytest

import retiphy
from retiphy import Transfer, Word, Wordlist
from retiphy.plugins.report.methods import methods_paragraph
from retiphy.plugins.report.references import bibtex, references
from retiphy.plugins.report.sounds import alignments
from retiphy.plugins.report.words import Lexicon, Sides

ARABIC, HEBREW, PERSIAN = "عربية", "עברית", "فارسی"


def wordlist(**concepts):
    """For the languages a, b, c and d, each concept's words as form:set."""
    return Wordlist(
        tuple(
            Word(taxon, concept, cell.split(":")[0], (), (cell.split(":")[1],))
            for concept, cells in concepts.items()
            for taxon, cell in zip("abcd", cells.split(), strict=False)
        )
    )


def test_words_fit_an_event_if_the_relatives_have_another_set():
    words = wordlist(
        loan="x:1 x:1 y:2 y:2", inherited="x:1 x:1 x:1 y:2", own="z:3 x:1 y:2", unrecorded="x:1 x:1"
    )
    lexicon, sides = Lexicon(words), Sides(("a",), ("b",), ("c", "d"))
    assert lexicon.fitting(sides) == ["loan"]
    (row,) = lexicon.rows(["loan"], sides, {})
    assert (row.word.taxon, row.source.taxon) == ("a", "b")
    assert [(word.taxon, others) for word, others in row.relatives] == [("c", 1)]


def test_the_source_is_the_methods_or_else_the_language_that_suits_most_words():
    words = wordlist(
        one="pata:1 pata:1 pata:1", two="kilu:1 somer:2 kilu:3", far="rin:1 rin:1 wop:1"
    )
    lexicon, sides = Lexicon(words), Sides(("a",), ("b", "c"), ())

    def sources(concepts, named):
        return [row.source.taxon for row in lexicon.rows(concepts, sides, named)]

    assert sources(["one", "two"], {}) == ["c", "c"]
    assert sources(["one", "far"], {}) == ["b", "b"]
    assert sources(["one", "far"], {"one": ["d", "c"]}) == ["c", "b"]


def test_a_sound_that_breaks_the_correspondences_is_marked():
    inherited = {rest: f"f{rest}:1 p{rest}:1" for rest in ("ata", "ila", "uta", "ala")}
    words = wordlist(**inherited, loan="pita:1 pita:1")
    rows = Lexicon(words).rows(["loan", "ata"], Sides(("a",), ("b",), ()), {})
    loan, native = alignments(words, rows).values()
    assert [(c.sound, c.source, c.usual, c.usual_count) for c in loan if c.usual] == [
        ("p", "p", "f", 3)
    ]
    assert not any(column.usual for column in native)


def test_right_to_left_names_keep_their_order_and_chains_and_the_map_are_shown(report_with, visit):
    words = retiphy.example()
    renamed = dict(zip(words.taxa[::5], (ARABIC, HEBREW, PERSIAN), strict=False))
    words = Wordlist(tuple(w._replace(taxon=renamed.get(w.taxon, w.taxon)) for w in words.words))
    places = {taxon: 30 + place for place, taxon in enumerate(words.taxa)}
    words = words.with_attributes({"Latitude": places, "Longitude": places})
    link = {"between": [[HEBREW], [PERSIAN]], "share": 0.12, "support": 0.8}

    def transfers(tree):
        return [Transfer(*tree.positions([ARABIC, HEBREW]), 0.3, words=words.concepts[:1])]

    details = {"chains": [{"taxa": [HEBREW, PERSIAN], "links": [link]}]}
    page = visit(report_with(words, transfers, details=details))
    page.locator("[data-method=map] path[data-event]").first.dispatch_event("click")

    def from_the_left(selector):
        """On one line, as they stand."""
        parts = page.locator(selector).all()
        return [p.inner_text() for p in sorted(parts, key=lambda p: p.bounding_box()["x"])]

    for place in ("#evidence h2", ".card .headline"):
        assert from_the_left(f"{place} > *") == [HEBREW, "→", ARABIC]
    assert from_the_left("#evidence .sentence bdi") == [ARABIC, HEBREW]
    assert from_the_left(".chain li bdi") == [HEBREW, PERSIAN]
    assert "12% of these words, support 80%" in page.inner_text(".chain li")


def test_the_example_says_that_it_is_simulated(tmp_path, visit):
    retiphy.compare(methods=["nj"], bootstrap=0).write(tmp_path)
    assert "simulated" in visit(tmp_path / "report.html").inner_text("header")
    assert "@article{saitou1987," in (tmp_path / "report.bib").read_text(encoding="utf-8")


def test_biologists_read_of_genes_and_see_the_loci(tmp_path, visit):
    trees = ["((((a,b),c),(d,e)),o);"] * 70 + ["(((a,c),((b,d),e)),o);"] * 30
    (tmp_path / "genes.nwk").write_text("\n".join(trees))
    comparison = retiphy.compare(tmp_path / "genes.nwk", ["gene-flow"], outgroup="o")
    comparison.write(tmp_path / "out")
    page = visit(tmp_path / "out/report.html")
    page.click(".card")
    assert page.inner_text("#evidence .sentence") == "b took about 30% of its genes from d."
    assert {int(n) for n in re.findall(r"\d+", page.inner_text("#evidence .loci"))} <= {
        *range(71, 101)
    }
    assert not re.search("contact|cognate|word", page.inner_text("body"), re.IGNORECASE)
    assert "100 independent blocks" in page.inner_text(".prose")


def test_the_paragraph_names_only_the_options_that_were_changed():
    comparison = retiphy.compare(methods=["nj"], bootstrap=0, set={"hamming.missing": "absent"})
    paragraph = methods_paragraph(comparison)
    assert "differ (Hamming 1950; missing = absent). " in paragraph
    assert "neighbour joining (Saitou and Nei 1987)." in paragraph


@pytest.mark.parametrize(
    "method", [m for m in retiphy.methods() if m.citation], ids=lambda m: m.name
)
def test_every_built_in_citation_becomes_a_full_entry(method):
    assert all(work.authors and work.fields["year"] for work in references(method.citation))


def test_bibtex_escapes_text_and_keeps_keys_apart():
    works = references(
        "van Dijk, Müller J-M et al. (2001). 5% of R&D. In A Book: 1-9; "
        "van Dijk and Roe 2001. Again. A Journal 3: e7; An {odd} note of 2003"
    )
    text = bibtex(works)
    keys = re.findall(r"@(\w+)\{(.+),", text)
    assert [kind for kind, _ in keys] == ["incollection", "article", "misc"]
    assert len({key for _, key in keys}) == 3
    assert "author = {{van Dijk} and Müller, J.-M. and others}" in text
    assert r"title = {{5\% of R\&D}}" in text
