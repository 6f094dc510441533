"""Text is read in the encoding that it was saved in, or in the one that the user names."""

import pytest

from goodsim.io.reading.table import Overrides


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
