"""The explorer, in a real Chromium."""

import csv
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import serving

import mmmonkey

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [
    pytest.mark.xdist_group("explorer"),
    pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed"),
]

HOSTILE = '=1+1 whale <img src=x onerror="document.title=1"><script>alert(1)</script>'
RECORDS = [
    {"text": f"Number {n}: the Grey whale dives in the {sea} sea at dawn.", "sea": sea}
    for n, sea in enumerate(["north", "south", "north"] * 10)
]
RECORDS.append({"text": HOSTILE, "sea": "<b>@dead</b>"})
OTHERS = [
    "ذهب الولد إلى المدرسة في الصباح",
    "ثم عاد من المدرسة مساء",
    "天下大勢，分久必合，合久必分。",
]
VIEWS = ["", "q=whale&by=sea", "view=next&q=the", "view=monkey", "view=corpus", "view=check"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    mmmonkey.build_from(RECORDS, folder / "seas.mmk", unit="word", lowercase=True)
    mmmonkey.build_from(OTHERS, folder / "others.mmk", unit="word")
    with (
        serving(folder / "seas.mmk", folder / "others.mmk", "--token", "open-sesame") as server,
        sync_playwright() as playwright,
    ):
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=CHROMIUM), server.url


@pytest.fixture
def page(site):
    """It must break no rule of its policy, and ask nothing of any other server."""
    browser, url = site
    page, faults = browser.new_page(), []
    page.home = url.partition("#")[0]
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: page.home[:-1] in sent.url or faults.append(sent.url))
    page.goto(url)
    yield page
    page.close()
    assert faults == []


def heading(page, text):
    expect(page.locator("#answer h2").first).to_have_text(text)


def test_a_search_by_keyboard_survives_a_reload_and_the_back_button(page):
    example = page.locator(".chip").first.inner_text()
    assert example in " ".join(record["text"] for record in RECORDS).lower()
    assert "token" not in page.url
    page.keyboard.type("grey * dives")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="as a pattern").press("Enter")
    heading(page, "30 hits")
    page.get_by_role("link", name="Next →").press("Enter")
    expect(page.locator(".concordance li")).to_have_count(5)
    page.keyboard.press("Enter")  # the focus has moved to the first line
    expect(page.locator("dialog .passage")).to_have_text(RECORDS[25]["text"])
    page.reload()
    expect(page.locator("dialog mark")).to_have_text("Grey whale dives")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="sea", exact=True).click()
    page.locator(".bars").get_by_role("link", name="south").click()
    heading(page, "10 hits")
    page.go_back()
    heading(page, "30 hits")
    expect(page.get_by_label("Query")).to_have_value("grey * dives")


def test_a_corpus_cannot_write_markup_or_formulas(page):
    page.goto(page.home + "#q=whale&where=document%3D30&by=sea&hit=1")
    expect(page.locator("dialog .passage")).to_have_text(HOSTILE)
    page.keyboard.press("Escape")
    expect(page.locator(".bar")).to_have_text("<b>@dead</b>")
    assert page.locator("main img, main script, main b, dialog img").count() == 0
    with page.expect_download() as download:
        page.get_by_label("Download hits as CSV").click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["left"], row["match"], row["sea"]) == ("'=1+1 ", "whale", "<b>@dead</b>")


def test_a_late_answer_never_replaces_a_newer_one(page):
    held = []
    page.route("**/api/find", lambda route: route.continue_() if held else held.append(route))
    page.goto(page.home + "#q=whale")
    expect(page.get_by_text("Working…")).to_be_visible()
    page.goto(page.home + "#q=south")
    heading(page, "10 hits")
    held[0].continue_()
    page.wait_for_timeout(300)
    heading(page, "10 hits")


def test_the_other_views(page):
    page.goto(page.home + "#view=next&q=in+the")
    page.locator(".bars").first.get_by_role("link", name="north").click()
    expect(page.get_by_label("Phrase")).to_have_value("in the north")
    expect(page.locator(".bars tbody").first).to_have_text("sea20100.0%")

    page.get_by_role("link", name="Check a text").click()
    page.get_by_label("Text", exact=True).fill("🙂 I saw THE grey whale dives in a bath.")
    page.get_by_label("Shortest match").fill("4")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".passage mark")).to_have_text("THE grey whale dives in")
    page.locator(".spans a").first.click()
    expect(page.locator("dialog mark")).to_have_text("the Grey whale dives in")

    page.goto(page.home + "#view=monkey&q=sea+at&length=2")
    expect(page.locator(".sample")).to_have_text(["sea at dawn."] * 3)
    page.goto(page.home + "#view=corpus&order=1")
    expect(page.locator(".bars tbody tr").first).to_have_text("the60")
    expect(page.locator(".curve circle")).to_have_count(8)


def test_errors_are_shown_and_a_token_is_asked_for(page):
    page.goto(page.home + "#q=a|&pattern=1")
    expect(page.get_by_role("alert")).to_contain_text("character 2")
    page.route("**/api/find", lambda route: route.abort(), times=1)
    page.goto(page.home + "#q=south")
    page.get_by_role("button", name="Try again").click()
    heading(page, "10 hits")
    page.evaluate("localStorage.clear()")
    page.reload()
    page.get_by_label("Token").fill("open-sesame")
    page.keyboard.press("Enter")
    heading(page, "10 hits")


def test_hits_line_up_and_arabic_runs_from_the_right(page):
    for query, count, onward in ("المدرسة", 2, -1), ("必", 2, 1):
        page.goto(f"{page.home}#index=others&q={query}")
        expect(page.locator(".match")).to_have_text([query] * count)
        left, one, other = (
            each.bounding_box()["x"]
            for each in [page.locator(".left").first, *page.locator(".match").all()]
        )
        assert one == other and onward * (one - left) > 0


def test_every_view_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size({"width": 340, "height": 640})
    for view in VIEWS:
        page.goto(f"{page.home}#{view}")
        page.reload()
        page.locator(".panel").first.wait_for()
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.get_by_role("alert").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 340, view
    colours = set()
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2
