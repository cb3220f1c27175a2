"""Walking the Cohort page as a user would."""

from playwright.sync_api import expect

from tests.browser.driving import settle


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def upload(page, url, paths):
    page.goto(f"{url}/cohort")
    page.locator("input[type=file]").first.set_input_files(paths)
    expect(page.get_by_role("button", name="Open these files")).to_be_enabled()
    settle(page)
    press(page, "Open these files")


def open_clinic(page, url, folder):
    """Upload what `write_clinic` wrote, and answer the page's three questions."""
    upload(page, url, sorted(folder.iterdir()))
    page.get_by_label("Width (pixels)").fill("1280")
    page.get_by_label("Height (pixels)").fill("1024")
    press(page, "Use this screen")
    page.get_by_role("radiogroup", name="Essential tremor").get_by_text("Leave out").click()
    settle(page)
    press(page, "Use these labels")
    press(page, "Confirm the ticked matches")
