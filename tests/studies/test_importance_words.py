import pandas as pd

from cvcore.scoring import METRICS
from cvcore.studies.importance.study import _conclusion


def test_the_sentence_names_the_longest_bar_even_if_the_folds_disagree_on_it():
    table = pd.DataFrame({"column": ["erratic", "steady"], "loss": [0.17, 0.08], "clear": [False, True]})
    said = _conclusion(table, METRICS["r2"])
    assert said.startswith("It leans most on “erratic”") and "folds disagree" in said and said.endswith("“steady”.")
