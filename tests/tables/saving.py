"""Random tables, and the many ways in which people save them."""

import gzip
import io
import unicodedata
import zipfile
from itertools import zip_longest

import numpy as np
import pandas as pd
import xlwt

from cvcore.tables import read_table

NAMES = [
    "age",
    "Net income",
    "größe",
    "score",
    "city",
    "Kind",
    "visit day",
    "rate",
    "label",
    "n_items",
    "Café",
]
WORDS = ["red", "green", "None", "São Paulo", "Zürich", "a, b", 'the "big" one', "x;y", "two\nlines", "it's"]
MISSING = ["", "?", "NA", "n/a", "#N/A", "#DIV/0!", " "]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]


def read(content, **overrides):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **overrides)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_table(random):
    height = int(pick(random, [8, 15, 40, 400]))
    makers = {
        "whole": lambda: random.integers(-50, pick(random, [90, 900_000]), height),
        "real": lambda: np.round(random.normal(0, pick(random, [3, 5000]), height), 2) + 0.0,
        "text": lambda: pd.array(random.choice(random.choice(WORDS, 3, replace=False), height), dtype="str"),
        # Days after the 12th, since otherwise the order of day and month is a matter of opinion.
        "date": lambda: pd.to_datetime(
            {"year": random.integers(1990, 2030, height), "month": random.integers(1, 13, height), "day": 17}
        ).astype("datetime64[us]"),
    }
    kinds = random.permutation(["real", *random.choice(list(makers), random.integers(1, 7))])
    names = random.choice(NAMES, len(kinds), replace=False).tolist()
    frame = pd.DataFrame({name: makers[kind]() for name, kind in zip(names, kinds, strict=True)})
    for name in names[1:]:
        if random.random() < 0.3:
            frame[name] = frame[name].mask(np.arange(height) % 7 == random.integers(7))
    return frame


def _spelled(random, column, mark):
    missing = pick(random, MISSING)
    if column.dtype.kind == "M":
        cells = column.dt.strftime(pick(random, DATES))
    elif column.dtype.kind in "if":
        whole = (column.dropna() % 1 == 0).all()
        # In whole numbers, a comma or point between thousands would be ambiguous.
        group = pick(random, ["", "", "\u00a0"] + ([] if whole else ["." if mark == "," else ","]))
        dress = pick(random, ["{}", "{}", "{}", "${}", "{} €", "{}%"])
        marks = str.maketrans({",": group, ".": mark})
        cells = column.map(lambda number: dress.format(f"{number:,.{0 if whole else 2}f}".translate(marks)))
    else:
        cells = column
    return [missing if absent else cell for cell, absent in zip(cells, column.isna(), strict=True)]


def _laid_out(random, names, rows, gaps=True):
    """The rows of a file around the data, and whether they include the header."""
    has_header = random.random() < 0.85
    if random.random() < 0.2:
        rows.insert(random.integers(2, len(rows)), [""] * pick(random, [0, len(names)]))
    if has_header:
        rows.insert(0, [pick(random, ["{}", "{}", "{} ", " {}"]).format(name) for name in names])
        if gaps and len(names) > 3 and random.random() < 0.2:
            rows.insert(0, ["Before", "", "After"] + [""] * (len(names) - 3))
    if gaps and random.random() < 0.2:
        place = random.integers(len(names) + 1)
        rows = [[*row[:place], "", *row[place:]] if row else row for row in rows]
    above = [
        [],
        [],
        [["Quarterly report"]],
        [["Survey of 2024"], []],
        [["Exported by", "Kim"], ["Rows", "12"], []],
    ]
    return (pick(random, above) if has_header else []) + rows, has_header


def as_text(random, frame):
    separator = pick(random, [",", ";", "\t", "|", " "])
    mark = pick(random, ".,")
    cells = [_spelled(random, frame[name], mark) for name in frame]
    rows, has_header = _laid_out(random, list(frame), list(map(list, zip(*cells, strict=True))), separator != " ")
    if separator == " ":
        rows = [[cell if cell.strip() else "?" for cell in row] if any(row) else [] for row in rows]
    elif trailing := pick(random, [None, None, "header", "rows", "both"]):
        header = next((n for n, row in enumerate(rows) if frame.columns[0] in map(str.strip, row)), -1)
        padded = {
            "header": {header},
            "rows": set(range(header + 1, len(rows))),
            "both": set(range(len(rows))),
        }
        rows = [[*row, ""] if n in padded[trailing] else row for n, row in enumerate(rows)]
    quote_all = random.random() < 0.2
    joint = separator + " " * (random.random() < 0.2)
    lines = [joint.join(_field(cell, separator, quote_all) for cell in row) for row in rows]
    if separator in ",;" and random.random() < 0.1:
        lines.insert(0, f"sep={separator}")
    ending = pick(random, ["\n", "\r\n", "\r"])
    text = ending.join(lines) + ending * random.integers(3)
    encoding = pick(random, ["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
    if encoding != "cp1252":
        text = unicodedata.normalize(pick(random, ["NFC", "NFD"]), text)
    return pick(random, [bytes, bytes, gzip.compress, zipped])(text.encode(encoding)), has_header


def _field(cell, separator, always):
    needed = always or any(sign in cell for sign in (separator, '"', "\n"))
    return '"' + cell.replace('"', '""') + '"' if needed else cell


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"folder/table{number}.csv", content)
        archive.writestr("__MACOSX/._table0.csv", b"\0")
    return buffer.getvalue()


def workbook(sheets, engine="openpyxl"):
    buffer = io.BytesIO()
    if engine != "xlwt":
        with pd.ExcelWriter(buffer, engine=engine) as writer:
            for name, rows in sheets.items():
                pd.DataFrame(list(zip_longest(*rows)), dtype=object).T.to_excel(
                    writer, sheet_name=name, header=False, index=False
                )
        return buffer.getvalue()
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell, *[dated] * isinstance(cell, pd.Timestamp))
    book.save(buffer)
    return buffer.getvalue()


def as_workbook(random, frame):
    cells = frame.astype(object).where(frame.notna(), pick(random, MISSING)).to_numpy().tolist()
    rows, has_header = _laid_out(random, list(frame), cells)
    notes = {"About": [["What this is"], ["Ask Kim"]]} if random.random() < 0.5 else {}
    engine = pick(random, ["openpyxl", "xlwt", "odf"][: 3 if len(frame) < 20 else 2])
    # The OpenDocument writer loses line breaks.
    broken = any("\n" in str(cell) for row in rows for cell in row)
    return workbook(notes | {"Data": rows}, "openpyxl" if broken else engine), has_header


def as_parquet(random, frame):
    return frame.to_parquet(compression=pick(random, ["snappy", None])), True


def as_arff(random, frame):
    quote = pick(random, "'\"")

    def field(cell):
        return quote + str(cell).replace(quote, "\\" + quote).replace("\n", "\\n") + quote

    kinds = {"i": "numeric", "f": "REAL", "M": "date", "O": "string"}
    lines = ["% A comment", "@relation test"]
    lines += [f"@attribute {field(name)} {kinds[kind.kind]}" for name, kind in frame.dtypes.items()]
    lines.append("@DATA")
    for row in frame.itertuples(index=False):
        cells = ("?" if pd.isna(c) else str(c) if isinstance(c, int | float) else field(c) for c in row)
        lines.append(pick(random, [",", ", "]).join(cells))
    return "\n".join(lines).encode(), True


def saved(random, frame):
    return pick(random, [as_text] * 7 + [as_workbook, as_parquet, as_arff])(random, frame)
