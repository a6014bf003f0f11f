"""A script that reproduces a result with pandas and scikit-learn alone, and the files that go with it."""

import io
import re
import textwrap
import zipfile

import pandas as pd
import sklearn

from cvcore.export.script import data, folds, models, scores
from cvcore.export.script.source import WIDTH, Source, literal
from cvcore.export.sheets import as_csv
from cvcore.scoring import Result
from cvcore.words import listed, shortened

SCRIPT_NAME = "reproduce.py"


def to_script(result: Result, model: str | None = None) -> str:
    """Python that prints every model's estimates, then fits `model` (by default the first) on all rows.

    Where pandas alone cannot read the file as it was read here, the script needs the cleaned table: see
    `script_files`.
    """
    return _write(Source(), result, model)


def script_files(result: Result, model: str | None = None) -> dict[str, bytes]:
    """The script and all that it reads besides the user's own file, by name. They go in one folder."""
    source = Source()
    script = _write(source, result, model)
    return {SCRIPT_NAME: script.encode()} | {name: as_csv(frame()) for name, frame in source.files.items()}


def script_zip(result: Result, model: str | None = None) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in script_files(result, model).items():
            archive.writestr(name, content)
    return file.getvalue()


def _write(source: Source, result: Result, model: str | None) -> str:
    problem, final = result.problem, literal(result.name(model))
    source.imported(sklearn.clone)
    loading = [*data.reading(source, problem.table), "", *data.defining(source, problem)]
    loading += scores.naming_classes(source, problem)
    splitting = folds.splitting(result.technique, result.splits, folds.Job(source, problem, result.seed))
    pipelines, splitters = models.pipelines_of(source, result)
    if _uses("groups", splitting + splitters):
        loading.append(data.grouping(source, problem))
    if _uses(r"factorize\(times", splitting + splitters):
        loading.append(data.timing(problem))
    setup = _paragraphs(loading, [f"# Folds: {shortened(result.splits.name, WIDTH)}.", *splitting])
    work = _paragraphs(
        list(models.building(source, result, pipelines)),
        list(scores.predicting(result)),
        list(scores.scoring(source, result)),
        [
            "# The model to keep learns from every row. Its scores above say what to expect of it.",
            f"final_model = clone(models[{final}]).fit(X, y)",
        ],
    )
    definitions = splitters + scores.helpers(result)
    body = ("\n\n\n" if definitions else "\n\n").join([setup, *definitions, work])
    libraries = ["import numpy as np"] * _uses("np", [body]) + ["import pandas as pd", *source.import_lines()]
    return _paragraphs([_docstring(source)], ["import sys"], libraries, [body]) + "\n"


def _uses(name: str, lines: list[str]) -> bool:
    return any(re.search(rf"\b{name}\b", line) for line in lines)


def _paragraphs(*paragraphs: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _docstring(source: Source) -> str:
    where = "Run it in the folder that holds the data, or give the data's path as its argument."
    if source.files:
        where += f" It comes with {listed(source.files)} (from the Report page, or cvcore.script_files)."
    versions = f"Written for pandas {pd.__version__} and scikit-learn {sklearn.__version__}."
    how = textwrap.fill(f"{where} {versions}", WIDTH, break_on_hyphens=False)
    return f'"""Reproduce the cross-validated scores from Foldwise, then fit the final model.\n\n{how}\n"""'
