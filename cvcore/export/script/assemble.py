"""A script that reproduces a result with pandas and scikit-learn alone, and the files that go with it."""

import re
import textwrap
from collections.abc import Iterator

import pandas as pd
import sklearn

from cvcore.errors import public
from cvcore.export.safe_csv import as_csv
from cvcore.export.script import data, folds, models, scores
from cvcore.export.script.reading import reading
from cvcore.export.script.source import INDENT, WIDTH, ScriptWriter, literal
from cvcore.final.download import zipped
from cvcore.scoring import Result
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.result import check_can_refit
from cvcore.words import listed, shortened

SCRIPT_NAME = "reproduce.py"
_QUIET = [
    "# scikit-learn would say in every fold that a class is rare, or that a column is constant.",
    r'warnings.filterwarnings("ignore", module=r"sklearn\.(feature_selection|metrics|model_selection)")',
]


@public
def to_script(result: Result, model: str | None = None, metric: MetricChoice = None) -> str:
    """Write Python that prints every model's estimates without Foldwise, then fits one model on all rows.

    Where pandas alone cannot read the file as it was read here, the script needs the cleaned table: see `script_files`.

    Parameters
    ----------
    result : Result
    model : str, optional
        The one to fit on all rows; by default the first.
    metric : function, optional
        A metric of your own, to print after the named ones. Its source is copied into the script.

    Returns
    -------
    str
    """
    return _write(ScriptWriter(), result, model, metric)


@public
def script_files(result: Result, model: str | None = None, metric: MetricChoice = None) -> dict[str, bytes]:
    """Write the script of `to_script`, and all that it reads besides your own file.

    Parameters
    ----------
    result : Result
    model : str, optional
        The one to fit on all rows; by default the first.
    metric : function, optional
        A metric of your own, to print after the named ones. Its source is copied into the script.

    Returns
    -------
    dict
        Each file's bytes, by name. They go in one folder.
    """
    source = ScriptWriter()
    script = _write(source, result, model, metric)
    return {SCRIPT_NAME: script.encode()} | {name: as_csv(frame()) for name, frame in source.files.items()}


def script_zip(result: Result) -> bytes:
    """Return `script_files` as one zip file."""
    return zipped(script_files(result))


def _write(source: ScriptWriter, result: Result, model: str | None, metric: MetricChoice) -> str:
    check_can_refit(result)
    problem, model = result.problem, result.name(model)
    source.imported(sklearn.clone)
    path, *loading = reading(source, problem.table)
    cleaned = list(source.files)
    loading += ["", *data.defining(source, problem)]
    loading += scores.naming_classes(source, problem)
    splitting = folds.splitting(result.technique, result.splits, folds.FoldsRequest(source, problem, result.seed))
    pipelines, splitters = models.pipelines_of(source, result)
    if _uses("groups", splitting + splitters):
        loading.append(data.grouping(source, problem))
    if _uses(r"factorize\(times", splitting + splitters):
        loading.append(data.timing(source, problem))
    finding = [path, *_checking_files([name for name in source.files if name not in cleaned])]
    setup = _paragraphs(finding, loading, [f"# Folds: {shortened(result.splits.name, WIDTH)}.", *splitting])
    work = _paragraphs(
        list(models.building(source, result, pipelines)),
        list(scores.predicting(result)),
        list(scores.scoring(source, result, metric)),
        list(_final_fit(result, model)),
    )
    definitions = [text for _, text in source.functions.values()] + splitters + scores.helpers(result)
    body = ("\n\n\n" if definitions else "\n\n").join([setup, *definitions, work])
    libraries = ["import numpy as np"] if _uses("np", [body]) else []
    libraries += ["import pandas as pd", *source.import_lines()]
    rare = problem.task == "classification" and problem.y.value_counts().min() < 2 * len(result.splits)
    quiet = _QUIET if rare or _uses("SelectKBest", [body]) else []
    standard = ["import os", "import sys", "import warnings"] if quiet else ["import os", "import sys"]
    return _paragraphs([_docstring(source, bool(cleaned))], standard, libraries, quiet, [body]) + "\n"


def _final_fit(result: Result, model: str) -> Iterator[str]:
    yield "# The model to keep learns from every row. Its scores above say what to expect of it."
    yield f"final_model = clone(models[{literal(model)}]).fit(X, y)"
    if result.run(model).predictions.search:
        yield 'print("Its settings:", final_model.best_params_, file=sys.stderr)'


def _checking_files(companions: list[str]) -> Iterator[str]:
    yield f"for file in [{', '.join(['path', *map(literal, companions)])}]:"
    yield "    if not os.path.exists(file):"
    yield '        sys.exit(f"{file} was not found.\\n\\n{__doc__}")'


def _uses(name: str, lines: list[str]) -> bool:
    return any(re.search(rf"\b{name}\b", line) for line in lines)


def _paragraphs(*paragraphs: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _docstring(source: ScriptWriter, cleaned: bool) -> str:
    """Return the script's docstring. It holds the remedy for a missing or wrong file, and is printed then."""
    paragraphs = ["Reproduce the cross-validated scores from Foldwise, then fit the final model."]
    if source.files:
        paragraphs += [
            _wrapped(
                f"Run it beside {listed(source.files)}, from the Report page's zip file. "
                "Or write its files from Python:"
            ),
            f"{INDENT}for name, content in cvcore.script_files(result).items():\n"
            f'{INDENT * 2}open(name, "wb").write(content)',
        ]
    if cleaned:
        argument = (
            "Its argument can be the path of another CSV of the cleaned table: your DataFrame's to_csv if it needed no "
            "cleaning, else result.problem.table.frame.to_csv."
        )
    else:
        argument = "Run it in the folder that holds the data, or give the data's path as its argument."
    paragraphs.append(
        _wrapped(f"{argument} Written for pandas {pd.__version__} and scikit-learn {sklearn.__version__}.")
    )
    return '"""' + "\n\n".join(paragraphs) + '\n"""'


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)
