import gzip
from unicodedata import normalize

import openpyxl
import pytest

import retiphy
from retiphy import InputError, Word

WORDS = [
    Word("English", "hand", "hand", cognates=("1",)),
    Word("German", "hand", "Hand", cognates=("1",)),
    Word("French", "hand", "main", cognates=("2",)),
    Word("English", "dog", "dog", cognates=("1",)),
    Word("English", "dog", "hound", cognates=("2",)),
    Word("German", "dog", "Hund", cognates=("2",)),
    Word("French", "dog", "chien", cognates=("2",)),
]
HEADER = "Language,Concept,Form,Cognate_Set"
ROWS = [f"{w.taxon},{w.concept},{w.form},{w.cognates[0]}" for w in WORDS]
LONG = "\n".join([HEADER, *ROWS, ""])
LINGPY = (
    "# Wordlist\n@author: a, b\n<taxa>\nEnglish\n</taxa>\n\nID\tDOCULECT\tCONCEPT\tIPA\tCOGID\n#\n"
    + "".join(f"{n}\t{row.replace(',', chr(9))}\n" for n, row in enumerate(ROWS, 1))
    + "#8\tDutch\tdog\thond\t2\n"
)
PAIRED = (
    "Concept,English,COGID,German,COGID,French,COGID\n"
    'hand,hand,1,Hand,1,main,2\ndog,"dog, hound","1, 2",Hund,2,chien,2\n'
)
SAME = {
    "clean": LONG,
    "lingpy": LINGPY,
    "tabs": LONG.replace(",", "\t"),
    "semicolons": LONG.replace(",", ";"),
    "declared delimiter": "sep=;\n" + LONG.replace(",", ";"),
    "byte-order mark": "\ufeff" + LONG,
    "crlf": LONG.replace("\n", "\r\n"),
    "bare cr": LONG.replace("\n", "\r"),
    "blank rows": "\n,,,\n" + LONG.replace("\n", "\n\n,,,\n"),
    "title": "Three languages, second draft\nDate,2020,by,me\n\n" + LONG,
    "padded": LONG.replace(",", " , "),
    "upper-case header": LONG.replace(HEADER, HEADER.upper()),
    "other names": LONG.replace(HEADER, "Taxa,Gloss,Word form,Cognate class"),
    "commented header": "#" + LONG,
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in [HEADER, *ROWS]),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, "--,--,--,--", *ROWS]
    ),
    "margin": "".join(f",{line},\n" for line in [HEADER, *ROWS]),
    "joined files": "\n".join([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "codes as floats": "\n".join([HEADER, *(f"{row}.0" for row in ROWS)]),
    "total": LONG + "Total,,,11\n",
    "a slip in a name": LONG.replace("French,dog", "french ,Dog"),
    "wide with code columns": PAIRED,
    "wide with suffixes": PAIRED.replace("English,COGID", "English,English_cog"),
    "wide with codes in cells": (
        "Meaning;English;German;French\n"
        "hand;hand (1);Hand (1);main (2)\ndog;dog (1), hound (2);Hund (2);chien (2)\n"
    ),
}


def shared(words, first, second):
    return 1 - retiphy.run("shared-cognates", words).value[first, second]


@pytest.mark.parametrize("variant", SAME)
def test_every_way_of_writing_gives_the_same_words(read, variant):
    words = read(SAME[variant])
    assert sorted(words.words) == sorted(WORDS)
    assert words.taxa == ("English", "German", "French")


def test_gzip_and_an_unknown_extension(tmp_path):
    (tmp_path / "words.data.gz").write_bytes(gzip.compress(LINGPY.encode()))
    assert list(retiphy.read(tmp_path / "words.data.gz").words) == WORDS


def test_a_workbook_gives_its_sheet_of_words(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these data"])
    sheet = book.create_sheet("Words")
    for row in [["A title"], [], HEADER.split(",")]:
        sheet.append([None, *row])
    for word in WORDS:
        sheet.append([None, word.taxon, word.concept, word.form, int(word.cognates[0])])
    book.save(tmp_path / "book.xlsx")
    words = retiphy.read(tmp_path / "book.xlsx")
    assert list(words.words) == WORDS
    assert words.source.read_from["sheet"] == "Words"
    with pytest.raises(InputError, match="did you mean Words"):
        retiphy.read(tmp_path / "book.xlsx", sheet="Word")


@pytest.mark.parametrize(
    "text",
    [
        'No,Concept,English,German,French\n1,hand,1,1,2\n2,dog,"1, 2",2,2\n',
        "Language,Family,hand,dog\nEnglish,Germanic,1,1;2\nGerman,Germanic,1,2\nFrench,,2,2\n",
        "Language_ID,Feature_ID,Value\n"
        + "".join(f"{t},{c},{s}\n" for t, c, _, _, (s,), *_ in WORDS),
    ],
)
def test_codes_without_forms(read, text):
    assert sorted(read(text).words) == sorted(word._replace(form="") for word in WORDS)


def test_forms_without_codes(read):
    words = read(
        "Gloss\tEnglish\tGerman\tNotes\nhand\thand\t-\tok\ndog\tdog / hound (old, rare)\tHund\n"
    )
    assert [(w.taxon, w.form) for w in words.words] == [
        ("English", "hand"),
        ("English", "dog"),
        ("English", "hound (old, rare)"),
        ("German", "Hund"),
    ]
    assert "Notes" in words.source.notes[0]


def test_an_option_names_unusual_columns(read):
    text = LONG.replace(HEADER, "Sprache,Concept,Wort,Gruppe")
    with pytest.raises(InputError, match="--column taxon=NAME"):
        read(text)
    assert list(read(text, column="taxon=Sprache,form=wort,cognates=Gruppe").words) == WORDS
    with pytest.raises(InputError, match="did you mean Sprache"):
        read(text, column="taxon=Sprach")
    with pytest.raises(InputError, match="--column ROLE=NAME"):
        retiphy.run("nj", read(text.replace("Concept", "Begriff")))


def test_another_encoding_is_named_and_never_guessed(save):
    path = save(LONG.replace("French", "Français"), encoding="cp1252")
    with pytest.raises(InputError, match=r"line 4.*--encoding"):
        retiphy.read(path)
    assert "Français" in retiphy.read(path, encoding="cp1252").taxa


def test_ids_are_text_and_live_within_their_concept(read):
    words = read(
        f"{HEADER}\nA,above,a,above-14\nB,above,b,above-1\nA,ash,c,1\nB,bark,d,1\nA,bark,e,01"
    )
    labels = ("above:above-1", "above:above-14", "ash:1", "bark:01", "bark:1")
    assert words.characters().labels == labels
    assert shared(words, "A", "B") == 0


@pytest.mark.parametrize("code", ["0", "", "?", "NA"])
def test_uncoded_words_are_unknown(read, code):
    rows = f"A,one,a,1\nB,one,b,1\nA,two,c,{code}\nB,two,d,{code}\nA,six,e,1\nB,six,f,2\n"
    words = read(f"{HEADER}\n{rows}")
    assert len(words.words) == 6
    assert shared(words, "A", "B") == 0.5


def test_zero_can_be_a_set(read):
    assert read(f"{HEADER}\nA,one,a,0\nB,one,b,1\n", uncoded="none").words[0].cognates == ("0",)


def test_large_codes_with_thousands_marks_are_not_lists(read):
    words = read(f'{HEADER}\nA,one,a,"1,234"\nB,one,b,"1,235"\nC,one,c,999\n')
    assert [word.cognates for word in words.words] == [("1234",), ("1235",), ("999",)]


def test_presence_counts_once(read):
    words = read("doculect,concept,ipa,cogids\nA,sun,x,1 2\nA,sun,y,1\nB,sun,z,2 0\n")
    assert [word.cognates for word in words.words] == [("1", "2"), ("1",), ("2",)]
    assert words.characters().states.tolist() == [[1, 1], [0, 1]]


def test_negative_ids_are_loans_in_their_donors_set(read):
    text = f"{HEADER}\nEnglish,hill,mountain,-3\nFrench,hill,montagne,3\nEnglish,eye,eye,4\n"
    assert [(w.cognates, w.loan) for w in read(text).words[:2]] == [(("3",), True), (("3",), False)]
    assert [w.form for w in read(text, exclude_loans=True).words] == ["montagne", "eye"]


def test_loan_marks_and_donors(read):
    text = "language,concept,form,borrowed,donor\nA,x,a,Yes,B\nA,y,b,0.25,B\nB,x,c,,\nB,y,d,1,?\n"
    marks = [(True, "B"), (False, ""), (False, ""), (True, "")]
    assert [(word.loan, word.donor) for word in read(text).words] == marks
    with pytest.raises(InputError, match=r"line 2.*'Norse'.*not a loan mark"):
        read(text.replace("Yes", "Norse"))


def test_an_alias_names_concept_and_set_and_a_status_marks_loans(read):
    text = (
        "cc_alias\tcc_id\tlanguage\tlexeme\tstatus\tcomments 1\n"
        "egg-A\t1\tEnglish\tegg\tLOAN\tNorse\negg-A\t1\tDanish\tæg\t\t\n"
        "egg\tNA\tWelsh\twy\t\t\negg-B\t2\tFrench\tœuf\tLOAN,EXCLUDE\tLatin\n"
    )
    assert tuple(word._replace(annotations=()) for word in read(text).words) == (
        Word("English", "egg", "egg", (), ("egg-A",), True, "Norse"),
        Word("Danish", "egg", "æg", (), ("egg-A",)),
        Word("Welsh", "egg", "wy"),
        Word("French", "egg", "œuf", (), (), True, "Latin"),
    )
    assert read(text, keep_excluded=True).words[3].cognates == ("egg-B",)


def test_of_several_codings_the_persons_is_used_and_named(read):
    words = read("doculect,concept,ipa,lexstatid,cogid\nA,x,a,1,7\nB,x,b,2,7\n")
    assert [word.cognates for word in words.words] == [("7",), ("7",)]
    assert "column cogid, not lexstatid" in words.source.notes[0]


def test_nan_null_and_na_are_words(read):
    words = read("language,concept,form\nA,x,nan\nB,x,null\nNA,x,NA\nC,x,None\nD,x,#NAME?\n")
    assert [word.form for word in words.words] == ["nan", "null", "NA", "None"]
    assert "#NAME?" in words.source.notes[0]


def test_composed_and_decomposed_accents_are_one_word(read):
    words = read(f"language,concept,form\nA,été,café\nB,{normalize('NFD', 'été,café')}\n")
    assert len(words.concepts) == 1
    assert retiphy.run("levenshtein", words).value["A", "B"] == 0


def test_stray_quotation_marks_swallow_no_rows(read):
    words = read('language\tconcept\tform\nA\tx\t"-ŋa\nB\tx\t"a, b"\nC\tx\t"k\nD\tx\tk\nE\tx\tk"\n')
    assert [word.form for word in words.words] == ['"-ŋa', "a, b", '"k', "k", 'k"']


def test_a_cell_may_hold_a_line_break(read):
    words = read('language,concept,form,note\nA,x,a,"one,\ntwo"\nB,x,b,\n')
    assert words.taxa == ("A", "B")


def test_nearly_empty_languages_are_left_out_unless_named(read):
    rows = [f"{name},c{n},w,{n % 3 + (name == 'B') + 1}" for name in "ABC" for n in range(20)]
    words = read("\n".join([HEADER, *rows, "Scanty,c0,w,1"]))
    result = retiphy.run("hamming", words)
    assert result.value.taxa == ("A", "B", "C")
    assert any("Scanty" in note for note in result.notes)
    assert retiphy.run("hamming", words, taxa=["A", "Scanty"]).value.taxa == ("A", "Scanty")
    assert "Scanty" in retiphy.run("hamming", words, min_coverage=5).value.taxa


def test_two_languages_with_nothing_in_common_are_named(read):
    words = read(f"{HEADER}\nEast,x,a,1\nWest,y,b,1\nBoth,x,c,1\nBoth,y,d,1\n")
    with pytest.raises(InputError, match=r"East.*West"):
        retiphy.run("hamming", words)


def test_columns_about_languages_become_attributes(read):
    words = read("language,concept,form,Family,Page\nA,x,a,F,1\nA,y,b,,2\nB,x,c,G,3\nB,y,d,G,4\n")
    assert words.attributes == {"Family": {"A": "F", "B": "G"}}


def test_a_list_without_a_header_is_one_concept(read):
    words = read("English\tleg\nDanish\tlæg\nFaroese leggur\n", "leg.txt")
    assert words.words[2] == Word("Faroese", "leg", "leggur")


def test_a_title_above_one_concept_is_no_language(read):
    words = read("Field report\n\nEnglish\tleg\nDanish\tlæg\nFaroese\tleggur\n", "leg.txt")
    assert words.taxa == ("English", "Danish", "Faroese")
    assert "title (see --header-line): line 1" in words.source.notes[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG.replace("hound", "hound, cur"), "line 6: this row has 5 cells.*quotation marks"),
        (LONG.replace("German,dog", ",dog"), "line 7: this row has no language"),
        (HEADER, "no rows below the header"),
        ("language,concept\nA,x\n", "--column form=NAME"),
        ("language,concept,form,form\nA,x,a,b\n", "two different columns are named 'form'"),
        ("concept,A,B,A\nx,a,b,c\n", "'A' occurs twice"),
        (PAIRED.replace('"1, 2"', '"1, 2, 3"'), "line 3: English has 2 words here, but 3"),
    ],
)
def test_faults_are_named_with_their_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_cut_off_last_row_is_noted(read):
    assert "may be cut short" in read(LONG[:-5]).source.notes[0]


def test_dialects_and_concepts_with_one_name_stay_apart(read):
    rows = [
        f"Malay,{place},fly,{number},w{n},1"
        for place in ("Ambon", "Johor")
        for number in (4, 9)
        for n in range(2)
    ]
    text = "\n".join(["language,dialect,gloss,gloss_id,form,cogid", *rows])
    words = read(text)
    assert words.taxa == ("Malay (Ambon)", "Malay (Johor)")
    assert words.concepts == ("fly (4)", "fly (9)")
    assert read(text, column="taxon=language").taxa == ("Malay",)


def test_concepts_that_differ_in_case_stay_apart(read):
    assert read("language,concept,form\nA,may,a\nA,May,b\n").concepts == ("may", "May")


def test_a_first_column_named_word_may_hold_concepts(read):
    words = read("Word,English,German\nhand,hand,Hand\ndog,dog,Hund\n", rows="concepts")
    assert words.words[-1] == Word("German", "dog", "Hund")


def test_a_merged_cell_fills_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["concept", "language", "form"], ["dog", "A", "a"], [None, "B", "b"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "book.xlsx")
    assert retiphy.read(tmp_path / "book.xlsx").words[1] == Word("B", "dog", "b")


def test_a_concept_or_language_may_have_a_columns_usual_name(read):
    by_language = read("Language,Family,ash,branch,dog\nA,F,1,1,1\nB,F,1,2,2\n")
    assert by_language.concepts == ("ash", "branch", "dog")
    assert by_language.attributes == {"Family": {"A": "F", "B": "F"}}
    assert read("id,concept,en,no\n1,dog,dog,hund\n2,egg,egg,egg\n").taxa == ("en", "no")


def test_cards(read):
    cards = (
        "About, these data\na 001 DOG\nb      000\n  001 01 Old Irish\nb      001\n"
        f"  001 02 {'Welsh':15} CI\n  001 03 {'Spanish':15} PERRO\n"
        f"b      200\nc     200  2  201\n  001 04 {'Dutch':15} HOND, REU\n"
    )
    assert [(w.taxon, w.form, *w.cognates) for w in read(cards, "cards.txt").words] == [
        ("Welsh", "CI", "001-001/Welsh"),
        ("Spanish", "PERRO", "001-001/Spanish"),
        ("Dutch", "HOND", "001-200"),
        ("Dutch", "REU", "001-200"),
    ]
    with pytest.raises(InputError, match="line 11: this is no card"):
        read(cards + "  00", "cards.txt")


def test_single_letters_are_forms_unless_the_user_says_otherwise(read):
    text = "concept,A,B\nhand,a,a\ndog,a,b\n"
    assert "--table-layout wide-cognates" in read(text).source.notes[0]
    coded = read(text, table_layout="wide-cognates")
    assert [word.cognates for word in coded.words] == [("a",), ("a",), ("a",), ("b",)]
