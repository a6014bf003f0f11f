"""A long file is split by another parser than a short one, and must come out the same."""

import numpy as np
import pandas as pd
import pytest

from cvcore.errors import InputError
from cvcore.tables import read_table
from cvcore.tables.formats import delimited, regular
from tests.tables.saving import pick, read

ODD_CELLS = [
    *("", " ", '""', "NA", "NaN", "inf", "-inf", "1e999", "n/a", "-", "-999", "Total", "#", "ask Kim", "é", "a\\b"),
    *("007", " 007", '"007"', "-07", "+7", "-0", "0x1F", "1_000", "1.", ".5", "1.5", "1e3", "1.234", " 12", "12 "),
    *("9007199254740993", "12345678901234567890", '"1,5"', '"a;b,c|d\te"', '"two\nlines"', '5" disk', '"open'),
    *('"say ""hi"""', "true", "2020-01-31"),
]


def long_text(random):
    makers = [
        lambda: random.integers(-5, 900, 400),
        lambda: random.normal(size=400),
        lambda: random.normal(size=400).round(3),
        lambda: random.choice(["", "3", "41"], 400),
        lambda: random.choice(["NA", "3.5", "41"], 400),
        lambda: random.choice(["north", "south", "North"], 400),
        lambda: random.choice(['"a, b"', '"c"', ""], 400),
    ]
    columns = [pick(random, makers)().astype(str).tolist() for _ in range(random.integers(2, 6))]
    header = [pick(random, [f"name{place}"] * 4 + [str(2020 + place)]) for place in range(len(columns))]
    rows = list(map(list, zip(*columns, strict=True)))
    for _ in range(random.integers(3)):
        rows[pick(random, [0, 30, 350, 399])][random.integers(len(header))] = pick(random, ODD_CELLS)
    if random.random() < 0.4:
        odd = [[], [""] * len(header), header, rows[5][:-1], [*rows[5], "1"], ["# note"], ["NaN"] * len(header)]
        rows.insert(pick(random, [0, 30, 350, 400]), pick(random, odd))
    top = pick(random, [[], [header], [header], [header], [["Title"], [], header], [header, ["(m)"] * len(header)]])
    separator, end = pick(random, ",,;\t|"), pick(random, ["\n", "\n", "\r\n", "\r"])
    return pick(random, ["", "\ufeff"]) + end.join(map(separator.join, top + rows)) + end * random.integers(3)


def outcome(source):
    try:
        table = read_table(source)
    except InputError as error:
        return pd.DataFrame(), str(error)
    return table.frame, (table.notes, table.reading)


@pytest.mark.parametrize("seed", range(60))
def test_both_parsers_give_the_same_table(seed, tmp_path, monkeypatch):
    path = tmp_path / "long [1].csv"
    path.write_bytes(long_text(np.random.default_rng(seed)).encode())
    with path.open("rb") as file:
        frame, said = outcome(path if seed % 2 else file)
    monkeypatch.setattr(delimited, "read_regular", lambda *_: None)
    expected_frame, expected_said = outcome(path)
    assert said == expected_said
    pd.testing.assert_frame_equal(frame, expected_frame, check_exact=True)


def test_quotes_escaped_by_a_backslash_far_down():
    frame = read("n,said\n" + '1,"a"\n2,"b"\n' * 200 + '3,"say \\"hi\\", ok"\n').frame
    assert frame["said"].iloc[-1] == 'say "hi", ok'


@pytest.mark.parametrize("copies", [1, 200])
def test_the_frame_can_be_edited(copies):
    frame = read("n,x\n" + "1,0.5\n2,1.5\n" * copies).frame
    frame.iloc[0] = 7
    assert frame.iloc[0].tolist() == [7, 7]


def test_a_long_column_of_identifiers_is_tidied_like_any_text():
    ids = [f"{number}u" for number in range(60_000)]
    frame = read("id,x\n" + "".join(f" {cell},1\n" for cell in [*ids, "n/a", "5u"])).frame
    assert frame["id"].fillna("").tolist() == [*ids, "", "5u"]


def test_an_open_quote_far_down_swallows_no_rows():
    rows = '1,"a, b"\n2,c\n' * 200
    assert len(read("n,said\n" + rows + '3,"t\n4,"a, b"\n' + rows + '5,"t\n6,c\n').frame) == 804


def test_plain_numbers_are_parsed_once_and_never_held_as_text(monkeypatch):
    parsed, parse = [], regular.csv.read_csv
    monkeypatch.setattr(regular.csv, "read_csv", lambda *given: parsed.append(parse(*given)) or parsed[-1])
    read("Title\nn,x,kind\n" + "1,0.5,a\n20,,b\n3,1.25,\n" * 200)
    assert [list(map(str, cells.schema.types)) for cells in parsed] == [["int64", "double", "string"]]
