import io

import pandas as pd

from goodsim.io.reading.options import ReadingOptions
from goodsim.sharing import links
from goodsim.sharing.sources import Bundled, Choice, OwnTable, Upload

TABLE = pd.DataFrame({"重量": range(20), "结果": ["合格", "NA"] * 10, "车间": [1, 2, 2, 3] * 5})


def answers(upload):
    return upload.label, upload.threshold, dict(upload.reading.types)


def test_answers_follow_their_columns_through_another_encoding_or_header():
    garbled = Upload("t.csv", TABLE.to_csv(index=False).encode("gbk")).reread(encoding="cp1252")
    weight, _, shop = garbled.table.cells
    garbled = garbled.labelled(weight, 9.0).with_answers(types={shop: "category"})
    right = garbled.reread(encoding="utf-8").reread(encoding="gbk")  # the first is refused
    assert answers(right) == ("重量", 9.0, {"车间": "category"})
    assert answers(right.reread(header=False)) == ("column 1", 9.0, {"column 3": "category"})


def test_answers_about_absent_columns_wait_for_them():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        TABLE.to_excel(writer, sheet_name="all", index=False)
        TABLE.rename(columns={"结果": "other"}).to_excel(writer, sheet_name="some", index=False)
    first = Upload("t.xlsx", file.getvalue(), label="结果").with_answers(types={"车间": "ignore"})
    second = first.reread(sheet="some")
    assert (answers(second), second.dormant.columns) == ((None, None, {"车间": "ignore"}), ["结果"])
    assert answers(second.reread(sheet="all")) == answers(first)
    assert second.labelled("other").dormant.columns == []


def test_the_encoding_and_the_markers_reach_the_script_and_the_link(tmp_path):
    content, given = (
        TABLE.to_csv(index=False).encode("gbk"),
        ReadingOptions(encoding="gbk", missing=()),
    )
    table = OwnTable.of(Upload("t.csv", content, reading=given, label="结果"))
    (tmp_path / "t.csv").write_bytes(content)
    names = {"__file__": tmp_path / "script.py"}
    exec("\n".join(["import goodsim", *table.code()]), names)
    assert names["data"].y.tolist() == TABLE["结果"].tolist()
    query = links.encode(Choice.opening(table))
    awaited = links.decode(query, Bundled.named("moons")).awaited
    assert links.with_reading(Upload("t.csv", content), awaited.reading).reading == given


def test_an_older_link_to_a_file_means_scaling_by_range():
    query = {"v": "1", "dataset": "own", "scaling": "sphere"}
    awaited = links.decode(query, Bundled.named("moons")).awaited
    assert awaited.values["attribute_scaling"] == "range"
