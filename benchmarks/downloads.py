"""Whether the downloaded predict.py gives Foldwise's own predictions, where cvcore cannot be imported.

python benchmarks/downloads.py FILE... [--models ridge,forest | all]

Each file is predicted whole and, if it is text, from its first few rows alone. The answer to match is the fitted
pipeline's on `problem.X`, which no new-file code has touched.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))

import cvcore
from cvcore.models import models_for
from cvcore.studies.subsample import subsample

FEW_ROWS = 3
WITHOUT_CVCORE = """
import sys
sys.modules["cvcore"] = None
import predict
for path in sys.argv[1:]:
    predict.main(path, path + ".out")
"""


def inputs(table: cvcore.Table) -> dict[str, bytes]:
    files = {"whole": table.origin}
    packed = table.origin.startswith((b"PK", b"\x1f\x8b"))
    if table.reading and table.reading.format in ("text", "arff") and not packed:
        files["few"] = b"".join(table.origin.splitlines(keepends=True)[: table.row_numbers.iloc[FEW_ROWS - 1]])
    return files


def check(final: cvcore.FinalModel) -> str:
    """Return what differs, or 'same'."""
    problem, table = final.problem, final.problem.table
    numbers = problem.task == "regression"
    expected = pd.Series(final.pipeline.predict(problem.X), table.row_numbers.loc[problem.X.index])
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), inputs(table)
        for file, content in (final.files() | files).items():
            (folder / file).write_bytes(content)
        done = subprocess.run(
            [sys.executable, "-c", WITHOUT_CVCORE, *files], cwd=folder, capture_output=True, text=True
        )
        if done.returncode:
            return done.stderr.strip().splitlines()[-1]
        for file in files:
            made = pd.read_csv(folder / f"{file}.out", dtype={"predicted": "str"}, keep_default_na=False)
            rows = table.row_numbers if file == "whole" else table.row_numbers.iloc[:FEW_ROWS]
            if made.row.tolist() != rows.tolist():
                return f"other rows from the {file} file"
            own = final.predict(final.read(folder / file)).set_index("row").predicted
            made, wanted = made.set_index("row").predicted, expected[expected.index.isin(rows)]
            for ours in (own, wanted):
                theirs = made[ours.index]
                if numbers:
                    same = np.allclose(theirs.astype(float), ours)
                else:
                    same = theirs.str.removeprefix("'").str.lower().tolist() == ours.astype(str).str.lower().tolist()
                if not same:
                    return f"other predictions from the {file} file"
    return "same"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--models", help="keys with commas between, or all; by default each file's default model")
    arguments = parser.parse_args()
    for path in arguments.files:
        problem = subsample(cvcore.define_problem(cvcore.read_table(path)), 1000)
        chosen = arguments.models.split(",") if arguments.models else [None]
        for model in models_for(problem.task) if chosen == ["all"] else chosen:
            final = cvcore.final_model(cvcore.evaluate(problem, model))
            print(f"{path.name:<40}{final.name:<16}{check(final)}", flush=True)


if __name__ == "__main__":
    main()
