import os
import shutil
import sys
import sysconfig

import pytest
from playwright.sync_api import expect

from tests.browser.driving import serving, settle, upload
from tests.examples import messy_frame

COMMAND = shutil.which("foldwise", path=sysconfig.get_path("scripts"))


@pytest.mark.skipif(COMMAND is None, reason="the package is not installed in this environment")
def test_the_command_opens_the_browser_and_runs_the_main_job_from_any_folder(page, tmp_path):
    messy_frame(n_rows=120).to_csv(tmp_path / "mine.csv", index=False)
    (tmp_path / "browser.py").write_text("import sys; open('opened', 'w').write(sys.argv[1])")
    environment = os.environ | {"BROWSER": f'"{sys.executable}" browser.py %s', "PYTHONPATH": ""}
    with serving([COMMAND], cwd=tmp_path, env=environment) as url:
        page.goto(url)
        settle(page)
        upload(page, tmp_path / "mine.csv")
        expect(page.get_by_text("Predicting “y”")).to_be_visible(timeout=60_000)
        assert (tmp_path / "opened").read_text() == url.replace("127.0.0.1", "localhost")
        assert page.get_by_role("button", name="Deploy").count() == 0  # so our config is in force
