"""Random tables, written as people save them, are read back unchanged."""

import csv
import gzip
import io
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodsim import DataError, read_dataset

WORDS = ["red", "dark blue", "café", "a, b", 'say "hi"', "<b>x</b>", "=1+1", "x;y"]


def random_table(seed, n_rows=24):
    random = np.random.RandomState(seed)
    columns = {}
    for position in range(random.randint(2, 6)):
        kind = random.randint(3) if position else 0
        if kind == 2:
            values = pd.Series(
                np.resize(random.choice(WORDS, 3, replace=False), n_rows), dtype=object
            )
        else:
            values = pd.Series(
                (random.standard_normal(n_rows) * 10 ** random.randint(1, 6)).round(2 - 2 * kind)
            )
        columns[f"größe {position}"] = values.mask(
            (random.rand(n_rows) < 0.1) & (np.arange(n_rows) > 1)
        )
    return pd.DataFrame(columns).assign(kind=np.resize(["yes", "no", "no"], n_rows))


dialects = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t| "),
        "decimal": st.sampled_from(".,"),
        "thousands": st.booleans(),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "missing": st.sampled_from(["", "?", "NA"]),
        "top": st.sampled_from(["header", "none", "title", "padded title", "pandas", "R"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "extra": st.sampled_from(["", "empty rows", "trailing separator", "empty column"]),
        "packed": st.booleans(),
    }
)


def written(
    table, separator, decimal, thousands, encoding, line_end, missing, top, quoting, extra, packed
):
    def cell(value):
        if pd.isna(value):
            return missing or "NA" * (separator == " ")
        if isinstance(value, str):
            return value
        text = f"{value:,.2f}" if thousands else f"{value:.2f}"
        return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text

    names, rows = list(table), [list(map(cell, row)) for row in table.to_numpy(object)]
    if top in ("pandas", "R"):
        rows = [[str(position + (top == "R")), *row] for position, row in enumerate(rows)]
        names = names if top == "R" or separator == " " else ["", *names]
    rows = rows if top == "none" else [names, *rows]
    if separator != " " and top != "R" and extra in ("trailing separator", "empty column"):
        rows = [
            [*row, ""] if extra == "trailing separator" else [row[0], "", *row[1:]] for row in rows
        ]
    if extra == "empty rows":
        rows[5:5] = [[], [""] * len(rows[-1]) * (separator != " ")]
    if "title" in top:
        rows[:0] = [
            ["Results"] + [""] * (len(rows[0]) - 1) * (top != "title" and separator != " "),
            [],
        ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(rows)
    content = text.getvalue().encode(encoding)
    return gzip.compress(content) if packed else content


def assert_same(data, table):
    assert data.y.tolist() == table["kind"].tolist()
    assert data.X.shape == (len(table), table.shape[1] - 1)
    for (_, read), (_, original) in zip(data.X.items(), table.items(), strict=False):
        assert (
            read.astype(object).fillna("gap").tolist()
            == original.astype(object).fillna("gap").tolist()
        )


@settings(max_examples=150)
@given(st.integers(0, 10**6), dialects)
def test_delimited_text(seed, dialect):
    table = random_table(seed)
    # So few accents do not tell one older encoding from another.
    encoding = "cp1252" if dialect["encoding"] == "cp1252" else None
    data = read_dataset(io.BytesIO(written(table, **dialect)), encoding=encoding)
    assert_same(data, table)
    assert dialect["top"] == "none" or list(data.X) == list(table)[:-1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("writer", ["to_excel", "to_parquet"])
def test_binary_formats_with_their_row_names(seed, writer):
    table, file = random_table(seed).replace("=1+1", "sum"), io.BytesIO()
    getattr(table.set_axis([f"r{row}" for row in table.index]), writer)(file)
    assert_same(read_dataset(io.BytesIO(file.getvalue())), table)


SAMPLES = [
    b'a,b,class\n1.5,"x, y",yes\n2,z,no\n?,z,yes\n4e2,z,no\n',
    b"Title\n\na;b;class\n1,5;1.200,3;yes\n2;3;no\n1;4;yes\n2;2;no\n",
    b"@relation r\n@attribute 'a b' real\n@attribute c {u,v}\n@outputs c\n@data\n1,u\n{0 2,1 "
    b"v}\n{}\n3,v\n",
    b'x,2019,2020,group\ncm,kg,kg,\n"u\nv",<5,2,1\n,,,\nu,1,inf,3+\nv,2,3,1\nu,4,5,2\nv,3,1,2\n',
    b'"a" "b"\n"r1" "u" "x"\n"r2" "v" "y"\n"r3" "u" "x"\n"r4" "v" "y"\n',
    b"+1 1:0.5 3:1\n-1 2:1 # why\n+1 qid:1 1:2\n-1 3:4\n",
]
PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t ,;:'\"{}%#@?-.019e\x00\xff\\"),
    b"",
    b"nan",
    b"inf",
    b"1e999",
    b"9" * 30,
]


def mutated(random):
    content = bytearray(SAMPLES[random.randint(len(SAMPLES))])
    for _ in range(random.randint(1, 8)):
        start = random.randint(len(content) + 1)
        content[start : start + random.choice([0, 0, 1, 3, 20])] = PIECES[
            random.randint(len(PIECES))
        ]
    return bytes(content)


def test_damage_raises_nothing_but_data_error():
    random, read, rounds = np.random.RandomState(0), 0, int(os.environ.get("FUZZ_ROUNDS", 300))
    for _ in range(rounds):
        content = mutated(random)
        try:
            read += len(read_dataset(io.BytesIO(content)).X) > 0
        except DataError:
            pass
        except Exception as error:
            raise AssertionError(content) from error
    assert 0 < read < rounds
