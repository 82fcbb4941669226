"""Plain, slow versions of the word-level algorithms, and random words for them."""

from itertools import product
from random import Random

from retiphy import Word, Wordlist

SOUNDS = ["p", "t", "k", "m", "n", "s", "l", "r", "j", "w", "h", "ts", *"aeiouaei"]


def random_word(random, marks=()):
    """Morphemes that each hold a vowel, and end in one of the marks."""
    word = []
    for _ in range(random.randint(1, 2) if marks else 1):
        word += [*random.choices(SOUNDS, k=random.randint(0, 3)), random.choice("aiu")]
        word += [*random.choices(SOUNDS, k=random.randint(0, 2)), *random.choice(marks or [()])]
    return tuple(word)


def random_wordlist(seed, languages=5, concepts=7):
    """With gaps, synonyms, repeated forms and words in two sets."""
    random, words = Random(seed), []
    for concept in range(concepts):
        forms = ["".join(random.choices("patkiu", k=random.randint(1, 6))) for _ in range(6)]
        for language in range(languages):
            for _ in range(random.choice((1, 1, 2, 3) if concept < 2 else (0, 1, 1, 2))):
                sets = tuple(sorted(random.sample("123", random.choice((1, 1, 1, 2)))))
                words.append(Word(f"L{language}", f"c{concept}", random.choice(forms), (), sets))
    random.shuffle(words)
    return Wordlist(words)


def edit_distance(first, second):
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (a != b)))
    return row[-1] / max(len(first), len(second))


def closest(first, second):
    return min(edit_distance(a.form, b.form) for a, b in product(first, second))


def language_distance(words, first, second, corrected):
    def said(taxon, concept):
        return [word for word in words.by_concept[concept] if word.taxon == taxon]

    def mean(pairs):
        return sum(closest(said(first, a), said(second, b)) for a, b in pairs) / len(pairs)

    shared = [c for c in words.concepts if said(first, c) and said(second, c)]
    chance = mean([(a, b) for a in shared for b in shared if a != b]) if corrected else 1
    return mean([(concept, concept) for concept in shared]) / chance


def formula_5(words, first, second):
    terms = []
    for label in {label for word in words for label in word.cognates}:
        a, b = ([w for w in words if w.taxon == t and label in w.cognates] for t in (first, second))
        if a or b:
            terms.append(closest(a, b) if a and b else 1)
    return sum(terms) / len(terms)


def listed(**forms):
    """For each concept, the forms of the languages A, B, C and so on. `form:set` codes one."""
    words = []
    for concept, line in forms.items():
        for taxon, entry in zip("ABCDEFGH", line.split(), strict=False):
            form, *sets = entry.split(":")
            words.append(Word(taxon, concept, form, (), tuple(sets)))
    return Wordlist(words)


def shifted_family(seed=0, concepts=120):
    """B has undergone a drastic but regular shift; C is conservative. A third is replaced."""
    random, words = Random(seed), []
    shift = str.maketrans("ptkmsl", "hkʔbrn")

    def stem():
        return "".join(random.choice("ptkmsl") + random.choice("aiu") for _ in range(3))

    for concept in range(concepts):
        root = stem()
        for taxon in "ABC":
            form, label = (root, "1") if random.random() < 0.7 else (stem(), taxon)
            form = form.translate(shift) if taxon == "B" else form
            words.append(Word(taxon, f"c{concept:03}", form, (), (label,)))
    return Wordlist(words)


def best_alignment_score(first, second, scores, inner, outer):
    """By trying every alignment. Gaps before or after all of the other word cost `outer`."""

    def rest(i, j):
        options = []
        if i < len(first) and j < len(second):
            options.append(scores[first[i], second[j]] + rest(i + 1, j + 1))
        if i < len(first):
            options.append((inner if 0 < j < len(second) else outer)[first[i]] + rest(i + 1, j))
        if j < len(second):
            options.append((inner if 0 < i < len(first) else outer)[second[j]] + rest(i, j + 1))
        return max(options, default=0.0)

    return rest(0, 0)
