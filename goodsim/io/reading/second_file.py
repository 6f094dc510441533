"""Finding a model's columns in a second file, which may be too short for the usual guesses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from goodsim.errors import DataError
from goodsim.io.reading import positions
from goodsim.io.reading.encodings import SAMPLE_BYTES, WESTERN, title_of
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.numbers import is_number
from goodsim.io.reading.respelling import respellings
from goodsim.io.reading.table import Overrides, RawTable
from goodsim.option_hints import set_option
from goodsim.text import first_few

# The columns that a model needs, by name: None for numbers, else the category's known values.
Needs = dict[str, tuple[str | None, ...] | None]


def best_reading(content: bytes, given: Overrides, training: Overrides, needs: Needs) -> RawTable:
    """Read the file as `given` says, and otherwise as in `training`, where that fits the file."""
    if given.missing is None:
        given = replace(given, missing=training.missing)
    if training.encoding is None and _has_western_words(content, needs):
        training = replace(training, encoding=WESTERN)
    is_nameless = positions.places_in_training(list(needs)) is not None
    options = _inheritances(content, given, training)
    if given.separator is None and not is_nameless:
        # Lines of remarks can outvote a few rows in the guess of the separator.
        beside = _separators_beside(content, next(iter(needs)))
        options += [replace(given, separator=separator) for separator in beside]
    for inherited in options:
        for tried in _layouts(inherited, needs, is_nameless, training.header):
            with suppress(DataError):
                table = read_table(content, tried)
                if _fits_by_position(table, given, needs) if is_nameless else by_name(table, needs):
                    table.notes += _inheritance_notes(table, given)
                    return table
    return read_table(content, given)


def _has_western_words(content: bytes, needs: Needs) -> bool:
    """Whether the file, read as Windows-1252, has one of the model's names or values beyond ASCII.

    Older models keep no encoding. All legacy text was read so for them, even where that garbled it.
    """
    known = [*needs, *(value for values in needs.values() for value in values or () if value)]
    words = [word for word in known if len(word) > 1 and not word.isascii()][:100]
    text = content[:SAMPLE_BYTES].decode(WESTERN, "replace") if words else ""
    return any(word in text for word in words)


def _inheritances(content: bytes, given: Overrides, training: Overrides) -> list[Overrides]:
    """The user's answers with training's filled in, then with fewer of those, then with none."""
    is_legacy = training.encoding and not training.encoding.lower().startswith("utf")
    encoding = training.encoding if is_legacy and not _could_be_unicode(content) else None
    some = replace(
        given,
        sheet=training.sheet if given.sheet is None else given.sheet,
        encoding=given.encoding or encoding,
    )
    options = [replace(some, separator=given.separator or training.separator), some, given]
    return [option for at, option in enumerate(options) if option not in options[:at]]


def _separators_beside(content: bytes, name: str) -> list[str]:
    """The usual separators that stand beside a column's name near the top of the file."""
    top, word = content[:100_000], re.escape(name.encode(errors="replace"))
    beside = re.findall(rb'([\t;|,])"?%b|%b"?([\t;|,])' % (word, word), top)
    return list(dict.fromkeys((before or after).decode() for before, after in beside))


def _could_be_unicode(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return b"\x00" in content  # as UTF-16 has
    return True


def _layouts(
    answers: Overrides, needs: Needs, is_nameless: bool, header_in_training: bool | None
) -> Iterator[Overrides]:
    """The settings of header and separator to try, ending with the reader's own guesses."""
    if is_nameless:
        if answers.header is None and (any(needs.values()) or header_in_training is False):
            yield replace(answers, header=False)
    elif answers.header is not False:
        # In a file of one column, commas and spaces are within its cells.
        if len(needs) == 1 and answers.separator is None:
            yield replace(answers, header=True, separator="\t")
        if answers.header is None:
            yield replace(answers, header=True)  # with this, no row is skipped as one of units
    yield answers


def _fits_by_position(table: RawTable, given: Overrides, needs: Needs) -> bool:
    """Whether what was assumed of a file, beyond the user's answers, suits its cells."""
    if table.overrides.separator != given.separator and table.cells.shape[1] < 2:
        return False
    if table.overrides.header == given.header:
        return True
    first = list(map(str, table.cells.iloc[0]))
    known = {value for values in needs.values() for value in values or ()}
    if n_categories := sum(values is not None for values in needs.values()):
        return sum(cell in known for cell in first) >= n_categories / 2
    return any(map(is_number, first))


def _inheritance_notes(table: RawTable, given: Overrides) -> list[str]:
    used, inherited = table.overrides, {}
    if len(table.sheets) > 1 and used.sheet != given.sheet:
        inherited["sheet"] = repr(used.sheet)
    if table.encoding and used.encoding != given.encoding:
        inherited["encoding"] = title_of(table.encoding)
    return [
        f"The {name} is {value}, as in training. If that is wrong, {set_option(name)}."
        for name, value in inherited.items()
    ]


def by_name(table: RawTable, needs: Needs) -> dict[str, str] | None:
    """Map each of the model's columns to the file's, by name. None if any is absent."""
    sources = respellings(list(needs), list(table.cells))
    if table.is_sparse and all(name[:1] == "x" and name[1:].isdigit() for name in needs):
        return {name: name for name in needs}
    return sources if table.has_header and len(set(sources.values())) == len(needs) else None


def lacking_names(table: RawTable, needs: Needs) -> DataError:
    """The refusal of a file that does not name the model's columns, with the likely way out."""
    if not table.has_header and len(table.cells) == 1 and set(needs) <= set(table.cells.iloc[0]):
        return DataError(
            "The file has a header and no rows. Check that it was saved with its data."
        )
    if not table.has_header:
        return DataError(
            f"The model finds its columns by name, and the file has no header. Add a first line "
            f"that names {first_few(needs, 10)}, or {set_option('header', True)} if there is one."
        )
    found = respellings(list(needs), list(table.cells))
    absent = [name for name in needs if name not in found]
    absent = absent or [name for name in needs if name not in table.cells]
    if table.encoding and not any(map(str.isascii, absent)):
        way_out = f"If its names are garbled, {set_option('encoding')}."
    elif not found and len(table.sheets) > 1:
        way_out = f"If they are on another sheet, {set_option('sheet')}."
    elif not found and table.separator:
        way_out = f"If its cells were split wrongly, {set_option('separator')}."
    else:
        way_out = "Cells that are unknown may be empty."
    return DataError(
        f"The model needs the {'columns' if len(absent) > 1 else 'column'} "
        f"{first_few(absent, 10)}, which the file lacks: it has {first_few(table.cells)}. {way_out}"
    )
