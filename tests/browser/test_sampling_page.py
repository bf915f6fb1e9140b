from playwright.sync_api import expect

from rocviz.paths import ASSETS
from rocviz.study.jobs.store import Run
from rocviz.study.sampling.advice import advise
from tests.browser.driver import PATIENCE, settle


def test_precomputed_results_then_a_small_study(server, page):
    page.goto(f"{server}/sampling?sampling-data=oil")
    answer = page.locator(".st-key-sampling-advice")
    prior = page.get_by_role("textbox", name="Share of positives that you expect")
    expect(answer).to_contain_text("Where 50%")
    prior.fill("lots")
    prior.press("Enter")
    expect(page.get_by_text("is not a share")).to_be_visible()
    prior.fill("37%")
    prior.press("Enter")
    shipped = Run(ASSETS / "precomputed" / "sampling")
    advice = advise(
        *(shipped.table(name, dataset="oil") for name in ("tallies", "paths")), 0.37, "nce"
    )
    expect(answer).to_contain_text(advice.headline())
    expect(answer).to_contain_text(advice.evidence())
    expect(page.locator(".js-plotly-plot")).to_contain_text("cross-over")

    sidebar = page.get_by_test_id("stSidebar")
    sidebar.get_by_label("Clear all").click()
    expect(sidebar).to_contain_text("Choose at least one data set")
    sidebar.get_by_role("combobox").fill("Haberman")
    page.get_by_role("option", name="Haberman").click()
    page.keyboard.press("Escape")
    sidebar.get_by_role("textbox", name="Repeats").fill("1")
    page.keyboard.press("Enter")
    settle(page)
    sidebar.get_by_role("button", name="Start").click()
    expect(answer).to_contain_text("Of 2 folds", timeout=PATIENCE)
    expect(page.get_by_text("surgery for breast cancer")).to_be_visible()

    for tab, words in (
        ("Ranking", "At your prior"),
        ("Sampling levels", "How it got there"),
        ("Method", "by 1×2 cross-validation"),
        ("The paper's claims", "NCE is linear in P(+)"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel").filter(visible=True)).to_contain_text(words)
        settle(page)
