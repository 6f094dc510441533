import io

import numpy as np
import openpyxl
import pandas as pd

from goodsim import read_dataset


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
