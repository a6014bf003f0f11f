"""The dashboard without a mouse."""

from playwright.sync_api import expect

from tests.browser.driving import settle

NAME_IN_FOCUS = """() => {
    const { ariaLabel, labels, innerText } = document.activeElement;
    return ariaLabel || labels?.[0]?.innerText || innerText;
}"""


def tab_to(page, name):
    """Every stop on the way must have a name."""
    for _ in range(80):
        page.keyboard.press("Tab")
        found = page.evaluate(NAME_IN_FOCUS)
        assert found, page.evaluate("document.activeElement.outerHTML")
        if found.strip() == name:
            return
    raise AssertionError(f"{name} is out of reach")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(200)


def test_a_fold_can_be_chosen(server, page):
    page.goto(f"{server}/?data=iris")
    settle(page)
    tab_to(page, "Look into a fold")
    page.keyboard.type("Fold 3")
    press(page, "ArrowDown", "Enter")
    expect(page.get_by_role("heading", name="Fold 3")).to_be_visible(timeout=60_000)
    expect(page.get_by_role("combobox", name="Look into a fold")).to_be_focused()


def test_a_role_can_be_changed_without_passing_through_the_others(server, page):
    page.goto(f"{server}/data?data=iris")
    settle(page)
    tab_to(page, "The role of sepal width (cm)")
    press(page, *["ArrowDown"] * 5, "Enter")
    expect(page.locator("h2")).to_contain_text("of which 3 are used to predict “species”", timeout=60_000)
    expect(page.get_by_label("The role of sepal width (cm)")).to_be_focused()

    page.get_by_label("The role of species").select_option("feature")
    expect(page.get_by_text("Make another column the target first")).to_be_visible(timeout=60_000)
    expect(page.get_by_label("The role of species")).to_have_value("target", timeout=60_000)
