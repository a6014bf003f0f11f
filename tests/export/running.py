"""Run exported scripts in one fresh process that has pandas and scikit-learn, and nothing else of ours."""

import json
import subprocess
import sys

import numpy as np

import cvcore

DRIVER = """
import contextlib, io, json, os, runpy, sys, traceback

class Absent:
    def find_spec(name, path, target=None):
        if name in ("cvcore", "streamlit", "plotly", "pyarrow"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent)
outcomes = {}
for name, (folder, arguments) in json.load(sys.stdin).items():
    os.chdir(folder)
    sys.argv = ["reproduce.py", *arguments]
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            made = runpy.run_path("reproduce.py", run_name="__main__")
        final = made["final_model"].predict(made["X"]).tolist()
        outcomes[name] = {"scores": made["scores"], "final": final, "printed": printed.getvalue()}
    except BaseException:
        outcomes[name] = {"error": traceback.format_exc()}
print(json.dumps(outcomes))
"""


def run_scripts(results, root, arguments=None):
    jobs = {}
    for number, (name, result) in enumerate(results.items()):
        folder = root / str(number)
        folder.mkdir()
        for file, content in cvcore.script_files(result).items():
            (folder / file).write_bytes(content)
        jobs[name] = str(folder), [str(each) for each in (arguments or {}).get(name, [])]
    done = subprocess.run(
        [sys.executable, "-I", "-c", DRIVER], input=json.dumps(jobs), capture_output=True, text=True, cwd=root
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_reproduced(result, outcome):
    assert "error" not in outcome, outcome["error"]
    assert list(outcome["scores"]) == result.models
    for model, scores in outcome["scores"].items():
        for metric in result.metrics:
            expected = result.score(model, metric).estimate
            found = scores.get(metric, np.nan)
            np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-9, err_msg=f"{model}, {metric}")
