"""HyDe's matrix, which is sequential PHYLIP without its first line."""

from retiphy import CharacterMatrix, InputError, InputFile
from retiphy.plugins.formats.lines import first_word, lines
from retiphy.plugins.formats.sequences import Coding, Row, character_matrix, wrong_length


def read(file: InputFile) -> CharacterMatrix:
    coding, rows = Coding("dna"), list[Row]()
    for line in lines(file.text):
        name, rest = first_word(line.text)
        rows.append(row := Row(name, coding.compact(rest), line.number))
        if len(row.symbols) != len(rows[0].symbols):
            raise wrong_length(row, len(row.symbols), len(rows[0].symbols))
    if not rows or not rows[0].symbols:
        raise InputError("the file holds no sequence")
    return character_matrix(rows, coding)
