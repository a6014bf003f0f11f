"""The `foldwise` command and its options. It imports nothing slow until they are read, so --help is quick."""

import argparse
import re
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).parents[2]
BAD_INPUT, FAULT, INTERRUPTED = 2, 3, 130
STREAMLIT_OPTION = re.compile(r"--[a-z]+\.\w+(?P<value>=.*)?", re.DOTALL)

OPEN_USAGE = """foldwise [FILE] [options]      open the dashboard
       foldwise check FILE [options]  print the verdict; see foldwise check --help"""
OPEN_ENDING = """Options with a dot go to Streamlit, as in --server.port 8600.
With --server.headless true, no browser opens."""
CHECK_ENDING = """example:
  foldwise check data.csv --target Churn --fail-under roc_auc=0.8 --fail-on flatters

exit status: 0, or 1 if a condition fails, 2 for bad input, 3 for any other error"""


class ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"Foldwise {version('foldwise')}")
        parser.exit()


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **texts: Any) -> None:
        look = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, formatter_class=look, allow_abbrev=False, **texts)
        self.add_argument("--version", action=ShowVersion, nargs=0, default=argparse.SUPPRESS, help="show the version")

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"foldwise: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    checking = arguments[:1] == ["check"]
    own, for_streamlit = (arguments[1:], []) if checking else _without_streamlits(arguments)
    options = vars((_check_parser() if checking else _open_parser()).parse_args(own))
    try:
        if not checking and not own:  # with nothing to check first, the server starts before cvcore is loaded
            return _serve(for_streamlit)
        return _run(checking, options, for_streamlit)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own status would be 1, which a CI job takes for a low score.
        traceback.print_exc()
        return FAULT


def _run(checking: bool, options: dict[str, Any], for_streamlit: list[str]) -> int:
    from cvcore import InputError
    from cvcore.command import CommandOptions, check, printable, spec_to_open

    try:
        if checking:
            return check(**options)
        file = options.pop("file")
        return _serve(for_streamlit, file=file, spec=spec_to_open(file, CommandOptions(**options)))
    except InputError as error:
        print(f"foldwise: {printable(error)}", file=sys.stderr)
        return BAD_INPUT


def _serve(for_streamlit: list[str], **opened: Any) -> int:
    sys.path.insert(0, str(ROOT))  # where the app's own imports look
    from pages.shared import server

    if fault := server.serve(ROOT / "app.py", for_streamlit, **opened):
        print(f"foldwise: {fault}", file=sys.stderr)
        return BAD_INPUT
    return 0


def _without_streamlits(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return our arguments, and Streamlit's. Each of its options has a dot in its name, and takes one value."""
    own: list[str] = []
    theirs: list[str] = []
    left = list(arguments)
    while left:
        if option := STREAMLIT_OPTION.fullmatch(left[0]):
            count = 1 if option["value"] else 2
            theirs, left = theirs + left[:count], left[count:]
        else:
            own.append(left.pop(0))
    return own, theirs


def _open_parser() -> Parser:
    about = "Foldwise: how well will a model do on data that it has not seen?"
    parser = Parser("foldwise", usage=OPEN_USAGE, description=about, epilog=OPEN_ENDING)
    parser.add_argument("file", nargs="?", metavar="FILE", help="a table to open; without one, a sample")
    _add_choices(parser)
    return parser


def _check_parser() -> Parser:
    about = "Cross-validate a table, and print the score and what could make it misleading."
    parser = Parser("foldwise check", usage="foldwise check FILE [options]", description=about, epilog=CHECK_ENDING)
    parser.add_argument("file", metavar="FILE", help="a table: CSV, Excel, Parquet, JSON, SPSS, Stata, SAS or ARFF")
    _add_choices(parser)

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", dest="as_json", help="print JSON in place of sentences")
    add("--report", metavar="HTML", help="write the report to this file")
    add("--save-spec", metavar="JSON", help="write the choices to this file, for --spec")

    add = parser.add_argument_group("conditions (each can be repeated)").add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--fail-under", metavar="METRIC=SCORE", help="fail if the score is worse, as in roc_auc=0.8 or mae=5", **many)
    add("--fail-over", metavar="METRIC=ERROR", help="the same, in plainer words for an error", **many)
    add("--fail-on", metavar="FINDING", help="fail on findings: flatters, distorts, caution, or a code", **many)
    return parser


def _add_choices(parser: Parser) -> None:
    """Add an option for each field of `cvcore.command.CommandOptions`."""
    add = parser.add_argument_group("choices (what is left out is guessed; + can be repeated)").add_argument
    add("--spec", metavar="JSON", help="start from saved choices; other options change them")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the file in a zip")
    add("--read", metavar="NAME=VALUE", action="append", help="+ how to read the file, as in date_order=day")
    add("--target", metavar="COLUMN", help="what to predict")
    add("--task", choices=("classification", "regression"), metavar="TASK", help="classification or regression")
    add("--positive", metavar="LABEL", help="the class of interest")
    add("--exclude", metavar="COLUMN", action="append", help="+ leave this column out")
    add("--include", metavar="COLUMN", action="append", help="+ use this column, though it would be left out")
    add("--groups", metavar="COLUMN", action="append", help="+ keep rows that share its value in one fold")
    add("--no-groups", action="store_true", help="take every row as a separate case")
    add("--time", metavar="COLUMN", help="test only on later rows")
    add("--no-time", action="store_true", help="mix the times")
    add("--location", metavar=("LAT", "LON"), nargs=2, help="test only on other areas")
    add("--model", metavar="MODEL", action="append", help="+ such as lightgbm, or tree:max_depth=3")
    add("--technique", metavar="NAME", help="such as k_fold, or time_ordered:horizon=14")
    add("--folds", metavar="K|COLUMN", help="how many folds, or the column that holds your own split")
    add("--seed", metavar="N", type=int, help="for the folds and the models (default 0)")
    add("--metric", metavar="METRIC", help="the one to report, such as roc_auc or mae")
    about = "whether the file holds another tool's predictions"
    add("--predictions", action=argparse.BooleanOptionalAction, help=about)
