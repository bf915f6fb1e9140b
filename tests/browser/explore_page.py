"""Reading and working the Explore page."""

from playwright.sync_api import expect

TABLE = """() => Object.fromEntries(
  [...document.querySelectorAll(".live-table tbody tr")].flatMap((row) => {
    const cells = [...row.querySelectorAll("td")].map((cell) => cell.textContent);
    return row.dataset.selectors.split(" ").map((name) => [name, cells]);
  }),
)"""


def ready(page):
    """Wait until the plot is drawn and Python has answered the last change."""
    expect(page.locator('.live[data-settled="true"] .live-tag').first).to_be_attached()


def sentence(page):
    return page.locator(".live-sentence").inner_text()


def table(page):
    """Each selector's cells, by its name. Those that share a row have the same."""
    return page.evaluate(TABLE)


def type_value(page, name, text):
    page.fill(f'input[name="{name}-exact"]', text)
    page.keyboard.press("Enter")


def point_on(page, name, share):
    return point_in(page, f'input[name="{name}"]', share)


def point_in(page, selector, across, down=0.5):
    box = page.locator(f"{selector}:visible").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]
