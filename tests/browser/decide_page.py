"""What the Decide page shows, beside the library."""

from playwright.sync_api import expect

import rocviz
from tests.browser import driver


def agrees_with_library(page, labels, scores, **options):
    decision = rocviz.select(labels, scores, **options)
    expect(page.locator(".st-key-decide-answer h3")).to_have_text(decision.sentence)
    driver.settle(page)
    return decision
