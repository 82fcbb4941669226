import pytest

from retiphy import Bundle, CharacterMatrix, DistanceMatrix, SplitSystem, Tree, to_newick
from retiphy.plugins.formats.sequences import to_sequences

TAXA = "#NEXUS\nbegin taxa; dimensions ntax=3; taxlabels 'a x' b-1 c; end;\n"
NAMES = ("a x", "b-1", "c")


def characters(format, matrix, size=4, before="", after=""):
    return (
        f"{TAXA}begin characters; dimensions nchar={size}; format {format}; {before}\n"
        f"matrix\n{matrix}\n;\nend;\n{after}"
    )


@pytest.mark.parametrize(
    ("format", "matrix"),
    [
        ("datatype=standard", "'a x' 01?-\nb-1 0{01}10\nc 1100"),
        ("", "a_x 0 1 ? -\nB-1 0 (0 1) 1 0\nc 1[a comment; it's long]100"),
        ("interleave", "'a x' 01\nb-1 0(0,1)\nc 11\n\n'a x' ?-\nb-1 10\nc 00"),
        ("interleave=no", "'a x'\n01\n?-\nb-1 0{01}\n10\nc\n1100"),
        ("", "'a x' 01?- b-1 0{0 1}10 c 1100"),
        ("", '"a x" 01?-\n"b-1" 0{01}10\n"c" 1100'),
        ("transpose nolabels", "001\n1{01}1\n?10\n-00"),
        ("transpose", "w 001\nx 1{01}1\ny ?10\nz -00"),
        ("labels=no", "01?-\n0{01}10\n1100"),
        ('missing=N gap=~ matchchar=. symbols="0~1"', "1 01N~\n2 .{01}10\n3 1.00"),
        ('symbols="0 1" equate="X={01} O=0"', "'a x' O1?-\nb-1 0x10\nc 1100"),
    ],
)
def test_every_layout_gives_the_same_characters(read_text, format, matrix):
    read = read_text(characters(format, matrix))
    assert (read.taxa, read.symbols, read.ambiguities) == (NAMES, "01", ("01",))
    assert read.states.tolist() == [[0, 1, -1, -2], [0, -3, 1, 0], [1, 1, 0, 0]]


@pytest.mark.parametrize(
    ("format", "rows", "alphabet", "written"),
    [
        ("datatype=dna", "acgt {AG}N-? ACGU", "dna", "ACGT RN-? ACGT"),
        ("datatype=protein", "ACGT MKXB MK*-", "protein", "ACGT MKXB MK*-"),
        ('respectcase symbols="aAb"', "aAb? aaaa bbbb", "standard", "aAb? aaaa bbbb"),
        ("datatype=mixed(dna:1-2,standard:3-4)", "AC01 AN02 GC11", "standard", "AC01 A?02 GC11"),
    ],
)
def test_datatypes(read_text, format, rows, alphabet, written):
    matrix = "\n".join(f"{number} {row}" for number, row in enumerate(rows.split(), 1))
    read = read_text(characters(format, matrix))
    assert (read.alphabet, to_sequences(read)) == (alphabet, written.split())


def test_states_as_words(read_text):
    labels = "charstatelabels 1 colour / red 'pale blue', 2 size/small big;"
    read = read_text(characters("tokens", "1 red big\n2 pale_blue ?\n3 red small", 2, labels))
    assert (read.labels, to_sequences(read)) == (("colour", "size"), ["01", "1?", "00"])


ROWS = "1 010010\n2 001???\n3 010001"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "begin sets; charset all=1-.; charset hand = 1-3; charset eye = 4 5-6; end;"),
        ("", "begin sets; charpartition p = hand: 1-3, eye: 4-6; end;"),
        ("", "begin assumptions; charset hand (vector) = 111000; charset 'eye'=4-.; end;"),
        ("charlabels hand_ascertainment hand_1 hand_b eye_group eye_1 eye_cognate_2;", ""),
        ("charlabels ascertainment hand hand ascertainment eye eye;", ""),
        ("charlabels x 'hand:1' 'hand:2' y 'eye:a' 'eye:b'; eliminate 1 4;", ""),
    ],
)
def test_cognate_sets_come_grouped_and_without_ascertainment_columns(read_text, before, after):
    read = read_text(characters("", ROWS, 6, before, after))
    assert to_sequences(read) == ["1010", "01??", "1001"]
    assert (read.groups, read.group_of.tolist()) == (("hand", "eye"), [0, 0, 1, 1])
    assert "left out" in read.source.notes[0]


def test_other_columns_and_labels_are_left_alone(read_text):
    labels = "charlabels leaf_shape leaf_size stem_group stem_size root_hair root_size;"
    read = read_text(characters("", ROWS, 6, labels))
    assert (read.size, read.groups) == (6, ())


def test_sets_that_overlap(read_text):
    sets = "charset coding = 1-4; charset odd = 1-4\\2; charset even = 2-4\\2; charset rest = 5-6;"
    rows = "1 ACGTAC\n2 ACGTAC\n3 ACGTAC"
    read = read_text(characters("datatype=dna", rows, 6, after=f"begin mrbayes; {sets} end;"))
    assert (read.groups, read.group_of.tolist()) == (("odd", "even", "rest"), [0, 1, 0, 1, 2, 2])


@pytest.mark.parametrize(
    ("format", "matrix"),
    [
        ("", "a_x 0\nb-1 1 0\nc 2 3 0"),
        ("nodiagonal", "'a x'\nb-1 1\nc 2\n3"),
        ("triangle=upper", "a_x 0 1 2 b-1 0 3 c 0"),
        ("triangle=upper no diagonal labels=no", "1 2\n3"),
        ("nodiagonal nolabels", "\n1\n2 3"),
        ("triangle=both labels=left", "[1] 'a x' 0 1 2\n[2] 'b-1' 1 0 3\n[3] 'c' 2 3 0"),
        ("triangle=both interleave", "a_x 0 1\nb-1 1 0\nc 2 3\n\na_x 2\nb-1 3\nc 0"),
        ("interleave", "a_x 0\nb-1 1\nc 2\nb-1 0\nc 3 0"),
    ],
)
def test_every_layout_gives_the_same_distances(read_text, format, matrix):
    read = read_text(f"{TAXA}begin distances; format {format}; matrix\n{matrix};\nend;")
    assert (read.taxa, read.matrix.tolist()) == (NAMES, [[0, 1, 2], [1, 0, 3], [2, 3, 0]])


@pytest.mark.parametrize(
    "commands",
    [
        "translate 1 c, 2 'a x', 3 b-1,; tree * 'my = tree' [&lnP=-1] = [&R] (2:1,(3,1)0.9:-2);",
        "tree 'my = tree'=(1:1,(2,3)0.9:-2);",
        "tree 'my = tree' = (a_x:1,(B-1,c)[&posterior=0.9]:-2);",
    ],
)
def test_trees(read_text, commands):
    tree = read_text(f"{TAXA}begin trees; {commands} end;")
    assert (tree.name, to_newick(tree)) == ("my = tree", "('a x':1,(b-1,c)0.9:-2);")


def test_a_run_in_progress_is_read_with_a_note(read_text):
    trees = read_text("#NEXUS\nbegin trees;\ntree a = (A,B);\ntree b = (A,C);\n")
    assert (len(trees), "cut short" in trees.source.notes[0]) == (2, True)


def test_splits(read_text):
    system = read_text(
        "#nexus\nbegin taxa; taxlabels a b c d; end;\nbegin splits; dimensions ntax=4 nsplits=2;\n"
        "format labels=left weights=yes confidences=yes intervals=yes; cycle 1 2 4 3;\n"
        "matrix\n[1, size=2] 'x y' 0.5 0.9 (0.1,0.7) 1 2,\n7 2e-1 1 (0,1) 2 4,\n;\nend;"
    )
    assert {system.names(m): w for m, w in system.splits().items()} == {
        ("c", "d"): 0.5,
        ("b", "d"): 0.2,
    }
    assert (system.support.tolist(), system.cycle) == ([0.9, 1], (0, 1, 3, 2))


def test_several_kinds_make_a_bundle(read_text):
    rest = (
        "begin paup; hsearch; end;\nbegin trees; tree t = (1,2,3); end;\n"
        "begin distances; matrix 1 0 2 1 0 3 2 3 0; end;\nbegin splits; matrix 1.5 1,; end;\n"
        "begin trees; tree second = (1,(2,3)); end;"
    )
    text = characters("", ROWS, 6, after=rest)
    bundle = read_text(text)
    assert isinstance(bundle, Bundle)
    assert list(map(type, bundle.parts)) == [CharacterMatrix, DistanceMatrix, Tree, SplitSystem]
    assert read_text(text, block=2)[Tree].name == "second"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (characters("", "a_x 0101\nb-1 010\nc 0101"), "6: the sequence of 'b-1' has 3 characters"),
        (characters("", "a_x 01011\nb-1 0101\nc 0101"), "5: the sequence of 'a x' has 5"),
        (
            characters("interleave", "1 01\n2 01\n3 01\n1 01\n3 01"),
            "6: the sequence of 'b-1' has 2",
        ),
        (characters("", "a_x 0101\nb-1 0101"), "4: the matrix has 2 rows, not 3"),
        (characters("", "a_x 0101\nc 0101\nc 0101"), "7: the taxon 'c' occurs twice"),
        (characters("", "a_x 0101\nb 0101\nc 0101"), "6: 'b' is not among the TAXLABELS"),
        (
            characters('symbols="01"', "1 0101\n2 0121\n3 0101"),
            "6: the sequence of 'b-1' holds '2'",
        ),
        (characters("datatype=continuous", "1 0.5"), "no discrete characters"),
        (characters("", ROWS, 6, after="begin sets; charset a=1-7; end;"), "10: CHARSET names '7'"),
        (characters("", ROWS, 6)[:-10], "4: the file ends inside 'MATRIX'"),
        (characters("", ROWS, 6).replace("format ;", "format"), "3: this CHARACTERS block has no"),
        (characters("", ROWS, 6, after="begin sets; charset a=1 charset b=2;"), "names 'charset'"),
        (f"{TAXA}[open\nbegin trees;", "3: a comment is never closed"),
        (f"{TAXA}begin trees;\ntree 'a = (1,2);", "4: a quotation is never closed"),
        (f"{TAXA}begin trees; translate 1 c;\ntree t = (1,2); end;", "4: the tree has a leaf 2"),
        (f"{TAXA}begin distances; matrix\n1 0\n2 ? 0\n3 1 1 0; end;", "'a x' and 'b-1' is nan"),
        (f"{TAXA}begin distances; matrix\n1 0 1 1\n2 1 0 1\n3 1 1 0;end;", "4: the row of 'a x'"),
        (f"{TAXA}begin splits; matrix\n1 1,\n1 4,; end;", "5: 4 is not the number of a taxon"),
        ("#NEXUS\nbegin taxa; dimensions ntax=3; taxlabels a b; end;", "2: NTAX is 3, but 2"),
        (f"{TAXA}tree t = (1,2);\nbegin trees; end;", "3: 'TREE' stands outside"),
    ],
)
def test_faults(refusal, text, fault):
    assert fault in refusal(text)
