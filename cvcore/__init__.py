"""Cross-validation for tables: how well will a model do on data that it has not seen?"""

from cvcore import techniques
from cvcore.checks import Finding, audit
from cvcore.errors import InputError
from cvcore.evaluation import evaluate, with_models
from cvcore.export import script_files, to_csv, to_script
from cvcore.models import Model
from cvcore.problem import Problem, define_problem
from cvcore.scoring import Result, compare
from cvcore.studies.tuned import Tuned
from cvcore.tables import Table, read_table

__all__ = [
    "Finding",
    "InputError",
    "Model",
    "Problem",
    "Result",
    "Table",
    "Tuned",
    "audit",
    "compare",
    "define_problem",
    "evaluate",
    "read_table",
    "script_files",
    "techniques",
    "to_csv",
    "to_script",
    "with_models",
]
