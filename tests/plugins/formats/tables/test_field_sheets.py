"""Tables as people type them: read where they are plain, refused with the way on where not."""

import pytest

import retiphy
from retiphy import InputError, Word, Wordlist

LANGUAGES = ("Ata", "Bo", "Cua")


def forms(words):
    return [word[:3] for word in words.words]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("ID,language,concept,form\n#1,A,x,a\n2,B,x,b\n@3,C,x,c\n", 3),
        ("language,concept,form\n#Hoan,x,a\nB,x,b\n#Khomani,x,c\n", 3),
        ("language,x,y,z\nA,a,b,c\n#Hoan,d,e\nB,f,g,h\n", 8),
        ("concept,A,B\nx,a,b\n* arm,c,d\n# of days,e,f\n", 6),
    ],
)
def test_a_name_may_start_with_a_mark(read, text, count):
    assert len(read(text).words) == count


def test_every_row_that_is_left_out_is_named(read):
    rows = (
        "Our list\nID\tDOCULECT\tCONCEPT\tIPA\n1\tA\tx\ta\n#2\tB\tx\tb\n3\tC\tx\tc\nNote: draft\n"
    )
    notes = " ".join(read(rows).source.notes)
    assert all(f"line {line} (" in notes for line in (1, 4, 6))
    assert read(rows.removesuffix("Note: draft\n"), footnotes="keep").taxa == ("A", "B", "C")


def test_the_user_may_name_the_header(read):
    text = "Language,all,are,ours\nConcept,Ata,Bo,Cua\neye,ma,mata,mat\n"
    assert read(text, header_line=2).taxa == LANGUAGES


@pytest.mark.parametrize(
    "text",
    [
        ",eye,ear\nAta,ma,te\nBo,mata,tali\nCua,mat,tu\n",
        "Item,eye,,ear,\nAta,ma,1,te,1\nBo,mata,1,tali,2\nCua,mat,1,tu,1\n",
        ",,eye,ear\nHill,Ata,ma,te\nHill,Bo,mata,tali\nCoast,Cua,mat,tu\n",
    ],
)
def test_an_option_says_that_languages_are_the_rows(read, text):
    for layout in ("auto", "wide-forms"):
        with pytest.raises(InputError, match=r"line 1: .*--rows languages"):
            read(text, table_layout=layout)
    words = read(text, rows="languages")
    assert (words.taxa, words.concepts) == (LANGUAGES, ("eye", "ear"))


def test_columns_with_one_gloss_stay_apart(read):
    assert read("language,fly,fly\nA,a,b\nB,c,d\n").concepts == ("fly", "fly (2)")


@pytest.mark.parametrize(
    "text",
    [
        "Nr,Spanish gloss,Ata,Bo,Cua,Field notes\n1,eye,ma ~ mo,mata,mat,twice\n",
        "Concept,Ata,Bo,Cua,Card\neye,ma ~ mo,mata,mat,12-13\n",
        "Concept,Cognate set,Ata,Bo,Cua\neye,1,ma ~ mo,-,-\neye,2,,mata,mat\n",
    ],
)
def test_other_columns_are_no_languages(read, text):
    expected = ("Ata", "ma"), ("Ata", "mo"), ("Bo", "mata"), ("Cua", "mat")
    words = read(text)
    assert (words.taxa, forms(words)) == (LANGUAGES, [(name, "eye", w) for name, w in expected])


def test_a_rows_set_and_notes_belong_to_its_words(read):
    words = read("Meaning,Class,Ata,Bo,Notes\neye,A,ma,,rare\neye,B,,lu,\n").words
    assert [(w.cognates, w.annotations) for w in words] == [
        (("A",), (("Notes", "rare"),)),
        (("B",), ()),
    ]


def test_a_column_that_repeats_itself_is_in_doubt(read):
    text = "Concept,Wortart,Ata,Bo\n" + "".join(f"c{n},Nomen,a{n}x,b{n}x\n" for n in range(8))
    with pytest.raises(InputError, match=r"'Wortart'.*--ignore-columns"):
        read(text)
    assert read(text, ignore_columns="Wortart").taxa == ("Ata", "Bo")


@pytest.mark.parametrize(
    "text",
    [
        "Concept,Cognacy,Kieli,Sana\nx,1,A,pa\nx,1,B,ba\ny,1,A,ki\ny,2,B,su\n",
        "Language,Cognacy,Merkitys,Sana\nA,1,x,pa\nB,1,x,ba\n",
    ],
)
def test_words_under_unknown_headings_are_not_a_wide_table(read, text):
    with pytest.raises(InputError, match="--column"):
        read(text)


def test_numbers_beside_a_languages_forms_are_about_it(read):
    words = read("Language,Speakers,eye,ear\nAta,1200,ma,te\nBo,90,mo,tu\n")
    assert (words.concepts, words.attributes["Speakers"]["Bo"]) == (("eye", "ear"), "90")


def test_a_second_header_is_refused_with_the_way_on(read):
    lines = ["Gloss,Ata,,Bo,\n", ",IPA,Script,IPA,Script\n", "eye,ma,mah,mata,matta\n"]
    with pytest.raises(InputError, match=r"line 2: .*second header.*--ignore-columns"):
        read("".join(lines))
    assert len(read("".join(lines[::2]), ignore_columns="3,5").words) == 2


def test_gaps_are_unknown_and_no_word_is_an_absence(read, tmp_path):
    assert len(read("concept,A,B,C,D\nx,N/A,No data,#N/A,na\n").words) == 1
    assert read("language,concept,cogid\nA,x,1\nB,x,Ø\n", no_word="Ø").words[1].is_absent
    words = read("concept,A,B,C,D\nsnow,1,2,none,?\nsun,1,1,1,1\n", no_word="none")
    retiphy.write(words, tmp_path / "out.csv")
    for found in words, retiphy.read(tmp_path / "out.csv").sorted():
        assert found.characters().states[:, :2].tolist() == [[1, 0], [0, 1], [0, 0], [-1, -1]]


@pytest.mark.parametrize(
    "text",
    [
        "language,f,g,h\nA,+,+,?\nB,−,+,-\n",
        "language,feature,value\nA,f,+\nA,g,+\nA,h,?\nB,f,–\nB,g,+\nB,h,-\n",
    ],
)
def test_plus_and_minus_are_states(read, text):
    assert read(text).states.tolist() == [[1, 1, -1], [0, 1, 0]]


def test_asjp(read):
    text = (
        "     2    28  1700\n(I4,20X,10A1)\n  18                    person\n\n"
        "UPPER_ATA{Au.ATAN|Au,Ata@Au}\n 1   -5.50  151.00        2000   ata   ata\n"
        "18 person\tmaNa, %tau //\n19 fish\tXXX //\n"
        "BO{Lm.BO|Lm}\n 1    4.25   -9.75          85         bpw\n19 Fish\tik~a // seen once\n"
    )
    words = read(text, "lists.txt")
    assert [(*word[:3], word.loan) for word in words.words] == [
        ("UPPER_ATA", "person", "maNa", False),
        ("UPPER_ATA", "person", "tau", True),
        ("BO", "fish", "ik~a", False),
    ]
    assert words.coordinates == {"UPPER_ATA": (-5.5, 151), "BO": (4.25, -9.75)}
    with pytest.raises(InputError, match="line 8: expected"):
        read(text.replace("XXX //", "XXX"), "lists.txt")


def test_an_endless_word_is_refused(read):
    with pytest.raises(InputError, match=r"'eye' in 'B' has 100,000 .* limit of 1,000"):
        read(f"language,concept,form\nA,eye,ma\nB,eye,{'a' * 100_000}\n")
    with pytest.raises(InputError, match="limit of 1,000"):
        Wordlist([Word("A", "eye", segments=("a",) * 1001)])


def test_a_table_of_unknown_meaning_is_not_called_fine(save):
    report = retiphy.inspect(save("run,seconds\n1,2.5\n2,3.5\n"))
    assert "not recognised" in report.findings[0].text
