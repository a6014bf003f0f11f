import json

from cvcore.evaluation.evaluate import evaluate
from cvcore.problem import define_problem
from cvcore.tables import read_table


def test_every_real_file_is_guessed_and_evaluates(real_files, subtests):
    for name, expected in json.loads((real_files / "expected.json").read_text()).items():
        with subtests.test(name):
            table = read_table(real_files / name)
            problem = define_problem(table, expected["target"])
            if not name.startswith("AirQuality"):  # Any of its sensors could be the target.
                assert define_problem(table).target == problem.target
            assert problem.task == expected["task"]
            for column in expected.get("ids", []):
                column = table.frame.columns[0 if column in (0, "Unnamed: 0") else table.frame.columns.get_loc(column)]
                assert column not in problem.X
            assert not set(expected.get("leaks", [])) & set(problem.X)
            if "n_groups" in expected:
                assert problem.groups.nunique() == expected["n_groups"]
            if "time" in expected:
                assert (problem.structure, problem.time.name) == ("time", expected["time"])
            assert -1 < (result := evaluate(problem)).score(metric=result.metrics[0]).estimate <= 1
