import pytest

import retiphy
from retiphy import InputError, Table, Word, Wordlist
from retiphy.toolkit.words.scripts import odd_transcriptions
from tests.plugins.words.twins import listed, shifted_family


def profile(**sounds):
    return Table([{"Grapheme": sign, "IPA": sound} for sign, sound in sounds.items()])


def sounds(words, profile, **options):
    result = retiphy.run("transcribe", words, profile=profile, **options)
    return [" ".join(word.segments) for word in result.value.words]


def test_the_longest_grapheme_wins():
    rules = profile(s="s", h="NULL", sh="ʃ", x="k s", a="a", **{"a$": "ə", "é": "e"})
    words = Wordlist(
        [Word(t, "x", f) for t, f in zip("ABC", ["Shaxa", "*has-she\u0301", "as ax"], strict=True)]
    )
    assert sounds(words, rules) == ["ʃ a k s ə", "a s + ʃ e", "a s + a k s"]


def test_unlisted_graphemes_are_named_and_other_scripts_left_alone():
    result = retiphy.run(
        "transcribe", listed(hand="рукʰа ruka"), profile=profile(р="r", у="u", к="k")
    )
    assert [word.segments for word in result.value.words] == [("r", "u", "kʰ", "а"), tuple("ruka")]
    assert "'а' (1)" in result.notes[0]


def test_a_language_can_have_rules_of_its_own():
    rows = [("j", "j", ""), ("a", "a", ""), ("j", "dʒ", "B")]
    rules = Table([dict(zip(["Grapheme", "IPA", "Language"], row, strict=True)) for row in rows])
    assert sounds(listed(yes="ja ja"), rules) == ["j a", "dʒ a"]


def test_segments_corrected_by_hand_stay():
    words = Wordlist([Word("A", "x", "sha", ("s", "a")), Word("B", "x", "sha", ("s", "h", "a"))])
    assert sounds(words, profile(sh="ʃ", a="a")) == ["s a", "ʃ a"]
    assert sounds(words, profile(sh="ʃ", a="a"), resegment=True) == ["ʃ a", "ʃ a"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.tsv", "Grapheme\tIPA\nsh\tʃ\na\ta\n1\t⁵⁵\n#\tʔ\n?\tʕ\nh\tNULL\n"),
        (
            "p.csv",
            "\ufeffgrapheme;IPA;Notes\r\nsh;ʃ;\r\na;a;low\r\n1;⁵⁵;\r\n#;ʔ;\r\n?;ʕ;\r\nh;;\r\n",
        ),
        (
            "p.prf",
            "Grapheme\tfrequency\tmapping\n#\t1\tʔ\nsh\t3\tʃ\na\t1\ta\n1\t1\t⁵⁵\nh\t1\tNULL\n?\t1\tʕ\n",
        ),
    ],
)
def test_a_profile_as_users_save_it_serves_any_method(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    words = listed(x="sha1h#? ʃa⁵⁵ʔʕ")
    assert sounds(words, tmp_path / name)[0] == "ʃ a ⁵⁵ ʔ ʕ"
    assert retiphy.run("levenshtein", words, profile=tmp_path / name).value["A", "B"] == 0


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (Table([{"letter": "a", "IPA": "a"}]), "needs the columns Grapheme and IPA"),
        (Table([{"Grapheme": "a", "IPA": s} for s in "aɑ"]), "'a' two sounds"),
        (profile(я="j a"), "none of the list's graphemes"),
    ],
)
def test_a_bad_profile_is_refused(rules, message):
    with pytest.raises(InputError, match=message):
        sounds(listed(x="ta ta"), rules)


def test_a_draft_reads_back_and_brings_scripts_together(tmp_path):
    words = listed(six="shest шест ʃest", soul="dusha душа duʃa", x="nga-'aa ня ŋantʃang")
    retiphy.run("draft-profile", words).write(tmp_path / "draft.tsv")
    found = sounds(words, tmp_path / "draft.tsv")
    assert found == [*["ʃ e s t"] * 3, *["d u ʃ a"] * 3, "ŋ a + ʔ aː", "n j a", "ŋ a n tʃ a n g"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (str.upper, "capitals"),
        (lambda form: form + "⁵⁵", "tones"),
        (lambda form: form.translate(str.maketrans("ptkmslaiu", "пткмслаиу")), "Cyrillic"),
        (lambda form: form.translate(str.maketrans("aiu", "ɑɪʊ")), "IPA signs"),
    ],
)
def test_a_language_that_is_written_otherwise_is_named(change, named):
    usual = [Word(t, *w[1:3]) for w in shifted_family().words if w.taxon == "A" for t in "ABCDE"]
    assert odd_transcriptions(Wordlist(usual)) == []
    words = Wordlist([w._replace(form=change(w.form)) if w.taxon > "C" else w for w in usual])
    [sentence] = odd_transcriptions(words)
    assert named in sentence
    assert "but D and E are" in sentence
    assert sentence in retiphy.run("levenshtein", words).notes
    assert sentence in str(retiphy.inspect(words).to_dict())
