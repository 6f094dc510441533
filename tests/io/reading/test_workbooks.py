"""Each format of workbook gives the table that its user sees."""

import io
import zipfile
from dataclasses import dataclass, field

import openpyxl
import pytest
import xlwt
from odf import opendocument, style, table, text

from goodsim import DataError
from goodsim.io.reading.workbook import sheet_names
from tests.io.reading.helpers import noted, raw, read, saved, zipped

ELAPSED = "[h]:mm:ss"


@dataclass
class Page:
    rows: list  # a cell is a value, "=formula", or (number, format)
    title: str = "Data"
    is_hidden: bool = False
    merged: list = field(default_factory=list)  # top, bottom, left and right, from 0

    def cells(self):
        for at, row in enumerate(self.rows):
            for place, cell in enumerate(row):
                if cell is not None:
                    yield at, place, *(cell if isinstance(cell, tuple) else (cell, "General"))


def xlsx(*pages):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for page in pages:
        sheet = book.create_sheet(page.title)
        sheet.sheet_state = "hidden" if page.is_hidden else "visible"
        for at, place, value, shown in page.cells():
            sheet.cell(at + 1, place + 1, value).number_format = shown
        for top, bottom, left, right in page.merged:
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book.save)


def xls(*pages):
    book = xlwt.Workbook()
    for page in pages:
        sheet = book.add_sheet(page.title)
        sheet.visibility = int(page.is_hidden)
        for at, place, value, shown in page.cells():
            value = xlwt.Formula(value[1:]) if str(value).startswith("=") else value
            sheet.write(at, place, value, xlwt.easyxf(num_format_str=shown))
        sheet.merged_ranges.extend(page.merged)
    return saved(book.save)


def ods_cell(value, shown):
    if not isinstance(value, str):
        return table.TableCell(valuetype="percentage" if shown == "0%" else "float", value=value)
    if value.startswith("="):
        return table.TableCell(formula=f"of:{value}")
    cell = table.TableCell(valuetype="string")
    cell.addElement(text.P(text=value))
    return cell


def ods(*pages):
    book = opendocument.OpenDocumentSpreadsheet()
    hidden = style.Style(name="hidden", family="table")
    hidden.addElement(style.TableProperties(display="false"))
    book.automaticstyles.addElement(hidden)
    for page in pages:
        sheet = table.Table(name=page.title, **({"stylename": "hidden"} if page.is_hidden else {}))
        cells = {(at, place): ods_cell(*cell) for at, place, *cell in page.cells()}
        for at, values in enumerate(page.rows):
            sheet.addElement(row := table.TableRow())
            for place in range(len(values)):
                row.addElement(cells.get((at, place)) or table.TableCell())
        book.spreadsheet.addElement(sheet)
    return saved(book.write)


@pytest.fixture(params=[xlsx, xls, ods])
def write(request):
    return request.param


def rows_with(*cells):
    return [
        ["a", "b", "class"],
        *([cell, n + 0.5, "xy"[n % 2]] for n, cell in enumerate(cells * 2)),
    ]


def replaced(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    return zipped({name: part.replace(old, new) for name, part in parts.items()})


def test_a_table_away_from_the_corner(write):
    table = raw(write(Page([[None], *([None, *row] for row in rows_with(7, "é"))])))
    assert table.cells.loc[3:4, "a":].to_numpy().tolist() == [["7", "0.5", "x"], ["é", "1.5", "y"]]


def test_a_hidden_sheet_is_read_only_when_asked_for(write):
    old = Page(rows_with(*range(9)), "Old", is_hidden=True)
    content = write(old, Page(rows_with(5, 6)))
    assert read(content).X["a"].tolist() == [5, 6, 5, 6]
    assert len(read(content, sheet="Old").X) == 18
    content = write(old, Page([["See the other sheet"]]))
    with pytest.raises(DataError, match=r"No visible sheet.*'Old'.*set sheet"):
        read(content)
    assert sheet_names(content) == ("Old", "Data")


@pytest.mark.parametrize("write", [xlsx, xls])
def test_merged_cells_under_a_merged_title_and_header(write):
    rows = [
        ["A study", None, None],
        ["class", "Size", None],
        [None, "length", "width"],
        *([label, n + 0.5, n] for n, label in enumerate(["x", None, None, "y", None, None])),
        [None, 9.5, None],
    ]
    merged = [(0, 0, 0, 2), (1, 2, 0, 0), (1, 1, 1, 2), (3, 5, 0, 0), (6, 9, 0, 0), (9, 9, 1, 2)]
    data = read(write(Page(rows, merged=merged)))
    assert (data.y.name, data.y.tolist()) == ("class", list("xxxyyyy"))
    assert data.X["width"].tolist() == [0, 1, 2, 3, 4, 5, 9.5]


@pytest.mark.parametrize("write", [xlsx, xls])
def test_merging_for_layout_adds_no_rows_or_columns(write):
    rows = [row for a, _, label in rows_with(1, 2) for row in ([a, label, None], [None] * 3)]
    merged = [(at, at + 1, left, 2 * left) for at in range(0, 10, 2) for left in (0, 1)]
    data = read(write(Page(rows, merged=merged)))
    assert (list(data.X), data.y.name, len(data.X)) == (["a"], "class", 4)


def test_formulas_with_no_value_are_refused_unless_their_column_is_ignored():
    content = xlsx(Page(rows_with("=B2*2", "=B3*2")))
    with pytest.raises(DataError, match="formulas have no stored values: 'A2', 'A3'"):
        read(content)
    assert len(raw(content, types={"a": "ignore"}).cells) == 4


def test_an_uncalculated_total_is_only_a_total(write):
    rows = [*rows_with("u", "v"), ["Total", "=SUM(B2:B5)", None]]
    assert noted(read(write(Page(rows))), "totals were set aside: on line 6")


def test_what_a_formula_stores():
    content = xlsx(Page(rows_with("=1-1", "=1-1")))
    zeros = replaced(content, b"<v />", b"<v>0</v>")
    with pytest.raises(DataError, match="no stored values"):  # as XlsxWriter leaves them
        raw(zeros)
    assert set(raw(replaced(content, b"<v />", b"<v>7</v>")).cells["a"]) == {"7"}


def test_percentages():
    content = xlsx(Page(rows_with((0.25, "0%"), (1, "0%"), "7.5%")))
    assert read(content).X["a"].tolist() == [0.25, 1, 0.075] * 2
    assert not raw(xlsx(Page(rows_with((25, '0"%"'), (30, r"0\%"))))).about("a").is_percent


@pytest.mark.parametrize(("write", "days"), [(xlsx, 1.25), (xlsx, 0.5), (xls, 0.5)])
def test_durations_are_seconds(write, days):
    data = read(write(Page(rows_with((days, ELAPSED), (0.0625, ELAPSED)))))
    assert data.X["a"][:2].tolist() == [days * 86_400, 5400]
    assert noted(data, "Durations were read as seconds, in 'a'")


def test_a_time_of_day_is_no_duration():
    assert raw(xlsx(Page(rows_with((9.5 / 24, "h:mm"))))).cells["a"].tolist() == ["09:30:00"] * 2


def test_escaped_line_ends():
    cells = raw(xlsx(Page(rows_with("u_x000D_", "u_x000D_\nv")))).cells["a"]
    assert cells.tolist() == ["u", "u\nv"] * 2


def test_a_far_cell_does_not_fill_the_memory():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    with pytest.raises(DataError, match="limit"):
        raw(saved(book.save))


def test_a_truncated_workbook(write):
    with pytest.raises(DataError, match="not a readable"):
        raw(write(Page(rows_with(1)))[:700])
