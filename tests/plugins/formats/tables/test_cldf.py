import json
import random
import zipfile

import pytest

import retiphy
from retiphy import InputError, Word

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
FILES = {
    "languages.csv": "ID,Name,Family\n1,Old Norse,Germanic\n2,English,Germanic\n3,Irish,Celtic\n",
    "parameters.csv": "ID,Name\n10,egg\n20,hand\n",
    "forms.csv": (
        "ID,Language_ID,Parameter_ID,Form,Segments\n"
        "a,1,10,egg,e gː\nb,2,10,egg,ɛ g\nc,3,10,ubh,ʊ v\nd,2,20,nan,\n"
    ),
    "cognates.csv": (
        "ID,Form_ID,Cognateset_ID,Cognate_Detection_Method\n"
        "1,a,auto-1,lexstat\n2,a,x,expert\n3,b,x,expert\n4,c,y,\n5,c,auto-1,lexstat\n"
        "6,d,auto-2,lexstat\n"
    ),
    "borrowings.csv": "ID,Target_Form_ID,Source_Form_ID\n1,b,a\n",
}
COMPONENTS = ("Language", "Parameter", "Form", "Cognate", "Borrowing")
WORDS = (
    Word("Old Norse", "egg", "egg", ("e", "gː"), ("x",)),
    Word("English", "egg", "egg", ("ɛ", "g"), ("x",), True, "Old Norse"),
    Word("Irish", "egg", "ubh", ("ʊ", "v"), ("y",)),
    Word("English", "hand", "nan"),
)
WORDS = tuple(word.annotated({"ID": name}) for word, name in zip(WORDS, "abcd", strict=True))


@pytest.fixture
def cldf(save):
    def make(files=FILES, terms=(), delimiter=",", **changes):
        files = files | {f"{name}.csv": text for name, text in changes.items()}
        components = dict(zip(FILES, COMPONENTS, strict=True))
        tables = []
        for url, text in files.items():
            save(text.replace(",", delimiter), f"cldf/{url}")
            columns = [{"name": name, "propertyUrl": TERMS + term} for term, name in terms]
            table = {"url": url, "tableSchema": {"columns": columns}}
            conforms = {"dc:conformsTo": f"{TERMS}{components[url]}Table"} if url in FILES else {}
            tables.append(table | conforms)
        metadata = {"@context": "http://www.w3.org/ns/csvw", "dialect": {"delimiter": delimiter}}
        return save(json.dumps(metadata | {"tables": tables}), "cldf/Wordlist-metadata.json")

    return make


def test_a_form_table_is_not_read_past_its_faulty_metadata(cldf):
    metadata = cldf()
    whole = retiphy.read(metadata)
    metadata.write_text(metadata.read_text().replace("www.w3.org/ns/csvw", "example.org"))
    forms = metadata.with_name("forms.csv")
    with pytest.raises(retiphy.InputError, match="list of tables; --table-layout long") as caught:
        retiphy.read(forms)
    assert caught.value.path == metadata
    assert [w.form for w in retiphy.read(forms, table_layout="long").words] == [
        w.form for w in whole.words
    ]


def test_metadata_folder_parent_and_form_table_give_the_same(cldf):
    metadata = cldf()
    for path in (metadata, metadata.parent, metadata.parents[1], metadata.parent / "forms.csv"):
        assert retiphy.read(path).words == WORDS
    metadata.unlink()
    for path in (metadata.parent, metadata.parent / "forms.csv"):
        assert retiphy.read(path).words == WORDS


def test_tables_that_a_spreadsheet_has_saved(cldf):
    forms = "\ufeffOur forms\r\n\r\n" + FILES["forms.csv"].replace(",", ";").replace("\n", "\r\n")
    assert retiphy.read(cldf(forms=forms)).words == WORDS


def test_columns_are_found_by_meaning(cldf):
    forms = FILES["forms.csv"].replace("Language_ID", "Lect").replace("Form,", "Wort,")
    path = cldf(
        forms=forms, terms=[("languageReference", "Lect"), ("form", "Wort")], delimiter="\t"
    )
    assert retiphy.read(path).words == WORDS


def test_a_zipped_table(cldf):
    forms = cldf().with_name("forms.csv")
    with zipfile.ZipFile(f"{forms}.zip", "w") as archive:
        archive.write(forms, forms.name)
    forms.unlink()
    assert retiphy.read(forms.parent).words == WORDS


def test_ids_and_families_are_attributes(cldf):
    path = cldf()
    assert retiphy.read(path).attributes["ID"] == {"Old Norse": "1", "English": "2", "Irish": "3"}
    assert retiphy.run("presence", path, groups="family").groups["Irish"] == "Celtic"


def test_languages_with_one_name_stay_apart(cldf):
    path = cldf(languages=FILES["languages.csv"].replace("Old Norse", "English"))
    assert retiphy.read(path).taxa == ("English (1)", "English (2)", "Irish")


def test_one_coding_is_used_and_named(cldf):
    path = cldf()
    assert "the expert ones, not those of lexstat" in retiphy.read(path).source.notes[0]
    automatic = retiphy.read(path, coding="lexstat")
    assert [w.cognates for w in automatic.words] == [("auto-1",), (), ("auto-1",), ("auto-2",)]
    assert automatic.automatic_cognates


def test_only_expert_borrowings_are_marks(cldf):
    path = cldf(borrowings="ID,Target_Form_ID,Xenolog_Cluster_ID\nexpert-1,a,e\nauto-1,c,z\n")
    assert [word.loan for word in retiphy.read(path).words] == [True, False, False, False]


def test_a_borrowed_set_marks_its_words(cldf):
    word = retiphy.read(cldf(loans="Cognateset_ID,Source_languoid\ny,Latin\n")).words[2]
    assert (word.loan, word.donor) == (True, "Latin")


def with_a_bin(concepts, spell=True):
    """Languages 0 to 3 share class 2, 4 and 5 class 3; the rest are unrelated, in class 9."""
    rng, forms, cognates = random.Random(1), [], []
    for concept in range(concepts):
        stems = ["".join(rng.choices("ptkbdgmnslraeiou", k=5)) for _ in range(12)]
        for language in range(10):
            group = 2 if language < 4 else 3 if language < 6 else 9
            form = stems[group - 2] + rng.choice("aeiou") if group < 9 else stems[language]
            name, label = f"{language}-{concept}", f"{concept}-{group}"
            forms.append(f"{name},L{language},{concept},{form if spell else '?'},{label}\n")
            if group < 9 and language != 0:
                cognates.append(f"{name},{label}\n")
    return {
        "forms.csv": "ID,Language_ID,Parameter_ID,Form,Cognacy\n" + "".join(forms),
        "cognates.csv": "Form_ID,Cognateset_ID\n" + "".join(cognates),
    }


def shared(words):
    distances = retiphy.run("shared-cognates", words).value
    return 1 - distances["L0", "L1"], 1 - distances["L8", "L9"]


@pytest.mark.parametrize("concepts", [3, 30])
def test_left_out_words_rejoin_their_sets_and_a_bin_is_broken_up(cldf, concepts):
    path = cldf(with_a_bin(concepts))
    assert shared(retiphy.read(path)) == (1, 0)
    assert shared(retiphy.read(path, unique_class="none")) == (1, 1)


def test_a_bin_is_found_in_a_plain_table_too(read):
    words = read(with_a_bin(30)["forms.csv"])
    assert shared(words) == (1, 0)
    assert "class 9" in words.source.notes[0]


def test_a_coding_that_cannot_be_settled_names_the_option(cldf):
    path = cldf(with_a_bin(3, spell=False))
    words = retiphy.read(path)
    assert "--unique-class" in words.source.notes[-1]
    assert not any(word.cognates for word in words.words if word.taxon == "L9")
    assert shared(retiphy.read(path, unique_class="9")) == (1, 0)


def test_two_codings_are_not_mixed(cldf):
    files = with_a_bin(3)
    words = retiphy.read(cldf(files, cognates="Form_ID,Cognateset_ID\n0-0,other\n"))
    assert sum(bool(word.cognates) for word in words.words) == 1
    assert "--column cognates=Cognacy" in words.source.notes[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"forms": FILES["forms.csv"] + "e,9,10,x,\n"},
            "forms.csv, line 6: '9' is not an ID in lang",
        ),
        ({"forms": FILES["forms.csv"] + "a,1,10,x,\n"}, "line 6: the ID 'a' occurs twice"),
        ({"forms": FILES["forms.csv"] + "e,1"}, "line 6: this row has fewer cells"),
        ({"cognates": "ID,Form_ID\n1,a\n"}, "cognates.csv, line 1: the column Cognateset_ID is"),
    ],
)
def test_faults_name_their_table_and_line(cldf, changes, message):
    with pytest.raises(InputError, match=message):
        retiphy.read(cldf(**changes))


def test_a_table_must_be_in_the_folder(cldf):
    path = cldf()
    path.with_name("cognates.csv").unlink()
    with pytest.raises(InputError, match=r"cognates\.csv: .*missing"):
        retiphy.read(path)
    path.write_text(path.read_text().replace('"forms.csv"', '"../forms.csv"'))
    with pytest.raises(InputError, match="outside the data set's folder"):
        retiphy.read(path)


def test_a_structure_data_set_gives_characters(save):
    save(FILES["languages.csv"], "cldf/languages.csv")
    values = "ID,Language_ID,Parameter_ID,Value\n1,1,f,0\n2,2,f,1\n3,2,g,1\n4,1,g,?\n"
    characters = retiphy.read(save(values, "cldf/values.csv").parent)
    assert characters.taxa == ("Old Norse", "English")
    assert characters.states.tolist() == [[0, -1], [1, 1]]


def test_a_word_coded_0_stays_uncoded_whatever_the_cognate_table_calls_it(cldf):
    forms = "ID,Language_ID,Parameter_ID,Form,Cognacy\na,A,x,p,0\nb,B,x,t,0\nc,C,x,k,3\n"
    cognates = "Form_ID,Cognateset_ID,Alignment\na,x-0,\nb,x-0,\nc,x-3,k -\n"
    words = retiphy.read(cldf({"forms.csv": forms, "cognates.csv": cognates})).words
    assert [(w.cognates, w.alignment) for w in words] == [
        ((), ()),
        ((), ()),
        (("x-3",), ("k", "-")),
    ]


def test_a_column_for_borrowings_may_name_donors_but_a_comment_does_not(cldf):
    forms = "ID,Language_ID,Parameter_ID,Form,Loan,Borrowing\na,A,x,p,,Malay\nb,B,x,t,,\n"
    words = retiphy.read(cldf({"forms.csv": forms})).words
    assert [(word.loan, word.donor) for word in words] == [(True, "Malay"), (False, "")]
    forms = forms.replace("Borrowing", "Comment").replace(",Malay", "true,Recent")
    assert retiphy.read(cldf({"forms.csv": forms})).words[0][5:7] == (True, "")
