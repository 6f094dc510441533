import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd

from goodsim import read_dataset
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.options import ReadingOptions
from goodsim.io.reading.source import content_of


def as_file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, *label, **options):
    return read_dataset(as_file(content), *label, **options)


def table(n_rows=12, **columns):
    frame = pd.DataFrame({name: np.resize(values, n_rows) for name, values in columns.items()})
    return frame.to_csv(index=False)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def noted(data, words):
    return any(words in note for note in data.notes)


def raw(content, **options):
    """The cells as a format's reader gives them, before they are typed."""
    return read_table(content_of(as_file(content))[0], ReadingOptions(**options))


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()
