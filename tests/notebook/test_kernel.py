from pathlib import Path

import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")

CELLS = [
    "import cvcore\nfrom tests.examples import customers\ncvcore.runtime.progress.QUIET_SECONDS = 600",
    "problem = cvcore.define_problem(customers(200), 'churn')\ncvcore.evaluate(problem)",
    """import time
from sklearn.dummy import DummyClassifier

class Slow(DummyClassifier):
    def fit(self, X, y):
        time.sleep(0.7)
        return super().fit(X, y)

cvcore.runtime.progress.QUIET_SECONDS = 0.1
result = cvcore.evaluate(problem, Slow(), cvcore.techniques.KFold(2))""",
]


def test_two_lines_give_the_board_in_a_real_kernel_and_only_long_work_has_a_bar():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    nbclient.execute(notebook, cwd=str(Path(__file__).parents[2]), timeout=120)
    _, (shown,), slow = (cell.outputs for cell in notebook.cells)
    assert "new rows right" in shown.data["text/html"] and "<svg" in shown.data["text/html"]
    assert "Validating" in "".join(output.text for output in slow if output.name == "stdout")
