import numpy as np
import pandas as pd
import pytest

from cvcore.errors import InputError
from cvcore.tables import table_from_frame
from tests.tables import saving
from tests.tables.saving import pick, random_table, read, saved


@pytest.mark.parametrize("seed", range(200))
def test_a_table_is_read_back_however_it_was_saved(seed):
    random = np.random.default_rng(seed)
    frame = random_table(random)
    content, has_header = saved(random, frame)
    table = read(content)
    if not has_header:
        frame.columns = [f"Column {place + 1}" for place in range(frame.shape[1])]
    assert table.has_header == has_header
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)


def damaged(random, content):
    data = bytearray(content)
    for _ in range(pick(random, [1, 1, 3, 20])):
        place, length = random.integers(len(data) + 1), random.integers(1, 40)
        match random.integers(5):
            case 0:
                del data[place:]
            case 1:
                del data[place : place + length]
            case 2:
                data[place : place + 1] = random.bytes(1)
            case 3:
                data[place : place + length] = random.bytes(length)
            case 4:
                data[place:place] = pick(random, [b'"', b"\n", b",", b"\0", b"\r", b"#", b"1e999", b"{", b"\n\n"])
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_file_gives_a_table_or_a_message(seed):
    random = np.random.default_rng(seed)
    save = pick(random, [saving.as_text, saving.as_text, saving.as_workbook, saving.as_parquet, saving.as_arff])
    content, _ = save(random, random_table(random).head(15))
    for _ in range(12):
        try:
            frame = read(damaged(random, content)).frame
        except InputError as error:
            assert str(error).endswith(".")
        else:
            assert frame.size and frame.columns.is_unique
            assert set(map(str, frame.dtypes)) <= {"int64", "float64", "bool", "datetime64[us]", "str"}
            assert table_from_frame(frame).frame.shape == frame.shape
