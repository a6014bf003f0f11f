from cvcore.lessons import LESSONS
from tests.browser.driving import settle

OVERFLOW = "main => main.scrollHeight - main.clientHeight"
CUT_OFF = """chart => {
  const frame = chart.getBoundingClientRect(), inside = box => box.left > frame.left - 1 && box.right < frame.right + 1;
  return [...chart.querySelectorAll(".main-svg text")].filter(text => text.textContent)
    .filter(text => !inside(text.getBoundingClientRect())).map(text => text.textContent);
}"""


def test_a_teacher_goes_through_every_lesson_without_scrolling(server, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    # The sidebar's sample suits some lessons and not others, so both forms of the page are seen.
    page.goto(f"{server}/learn?lesson.own=true")
    for number, lesson in enumerate(LESSONS.values(), 1):
        page.get_by_text(f"{number} {lesson.title}").click()
        page.get_by_role("heading", name=lesson.question).wait_for()
        settle(page)
        assert page.locator(".st-key-takeaway").is_visible()
        assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0, lesson.title
        assert page.locator(".js-plotly-plot").evaluate(CUT_OFF) == [], lesson.title


def test_play_runs_to_the_average_and_stops(server, page):
    page.goto(f"{server}/learn?lesson=fold_by_fold&lesson.fold_by_fold.k=3")
    page.get_by_role("button", name="Play").click()
    page.get_by_text("Their average").wait_for()
    page.get_by_role("button", name="Play").wait_for()
    page.wait_for_url("**lesson.step=3*")
