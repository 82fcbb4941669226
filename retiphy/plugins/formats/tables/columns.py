"""The usual names of a wordlist's columns, as `cells.key` spells them, best first."""

import re

from retiphy.plugins.formats.tables.cells import key

TAXON = (
    *("doculect", "language", "languagename", "taxon", "taxa", "taxonname", "variety", "dialect"),
    *("lect", "lang", "languages", "species", "languageid", "doculectid", "langid"),
)
# These may stand above the names in a matrix.
NAME = ("name", "id", "label", "otu", "sample", "specimen", "strain", "accession")
CONCEPT_ID = ("parameterid", "conceptid", "meaningid", "glossid", "featureid")
CONCEPT = (
    *("concept", "meaning", "gloss", "conceptname", "parameter", "concepticongloss", "concepts"),
    *("meanings", "feature", *CONCEPT_ID, "concepticonid", "translation"),
)
# In the corner of a table of words, these do not tell whether languages or concepts run down.
CORNERS = ("", "word", "words", "item", "entry")
FORM = (
    *("ipa", "form", "wordform", "word", "lexeme", "transcription", "phonetic", "phonemic"),
    *("counterpart", "orthography", "reflex", "forms", "words", "item", "entry", "value"),
)
SEGMENTS = ("segments", "tokens", "ipatokens", "sounds")
ALIGNMENT = ("alignment", "alignments")
# LingPy has no code for "unknown", so our files for it give such words a set each and this mark.
UNCODED = "UNCODED"
# The annotation with a set for each morpheme, 0 for none, where `Word.cognates` cannot show that.
MORPHEME_SETS = "morpheme_sets"
# IELex's `above-B` names both the concept and the set.
CONCEPT_AND_SET = ("ccalias",)
# One word may be in several of these sets, one for each of its morphemes.
PARTIAL_COGNATES = ("cogids", "cognatesets", "cognatesetids", "partialids", "partialcognates")
# LingPy's codings, which come after any made by a person.
AUTOMATIC_COGNATES = ("lexstatid", "scaid", "editid", "turchinid", "autocogid")
COGNATES = (
    *("cogid", "cognateset", "cognatesetid", "cognateclass", "cognateid", "cognacy", "cognate"),
    *("cognates", "cognatecode", "cognategroup", "cognateclassid", "cogset", "cogclass", "cog"),
    *CONCEPT_AND_SET,
    *("ccid", *PARTIAL_COGNATES),
    *AUTOMATIC_COGNATES,
)
# These hold cognate sets only if their cells look like codes.
MAYBE_COGNATES = ("code", "class", "set", "coding", "value", "state")
LOAN = ("loan", "borrowed", "isloan", "loanword", "borrowing", "isborrowed", "loans")
STATUS = ("status",)
DONOR = (
    *("donor", "donorlanguage", "sourcelanguage", "sourcelanguoid", "borrowedfrom", "loansource"),
    "loanfrom",
)
# `cognates` writes these about each word, though a language's words may all have one value.
ABOUT_CODING = ("confidence", "codedby", "previousset")
COMMENT = ("comment", "comments", "note", "notes", "remark", "remarks")
# These stand before the taxa in a table of splits.
SPLIT_COLUMNS = ["split", "weight", "support"]
BOOKKEEPING = (
    *("id", "no", "nr", "number", "num", "index", "order", "rank", "pos", "partofspeech"),
    *("semanticfield", "category", "source", "sources", "reference", "weight", *COMMENT),
)
TAXON_ATTRIBUTES = (
    *("family", "group", "subgroup", "branch", "clade", "genus", "region", "area", "macroarea"),
    *("glottocode", "iso", "isocode", "iso639p3code", "latitude", "longitude", "population"),
)
# Beside the words of a wide table. With a language a row, "no" and "number" may be concepts.
NOT_CONCEPTS = frozenset((*TAXON, *TAXON_ATTRIBUTES, *COMMENT, "id"))
# Row numbers, or Norwegian, Indonesian and Southern Ndebele.
LANGUAGE_CODES = ("no", "id", "nr")
NOT_LANGUAGES = frozenset((*CONCEPT, *BOOKKEEPING))

ROLES = {
    "taxon": TAXON,
    "concept": CONCEPT + CONCEPT_AND_SET,
    "form": FORM,
    "segments": SEGMENTS,
    "cognates": COGNATES,
    "loan": LOAN + STATUS,
    "donor": DONOR,
    "alignment": ALIGNMENT,
}
ROLE_OF = {name: role for role, names in ROLES.items() for name in names}


_GLOSS = re.compile(
    r"(?!donor|source)(.+[ _(])?(gloss|meaning|translation)\)?( \(.+\))?", re.IGNORECASE
)
# No language has a name with one of these words.
ABOUT_ROWS = re.compile(r"(?i)(\b|_)(note|comment|remark|source|page|ref|reference|id)s?\b")


def key_of(name: str) -> str:
    """A heading's key. That of `English gloss` is the last of the names for a concept."""
    own = key(name)
    return "translation" if own not in ROLE_OF and _GLOSS.fullmatch(name) else own


def word_columns(header: list[str]) -> list[int]:
    """In a table with a word a row, the columns that no word can leave empty."""
    keys = [key(name) for name in header]
    found = [
        next((keys.index(name) for name in ROLES[role] if name in keys), -1)
        for role in ("taxon", "concept")
    ]
    return [] if -1 in found else found
