import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pandas as pd
import pytest
from playwright.sync_api import expect

import cvcore
from tests.browser.driving import serving, settle
from tests.examples import messy_frame

COMMAND = shutil.which("foldwise", path=sysconfig.get_path("scripts"))
pytestmark = pytest.mark.skipif(COMMAND is None, reason="the package is not installed in this environment")


def test_check_gives_the_numbers_of_evaluate_from_any_folder(tmp_path):
    def printed(*arguments):
        return subprocess.check_output([COMMAND, *arguments], cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""})

    messy_frame(n_rows=120).to_csv(tmp_path / "mine.csv", index=False)
    summary = json.loads(printed("check", "mine.csv", "--target", "y", "--json", "--report", "report.html"))["summary"]
    result = cvcore.evaluate(cvcore.define_problem(cvcore.read_table(tmp_path / "mine.csv"), "y"))
    pd.testing.assert_frame_equal(pd.DataFrame(summary), result.summary, rtol=1e-12)
    assert printed("--version").startswith(b"Foldwise 0.")


def test_the_command_opens_the_browser_and_runs_the_main_job_from_any_folder(page, tmp_path):
    messy_frame(n_rows=120).to_csv(tmp_path / "mine.csv", index=False)
    (tmp_path / "browser.py").write_text("import sys; open('opened', 'w').write(sys.argv[1])")
    environment = os.environ | {"BROWSER": f'"{sys.executable}" browser.py %s', "PYTHONPATH": ""}
    with serving([COMMAND, "mine.csv"], cwd=tmp_path, env=environment) as url:
        page.goto(url)
        settle(page)
        expect(page.get_by_text("Predicting “y”")).to_be_visible(timeout=60_000)
        assert (tmp_path / "opened").read_text() == url.replace("127.0.0.1", "localhost")
        assert page.get_by_role("button", name="Deploy").count() == 0  # so our config is in force
