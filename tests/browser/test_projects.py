import sys

from tests.browser.driving import APP, serving, settle

WITH_A_LOW_LIMIT = (
    "from cvcore.project import archive; archive.MOST_VALUES = 10; from streamlit.web import cli; cli.main()"
)


def test_a_project_that_is_too_large_to_save_says_so(page):
    with serving((sys.executable, "-c", WITH_A_LOW_LIMIT, "run", str(APP)), cwd=APP.parent) as url:
        page.goto(f"{url}/compare?data=iris&compare.view=runs")
        settle(page)
        page.get_by_role("button", name="Save project").click()
        notice = page.get_by_text("The project was not saved.")
        assert "Save it with fewer results, or without its data." in notice.inner_text()
