"""What only a real tab has: reloads, a history, and storage of its own."""

from tests.browser.driving import choose, new_page, settle, upload
from tests.examples import messy_frame


def headline(page):
    return page.locator("[data-testid=stMain] h2").first.inner_text()


def test_a_reload_keeps_the_upload_and_the_link_alone_does_not_reach_it(server, page, browser, tmp_path):
    page.goto(server)
    messy_frame().to_csv(path := tmp_path / "mine.csv", index=False)
    upload(page, path)
    choose(page, "Model", "Decision tree")
    before, link = headline(page), page.url
    for _ in range(2):
        page.reload()
        page.get_by_text(before).wait_for()
        settle(page)
    other = new_page(browser)
    other.goto(link)
    settle(other)
    assert headline(other) == "This link needs its file." and "mine.csv" not in other.content()
    other.close()
    assert page.url == link


def test_back_and_forward_go_one_action_at_a_time(server, page):
    page.goto(server)
    settle(page)
    screens = [(page.url, headline(page))]
    for act in (
        lambda: choose(page, "Model", "Decision tree"),
        lambda: page.get_by_role("link", name="Data", exact=True).click(),
        lambda: choose(page, "Data", "Sample: Wine"),
    ):
        act()
        settle(page)
        screens.append((page.url, headline(page)))
    for go, expected in [*((page.go_back, each) for each in screens[-2::-1]), (page.go_forward, screens[1])]:
        go()
        settle(page)
        assert (page.url, headline(page)) == expected
