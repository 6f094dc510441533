"""Whether words, decoded in some encoding, are spelled as the languages that use it would be.

charset-normalizer needs running text. On a table's few words it takes most French for Czech, so
it is asked to choose only among the encodings that give well-spelled words.
"""

import re
import string
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from charset_normalizer.constant import COMMON_CJK_CHARACTERS

_SIGNS = "€£¥¢°ºªµ²³¹¼½¾±×÷§¶©®™‰†‡•«»‹›“”„‚¿¡№"  # beside a word, and not within one
_BETWEEN_WORDS = re.compile(r"[\x00-@\[-`{-\x7f\xa0\xad’‘´–—…·×]+")
_CAMEL_CASE = re.compile("(?<=[a-zA-Z][a-z])[ÁÀÄÅÉÈÍÎÓÖØÚÜ](?=[a-zé]{2})")
_POWER = re.compile("²|(?<=m)³")
_NOT_ICELANDIC = re.compile("ý.*ý|.þ(?![óæíú])")  # Turkish ı and ş, read as Windows-1252
# Each language's letters beyond ASCII.
_WESTERN = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíóúñü", "áâãàçéêíóôõú", "àçèéìíïòóúü"),
    *("åäöé", "æøåéóò", "áéíóúýðþæö", "äöõüšž", "áéíóúèëïöü"),
)
_CENTRAL = ("ąćęłńóśźż", "áäčďéěíĺľňóôřŕšťúůýž", "áéíóöőúüű", "čćđšž", "ăâîşţ")


@dataclass(frozen=True)
class Legacy:
    """An encoding from before Unicode."""

    title: str
    is_word: Callable[[str], bool]

    def spells(self, text: str) -> bool:
        return all(word.isascii() or self.is_word(word) for word in _BETWEEN_WORDS.split(text))


def familiarity(text: str) -> float:
    """Score East Asian text by its commonest characters, for words too few to show a language.

    Korean has no such list. Its syllables score less than real Chinese does on average, and more
    than other text that is read as Chinese.
    """
    return sum(
        0.4 if "가" <= letter <= "힣" else letter in COMMON_CJK_CHARACTERS or "ぁ" <= letter <= "ヶ"
        for letter in set(text)
    )


def _has_usual_case(word: str) -> bool:
    """Whether no capital beyond ASCII follows a small letter, but as in "prixÉlevé"."""
    word = _CAMEL_CASE.sub("", word)
    return not any(
        before.islower() and before != "ß" and letter.isupper() and not letter.isascii()
        for before, letter in pairwise(word)
    )


def _is_latin(alphabets: tuple[str, ...], word: str) -> bool:
    if len(set(word)) == 1 and not word.isalpha():  # any sign alone, or a rating such as "•••"
        return word.isprintable() and word[0] != "\ufffd"
    letters = _POWER.sub("", word).strip(_SIGNS)
    if not letters:
        return len(word) == 1 or set(word) <= set("€£¥°±µ²³¼½¾")
    if _NOT_ICELANDIC.search(letters):
        return False
    accented = set(letters.lower().replace("i̇", "ı")) - set(string.ascii_lowercase)
    # Accented letters alone are another script's word, unless they are a list such as "äöü".
    is_list = len(accented) == len(letters) > 2 and accented <= set("äöüßåæø")
    is_likely = len(set(word)) == 1 or is_list or any(map(str.isascii, letters))
    return is_likely and _has_usual_case(letters) and any(map(accented.issubset, alphabets))


def _is_in_script(pattern: str, word: str) -> bool:
    letters = word.strip("«»“”„°№€")
    is_regular = _has_usual_case(letters) and not (letters[:2].isupper() and not letters.isupper())
    return is_regular and re.fullmatch(pattern, letters.lower()) is not None


def _is_everyday(standard: str, first: int, last: int, word: str) -> bool:
    """Whether each character is among the frequent ones, which a national standard lists first."""

    def is_frequent(letter: str) -> bool:
        code = letter.encode(standard, "replace")
        return len(code) == 2 and code[0] <= last and (code[0] >= first or not letter.isalpha())

    # Small ASCII letters beside a lone character are the rest of an accented Western word.
    is_stray = re.search(r"[a-z][^\x00-\x7f]([a-zA-Z]|$)|^[^\x00-\x7f][a-z]", word)
    return not is_stray and all(letter.isascii() or is_frequent(letter) for letter in word)


def _latin(title: str, *alphabets: str) -> Legacy:
    return Legacy(title, partial(_is_latin, alphabets))


def _script(title: str, pattern: str) -> Legacy:
    return Legacy(title, partial(_is_in_script, pattern))


def _east_asian(title: str, standard: str, first: int, last: int) -> Legacy:
    return Legacy(title, partial(_is_everyday, standard, first, last))


_CYRILLIC = "(?![ъыь])[а-яёіїєґўјљњћђџ]*"
# By Python's name, in order of preference. Korean also passes for Chinese, so it comes first.
LEGACY = {
    "cp1252": _latin("Windows-1252", *_WESTERN),
    "cp949": _east_asian("EUC-KR (Korean)", "euc_kr", 0xB0, 0xC8),
    "gb18030": _east_asian("GBK (simplified Chinese)", "gb2312", 0xB0, 0xD7),
    "cp932": _east_asian("Shift-JIS (Japanese)", "shift_jis", 0x81, 0x98),
    "cp950": _east_asian("Big5 (traditional Chinese)", "big5", 0xA4, 0xC6),
    "euc_jp": _east_asian("EUC-JP (Japanese)", "euc_jp", 0xA1, 0xCF),
    "cp1251": _script("Windows-1251 (Cyrillic)", _CYRILLIC),
    "cp1250": _latin("Windows-1250 (Central European)", *_CENTRAL),
    "cp1254": _latin("Windows-1254 (Turkish)", "âçğıîöşûü"),
    "cp1253": _script("Windows-1253 (Greek)", "[ΐά-ρσ-ώ]*ς?"),
    "cp1255": _script("Windows-1255 (Hebrew)", "[אבגדהוזחטיכלמנסעפצקרשת]*[ךםןףץ]?"),
    "cp1256": _script("Windows-1256 (Arabic)", "[\u0600-\u06ff\u200c]*"),
    "cp1257": _latin("Windows-1257 (Baltic)", "ąčęėįšųūž", "āčēģīķļņšūž"),
    "cp874": _script("Windows-874 (Thai)", "([ก-ฮเ-ไ][ก-๎]*)?"),
    "iso8859-2": _latin("ISO-8859-2 (Central European)", *_CENTRAL),
    "koi8-r": _script("KOI8-R (Cyrillic)", _CYRILLIC),
    "cp866": _script("DOS-866 (Cyrillic)", _CYRILLIC),
    "mac-roman": _latin("Mac Roman (Western)", *_WESTERN),
    "cp850": _latin("DOS-850 (Western)", *_WESTERN),
}
