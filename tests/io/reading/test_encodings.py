"""Text is read in the encoding that it was saved in, or in the one that the user names."""

import pytest

from goodsim import DataError
from goodsim.io.reading.options import ReadingOptions
from tests.io.reading.helpers import noted, read, table


@pytest.mark.parametrize("name", ["klingon", "hex", "rot13", "", "a\x00", 8])
def test_what_is_no_text_encoding_is_refused(name):
    with pytest.raises(ValueError, match="encoding must be a text encoding, such as 'utf-8'"):
        ReadingOptions(encoding=name)


@pytest.mark.parametrize(
    ("given", "kept"), [("NA", ("NA",)), ([], ()), (-999, ("-999",)), ([" ? ", 0], ("?", "0"))]
)
def test_missing_markers_are_kept_whole(given, kept):
    assert ReadingOptions(missing=given).missing == kept


@pytest.mark.parametrize("given", [True, b"NA", {"a": "NA"}, [None], [["NA"]]])
def test_what_is_no_list_of_markers_is_refused(given):
    with pytest.raises(ValueError, match="missing must be a list"):
        ReadingOptions(missing=given)


@pytest.mark.parametrize(
    ("encoding", "words", "title"),
    [
        ("gbk", "北京 上海 广州 深圳", "GBK"),
        ("shift_jis", "東京都 大阪府 とてもよい わからない", "Shift-JIS"),
        ("cp1251", "Москва Казань Самара", "Windows-1251"),
        ("cp1250", "Łódź Kraków Wrocław", "Windows-1250"),
        ("cp1253", "Αθήνα Πάτρα Θεσσαλονίκη", "Windows-1253"),
        ("cp1252", "crème bière élevé", "Windows-1252"),
    ],
)
def test_an_encoding_is_detected_and_named(encoding, words, title):
    data = read(table(30, a=[0.5], kind=words.split()).encode(encoding))
    assert set(data.y) == set(words.split())
    assert noted(data, f"read as {title}")


def test_a_given_encoding_overrules_the_guess():
    content = table(a=[0.5], kind=["čaj", "kuća"]).encode("cp1250")
    assert set(read(content, encoding="windows-1250").y) == {"čaj", "kuća"}
    with pytest.raises(DataError, match=r"Line 2 is not utf8.*set encoding"):
        read(content, encoding="utf8")
