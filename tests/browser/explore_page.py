"""Reading and working the Explore page."""

from playwright.sync_api import expect


def ready(page):
    """Wait until the plot is drawn and Python has answered the last change."""
    expect(page.locator('.live[data-settled="true"] .live-tag').first).to_be_attached()


def sentence(page):
    return page.locator(".live-sentence").inner_text()


def table(page):
    """Each selector's cells, by its name."""
    return page.eval_on_selector_all(
        ".live-table tbody tr",
        "rows => Object.fromEntries(rows.map(row => [row.dataset.selector, "
        "[...row.querySelectorAll('td')].map(cell => cell.textContent)]))",
    )


def type_value(page, name, text):
    page.fill(f'input[name="{name}-exact"]', text)
    page.keyboard.press("Enter")


def point_on(page, name, share):
    box = page.locator(f'input[name="{name}"]').bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2
