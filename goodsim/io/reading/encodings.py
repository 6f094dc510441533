"""From bytes to text: finding a file's encoding."""

import codecs
import re
import unicodedata

import charset_normalizer

from goodsim.errors import DataError
from goodsim.io.reading.spelling import LEGACY, familiarity
from goodsim.option_hints import set_option

# Python's name for each encoding that is detected, and the name that people know.
ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16"} | {
    name: legacy.title for name, legacy in LEGACY.items()
}
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
WESTERN, HEBREW = "cp1252", "cp1255"
SAMPLE_BYTES = 1_000_000
SAMPLE_WORDS = 300
FEWEST_BYTES_TO_DETECT = 16  # different ones; with fewer, charset-normalizer finds no language
# The share of well-spelled words with which Windows-1252 is taken, whatever else would fit.
SURELY_WESTERN = 0.9
# What each byte that is not UTF-8 means in Windows-1252, by its surrogate escape.
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode(WESTERN, "replace") for byte in range(128, 256)}


def decoded(content: bytes, notes: list[str], encoding: str | None = None) -> tuple[str, str]:
    """The text, with \\n for every kind of line end, and its encoding, guessed unless given."""
    marked = next(
        (name for mark, name in BYTE_ORDER_MARKS.items() if content.startswith(mark)), None
    )
    if encoding is not None:
        encoding = codecs.lookup(encoding).name
        if marked and not encoding.startswith(marked):
            notes.append(f"The file marks itself as {title_of(marked)}, and was read so.")
            encoding = marked
    elif (encoding := marked or _utf16_without_mark(content)) not in (None, "utf-8"):
        notes.append(f"The text was read as {title_of(str(encoding))}.")
    if encoding == WESTERN:  # as when it is guessed, since it lacks only five bytes
        text = content.decode(WESTERN, "replace")
        if "\ufffd" in text:
            notes.append("Some bytes are not Windows-1252, and were replaced by '\ufffd'.")
    elif encoding:
        text = _strictly(content, encoding)
    else:
        text, encoding = _guessed(content, notes)
    text = text.rstrip("\x1a\x00").lstrip("\ufeff")
    if control := re.search(r"[\x00-\x08\x0e-\x1a]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise DataError(
            f"The file is not a table that goodsim knows: line {line} has the control character "
            f"{control[0]!r}. Remove it, or save the table as CSV, .xlsx, Parquet, ARFF or LIBSVM."
        )
    text = unicodedata.normalize("NFC", text)  # macOS writes an accent apart from its letter
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def title_of(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding.upper())


def _utf16_without_mark(content: bytes) -> str | None:
    head = content[:2000]
    if head.count(0) <= len(head) / 4:
        return None
    return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"


def _strictly(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        before = content[: getattr(error, "start", 0)].decode(encoding, "ignore")
        line = before.count("\n") + 1
        raise DataError(
            f"Line {line} is not valid {title_of(encoding)}. Save the file again as UTF-8, or "
            f"{set_option('encoding')} with the one that it is in."
        ) from None


def _is_in(content: bytes, encoding: str) -> bool:
    try:
        content.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _guessed(content: bytes, notes: list[str]) -> tuple[str, str]:
    try:
        return content.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        words = _words_beyond_ascii(content)
    # Two bytes of another encoding can pass for UTF-8, and so can a word such as "CAFÉ®".
    n_unicode = sum(len(word) > 2 and _is_in(word, "utf-8") for word in words)
    if n_unicode >= len(words) / 2 and _share_spelled(words, WESTERN) < SURELY_WESTERN:
        text = content.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)
        notes.append("The text mixes UTF-8 with other bytes, which were read as Windows-1252.")
        return text, "utf-8"
    encoding = _legacy_encoding(content, words)
    example = max(words[:5], key=len).decode(encoding, "replace")[:40]
    notes.append(
        f"The text was read as {title_of(encoding)}. If {example!r} is garbled, "
        f"{set_option('encoding')}."
    )
    return content.decode(encoding, "replace"), encoding


def _words_beyond_ascii(content: bytes) -> list[bytes]:
    """A sample of the different words that tell encodings apart. Digits would drown them."""
    first = re.search(rb"[\x80-\xff]", content)
    start = max(0, first.start() - 100) if first else 0
    # The second byte of an East Asian character can be any from @ on, or a digit in GB18030.
    word = rb"(?:[\x81-\xfe][0-9][\x81-\xfe][0-9]|[@-\xff]){1,200}"
    words = dict.fromkeys(re.findall(word, content[start : start + SAMPLE_BYTES]))
    return [word for word in words if not word.isascii()][:SAMPLE_WORDS]


def _share_spelled(words: list[bytes], encoding: str) -> float:
    spells = LEGACY[encoding].spells
    return sum(spells(word.decode(encoding, "replace")) for word in words) / len(words)


def _legacy_encoding(content: bytes, words: list[bytes]) -> str:
    """Choose among the encodings that spell the words best, and prefer Windows-1252."""
    if _share_spelled(words, WESTERN) >= SURELY_WESTERN:
        return WESTERN
    possible = [name for name in LEGACY if name == WESTERN or _is_in(content, name)]
    shares = {name: _share_spelled(words, name) for name in possible}
    best = max(shares.values())
    if shares[WESTERN] == best:
        return WESTERN
    # A rare character or a name from abroad should not rule an encoding out.
    likely = [name for name in shares if name != WESTERN and shares[name] >= 0.9 * best]
    sample = b" ".join(words)
    # Hebrew passes for Greek or Russian, which soon put one of its final letters inside a word.
    if shares.get(HEBREW) == best and len(set(sample)) >= FEWEST_BYTES_TO_DETECT / 2:
        return HEBREW
    match = charset_normalizer.from_bytes(sample, cp_isolation=likely).best()
    if match and (match.coherence or len(set(sample)) >= FEWEST_BYTES_TO_DETECT):
        return codecs.lookup(match.encoding).name
    return max(likely, key=lambda name: (shares[name], familiarity(sample.decode(name, "replace"))))
