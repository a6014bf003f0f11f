import gzip
import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cvcore.errors import InputError
from cvcore.tables import limits, read_table
from tests.tables.saving import read, workbook, zipped

ROWS = [["x", "y"], [1, 2], [3, 5]]


def far_flung():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def repeated_cells():
    """An OpenDocument sheet can say in a few bytes that a cell is repeated a billion times."""
    original = zipfile.ZipFile(io.BytesIO(workbook({"Data": ROWS}, "odf")))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in original.namelist():
            part = original.read(name)
            part = part.replace(b"<table:table-row", b'<table:table-row table:number-rows-repeated="300000"')
            archive.writestr(
                name,
                part.replace(b"<table:table-cell", b'<table:table-cell table:number-columns-repeated="50"'),
            )
    return buffer.getvalue()


def locked_zip():
    content = bytearray(zipped(b"x,y\n1,2\n"))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


REFUSED = {
    "empty": (lambda: b"", "is empty"),
    "separators only": (lambda: b"\xef\xbb\xbf,,\r\n ,,\r\n", "is empty"),
    "empty workbook": (lambda: workbook({"Data": []}), "is empty"),
    "header": (lambda: b"age,income,label\n", "no rows of data"),
    "header in Parquet": (lambda: pd.DataFrame({"x": []}).to_parquet(), "no rows of data"),
    "header in ARFF": (lambda: b"@relation r\n@attribute x real\n@data\n", "no rows of data"),
    "picture": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(50), "a picture"),
    "pickle": (lambda: pickle.dumps(pd.DataFrame(ROWS)), "pickle"),
    "noise": (lambda: np.random.default_rng(0).bytes(5000), "neither text nor"),
    "cut xlsx": (lambda: workbook({"Data": ROWS})[:-300], "cut short"),
    "cut xls": (lambda: workbook({"Data": ROWS}, "xlwt")[:900], "cut short"),
    "cut Parquet": (lambda: pd.DataFrame({"x": [1]}).to_parquet()[:-20], "cut short"),
    "cut gzip": (lambda: gzip.compress(b"x,y\n1,2\n")[:-6], "cut short"),
    "locked workbook": (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked zip": (locked_zip, "password"),
    "empty zip": (zipped, "holds no table"),
    "far-flung cells": (far_flung, "stray cells"),
    "repeated cells": (repeated_cells, "past the limit"),
    "too many rows": (lambda: b"x,y\n" + b"1,2\n" * 2_100_000, "2,000,000 rows"),
    "too many columns": (lambda: (b"1," * 20_001 + b"1\n") * 2, "20,000 columns"),
    "too many cells, row after row": (lambda: (b"," * 9_999 + b"1\n") * 10_100, "100,000,000 cells"),
    "too many cells": (lambda: b"1,2\n" * 10_000 + b"1," * 15_000, "100,000,000 cells"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_each_fault_has_its_own_message(case):
    make, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read(make())


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_the_size_limit_applies_after_unpacking(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(pack(b"1,2\n" * 300_000))


def test_repeated_text_in_parquet_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(pd.DataFrame({"x": ["a" * 1000] * 2000}).to_parquet())


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"seperator": ";"}, "no reading option"),
        ({"header_row": -1}, "row number"),
        ({"header_row": 9}, "has 2 rows"),
        ({"separator": "::"}, "one character"),
        ({"encoding": "klingon"}, "another encoding"),
        ({"types": {"z": "number"}}, "does not have"),
        ({"types": {"x": "int"}}, "'number', 'category', 'text' or 'date'"),
    ],
)
def test_bad_overrides(overrides, message):
    with pytest.raises(InputError, match=message):
        read("x,y\n1,2\n", **overrides)


def test_bad_sources(tmp_path):
    for source in (tmp_path, tmp_path / "absent.csv", io.StringIO("x\n1\n")):
        with pytest.raises(InputError):
            read_table(source)
