"""A table whose names and labels would be code, markup or formulas if they were not kept as text."""

import numpy as np
import pandas as pd

import cvcore
from cvcore.tables import table_from_frame

TARGET = '<script>document.title="run"</script>'
LABELS = ["=1+1", "<img src=x onerror=alert(1)>![x](y)"]
COLUMNS = ['"""\nraise SystemExit #', "@SUM(A1)", "it's {x} \\", "</script><b>%{y}"]
CELLS = ["-2+3", "'quoted", 'two\r\n"lines"', "", "-5", "NA", "007", "naïve, 名", "\t=1", " +A1"]


def hostile_problem(n_rows=40):
    random = np.random.default_rng(0)
    signal = random.normal(size=n_rows)
    frame = pd.DataFrame(
        {
            COLUMNS[0]: signal + random.normal(size=n_rows),
            COLUMNS[1]: pd.Categorical(np.resize(CELLS, n_rows)),
            COLUMNS[2]: -random.random(n_rows) * 1e-9,
            COLUMNS[3]: random.random(n_rows) < 0.5,
            TARGET: pd.Categorical(np.array(LABELS)[(signal > 0).astype(int)]),
        }
    )
    table = table_from_frame(frame, '../"""\n<i>file</i>.csv')
    return cvcore.define_problem(table, TARGET, features=COLUMNS, groups=False, time=False)
