"""Cross-validation for tables: how well will a model do on data that it has not seen?"""

from cvcore import charts, steps, techniques
from cvcore import notebook as notebook  # registers the displays
from cvcore.analysis.comparison import compare_models
from cvcore.analysis.deciding import decide
from cvcore.analysis.decision import Decision
from cvcore.analysis.runs import compare_runs
from cvcore.analysis.subgroups import subgroups
from cvcore.checks import Finding, audit
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import evaluate, with_models
from cvcore.export import script_files, to_csv, to_html, to_script
from cvcore.final import FinalModel, final_model
from cvcore.imported import from_predictions
from cvcore.models import Model
from cvcore.problem import Problem, define_problem, guess_targets
from cvcore.project import load_project, open_project, save_project
from cvcore.scoring import Result, compare, lead_metric
from cvcore.spec import Spec
from cvcore.studies.curve import learning_curve
from cvcore.studies.importance import importance
from cvcore.studies.permutation import permutation_test
from cvcore.studies.replay import run
from cvcore.studies.sweep import sweep_k
from cvcore.studies.technique_comparison import compare_techniques
from cvcore.tables import Table, read_table
from cvcore.tuning.holdout import set_aside
from cvcore.tuning.nested import nested
from cvcore.tuning.tune import tune
from cvcore.tuning.tuned import Tuned

__all__ = [
    "Decision",
    "FinalModel",
    "Finding",
    "InputError",
    "Model",
    "Problem",
    "Result",
    "Spec",
    "Table",
    "Tuned",
    "audit",
    "charts",
    "compare",
    "compare_models",
    "compare_runs",
    "compare_techniques",
    "decide",
    "define_problem",
    "evaluate",
    "final_model",
    "from_predictions",
    "guess_targets",
    "importance",
    "lead_metric",
    "learning_curve",
    "load_project",
    "nested",
    "open_project",
    "permutation_test",
    "read_table",
    "run",
    "save_project",
    "script_files",
    "set_aside",
    "steps",
    "subgroups",
    "sweep_k",
    "techniques",
    "to_csv",
    "to_html",
    "to_script",
    "tune",
    "with_models",
]
