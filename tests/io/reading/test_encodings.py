"""Text is read in the encoding that it was saved in, or in the one that the user names."""

import pytest

from goodsim import DataError
from goodsim.io.reading.table import Overrides
from tests.io.reading.helpers import noted, raw, read


@pytest.mark.parametrize("name", ["klingon", "hex", "rot13", "unicode_escape", "", "a\x00", 8])
def test_what_is_no_text_encoding_is_refused(name):
    with pytest.raises(ValueError, match="encoding must be a text encoding, such as 'utf-8'"):
        Overrides(encoding=name)


@pytest.mark.parametrize(
    ("given", "kept"), [("NA", ("NA",)), ([], ()), (-999, ("-999",)), ([" ? ", 0], ("?", "0"))]
)
def test_missing_markers_are_kept_whole(given, kept):
    assert Overrides(missing=given).missing == kept


@pytest.mark.parametrize("given", [True, b"NA", {"a": "NA"}, [None], [["NA"]]])
def test_what_is_no_list_of_markers_is_refused(given):
    with pytest.raises(ValueError, match="missing must be a list"):
        Overrides(missing=given)


def text_of(words):
    """A table of many digits and a few words: the first names a column, and the rest are cells."""
    name, *values = words.split()
    return f"x,{name}\n" + "".join(f"{n}.25,{values[n % len(values)]}\n" for n in range(30))


def words_of(table):
    return " ".join([table.cells.columns[1], *table.cells.iloc[:, 1].unique()])


@pytest.mark.parametrize(
    ("encoding", "words", "title"),
    [
        ("gbk", "class 合格 不合格", "GBK"),
        ("gbk", "性别 男 女", "GBK"),
        ("gb18030", "城市 北京 上海 广州 深圳 𠮷林", "GBK"),
        ("shift_jis", "結果 はい いいえ", "Shift-JIS"),
        ("euc_jp", "結果 はい いいえ わからない", "EUC-JP"),
        ("big5", "結果 合格 不合格", "Big5"),
        ("euc_kr", "결과 합격 불합격", "EUC-KR"),
        ("cp1251", "ответ да нет", "Windows-1251"),
        ("koi8_r", "город Москва Казань Самара", "KOI8-R"),
        ("cp1250", "miasto Łódź Kraków Wrocław", "Windows-1250"),
        ("cp1253", "πόλη Αθήνα Πάτρα Θεσσαλονίκη", "Windows-1253"),
        ("cp1255", "מצב רגיל פעיל חדש", "Windows-1255"),
        ("cp1254", "sonuç başarılı başarısız", "Windows-1254"),
        ("mac_roman", "Größe groß mäßig dünn", "Mac Roman"),
    ],
)
def test_an_encoding_is_detected_and_named(encoding, words, title):
    table = raw(text_of(words).encode(encoding))
    assert words_of(table) == words
    assert noted(table, f"read as {title}")
    assert words.encode(encoding).decode(table.encoding) == words


@pytest.mark.parametrize(
    "words",
    [
        *("class café thé", "class crème bière", "class não sim", "año sí no", "class blå grøn"),
        *("città sì no", "£ a b", "µg/m³ a b", "°C a b", "class € €€ €€€", "class “a” l’été"),
        *("name Škoda Þór Muñoz Zoë", "ÉTÉ OUI NON", "kgCO²e ½ ¼", "class hyvää pää"),
        *("NESTLÉ™ Málaga b", "prixÉlevé a b", "class äöü ÅÄÖ", "class • •••", "¦ ¬ Köln"),
    ],
)
def test_western_text_with_few_accents_stays_western(words):
    table = raw(text_of(words).encode("cp1252"))
    assert (words_of(table), table.encoding) == (words, "cp1252")


def test_the_first_accent_can_come_late():
    content = ("a,b\n" + f"1,{'x' * 5000}\n" * 250 + "2,привет\n").encode("cp1251")
    assert raw(content).cells["b"].iloc[-1] == "привет"


def test_a_given_encoding_overrules_the_guess():
    content = text_of("class čaj kuća").encode("cp1250")
    assert set(read(content, encoding="windows-1250").y) == {"čaj", "kuća"}
    with pytest.raises(DataError, match=r"Line 2 is not valid UTF-8.*set encoding"):
        read(content, encoding="utf8")


def test_a_byte_order_mark_overrules_a_given_encoding():
    table = raw(text_of("class café thé").encode("utf-8-sig"), encoding="cp1252")
    assert (words_of(table), table.cells.columns[0]) == ("class café thé", "x")
    assert noted(table, "marks itself as UTF-8")


def test_a_row_in_another_encoding_does_not_garble_the_rest():
    table = raw(text_of("class café thé").encode() + "1,café\n".encode("cp1252"))
    assert words_of(table) == "class café thé"
    assert noted(table, "mixes UTF-8")
