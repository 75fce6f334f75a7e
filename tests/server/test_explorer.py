"""The explorer, in a real Chromium and a real Firefox."""

import csv
import io
import shutil

import pytest
from hub import GPT2
from playwright.sync_api import expect, sync_playwright
from serving import serving

import mmmonkey

BROWSERS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
pytestmark = [pytest.mark.xdist_group("explorer"), pytest.mark.one_in(2, in_turn=True)]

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
LONG_ID, PASSAGE = 2**60 + 1, " ".join(f"w{number}" for number in range(150))
INDEXES = {
    "seas": (RECORDS, {"unit": "word", "lowercase": True}),
    "others": (OTHERS, {"unit": "word"}),
    "odd": (
        [
            {"text": f"First {PASSAGE} second {PASSAGE} end", "id": LONG_ID},
            {"text": "The word كتاب is a book", **{f"k{number}": 1 for number in range(20)}},
            {"text": "هذه كلمة book في جملة", "last": 1},
            {"text": " ".join(f"n{number}" for number in range(100_100))},
        ],
        {"unit": "word"},
    ),
    "letters": (
        ["one\ntwo one two", "المكتبة", "x" * 9 + "pneumonoultramicroscopicsilicovolcano"],
        {},
    ),
    "bytes": (["山" * 2000 + "川" + "水" * 2000], {"unit": "byte"}),
    "subwords": (["tide\r\nturns\r\n" * 9, "say龘 now", "tides tide, tide"], {"tokenizer": GPT2}),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for name, (records, options) in INDEXES.items():
        mmmonkey.build_from(records, folder / f"{name}.mmk", **options)
    with serving(*(folder / f"{name}.mmk" for name in INDEXES), "--token", "open-sesame") as server:
        yield server


@pytest.fixture(scope="module", params=BROWSERS)
def context(request):
    path = next(filter(None, map(shutil.which, BROWSERS[request.param])), None)
    if not path:
        pytest.skip(f"{request.param} is not installed")
    channel = "moz-firefox" if request.param == "firefox" else None  # as it is, with no patches
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        browser = playwright[request.param].launch(executable_path=path, channel=channel)
        yield browser.new_context()  # one for all the tests, since a new one is slow to start


@pytest.fixture
def page(context, server):
    """It must break no rule of its policy, and ask nothing of any other server."""
    page, faults = context.new_page(), []
    page.home = server.url.partition("#")[0]
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: page.home[:-1] in sent.url or faults.append(sent.url))
    page.goto(server.url)
    page.locator(".chip").first.wait_for()
    yield page
    page.close()
    assert faults == []


def visit(page, state):
    page.evaluate("hash => { location.hash = hash; }", state)


def downloaded(page, name):
    """Firefox tells its driver of no download, so the file is taken from the link that saves it."""
    page.evaluate("""() => {
        URL.createObjectURL = (blob) => { window.blob = blob; return ""; };
        window.saved = new Promise((done) => {
            HTMLAnchorElement.prototype.click = function () { done(this.download && blob.text()); };
        });
    }""")
    page.get_by_label(f"Download {name} as CSV").click()
    return list(csv.DictReader(io.StringIO(page.evaluate("saved"), newline="")))


def retype(field, text):
    field.press("ControlOrMeta+a")
    field.press_sequentially(text)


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
    visit(page, "q=whale&where=document%3D30&by=sea&open=30.4.5")
    expect(page.locator("dialog .passage")).to_have_text(HOSTILE)
    page.keyboard.press("Escape")
    expect(page.locator(".bar")).to_have_text("<b>@dead</b>")
    assert page.locator("main img, main script, main b, dialog img").count() == 0
    [row] = downloaded(page, "hits")
    assert (row["left"], row["match"], row["sea"]) == ("'=1+1 ", "whale", "<b>@dead</b>")


def test_a_late_answer_never_replaces_a_newer_one(page):
    held = []
    page.route("**/api/find", lambda route: route.continue_() if held else held.append(route))
    visit(page, "q=whale")
    expect(page.get_by_text("Working…")).to_be_visible()
    visit(page, "q=south")
    heading(page, "10 hits")
    held[0].continue_()
    page.wait_for_timeout(300)
    heading(page, "10 hits")


def test_the_other_views(page):
    visit(page, "view=next&q=in+the")
    page.locator(".bars").first.get_by_role("link", name="north").click()
    expect(page.get_by_label("Phrase")).to_have_value("in the north")
    expect(page.locator(".bars tbody").first).to_have_text("sea20100.0%")

    page.get_by_role("link", name="Check a text").click()
    page.get_by_label("Text", exact=True).fill("🙂 I saw THE grey whale dives in a bath.")
    retype(page.get_by_label("Shortest match"), "4")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".passage mark")).to_have_text("THE grey whale dives in")
    page.locator(".spans a").first.click()
    expect(page.locator("dialog mark")).to_have_text("the Grey whale dives in")

    visit(page, "view=monkey&q=sea+at&length=2")
    expect(page.locator(".sample")).to_have_text(["sea at dawn."] * 3)
    visit(page, "view=corpus&order=1")
    expect(page.locator(".bars tbody tr").first).to_have_text("the60")
    expect(page.locator(".curve circle")).to_have_count(8)


def test_errors_are_shown_and_a_token_is_asked_for(page):
    visit(page, "q=a|&pattern=1")
    expect(page.get_by_role("alert")).to_contain_text("character 2")
    page.route("**/api/find", lambda route: route.abort(), times=1)
    visit(page, "q=south")
    page.get_by_role("button", name="Try again").click()
    heading(page, "10 hits")
    page.evaluate("localStorage.clear()")
    page.reload()
    page.get_by_label("Token").fill("open-sesame")
    page.keyboard.press("Enter")
    heading(page, "10 hits")


def test_hits_line_up_and_arabic_runs_from_the_right(page):
    for query, count, onward in ("المدرسة", 2, -1), ("必", 2, 1):
        visit(page, f"index=others&q={query}")
        expect(page.locator(".match")).to_have_text([query] * count)
        left, one, other = (
            each.bounding_box()["x"]
            for each in [page.locator(".left").first, *page.locator(".match").all()]
        )
        assert one == other and onward * (one - left) > 0


def test_every_view_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size({"width": 340, "height": 640})
    for view in VIEWS:
        visit(page, f"{view}")
        page.reload()
        page.locator(".panel").first.wait_for()
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.get_by_role("alert").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.evaluate("document.documentElement.style.colorScheme = 'dark'")
    assert page.evaluate(colour) != light


def test_a_phone_shows_whole_hits_and_each_page_from_its_top(page):
    page.set_viewport_size({"width": 390, "height": 400})
    visit(page, "q=the")
    page.get_by_role("link", name="Next →").click()
    expect(page.get_by_label("Page", exact=True)).to_have_value("2")
    expect(page.locator(".concordance li").first).to_be_in_viewport()
    visit(page, "index=letters&q=pneumonoultramicroscopicsilicovolcano")
    heading(page, "1 hit")
    assert page.locator(".match").evaluate("own => own.scrollWidth <= own.clientWidth")
    visit(page, "view=corpus")
    expect(page.locator(".facts dd")).to_have_count(8)  # the entropy at each order, with no mouse


def test_a_long_id_stays_whole(page):
    visit(page, "index=odd&q=First&by=id")
    expect(page.locator(".bar").first).to_have_text(str(LONG_ID))
    assert downloaded(page, "hits")[0]["id"] == str(LONG_ID)
    page.locator(".concordance a").click()
    expect(page.locator("dialog .facts")).to_contain_text(str(LONG_ID))


def check(page, index, text):
    visit(page, f"view=check&index={index}")
    expect(page.locator("#corpus select")).to_have_value(index)
    expect(page).to_have_title(f"Check a text · {index}")
    page.get_by_label("Text", exact=True).evaluate("(own, text) => { own.value = text; }", text)
    page.get_by_role("button", name="Check").click()


def test_each_source_opens_at_its_own_place_and_closes_to_where_it_was(page):
    check(page, "odd", PASSAGE)
    source, entries = page.locator(".spans a").nth(1), "history.length"
    for _ in range(2):
        source.click()
        expect(page.locator("dialog mark")).to_have_text(PASSAGE)
        before = page.locator("dialog mark").evaluate("own => own.previousSibling.data")
        assert before.endswith("second ")
        opened = page.evaluate(entries)
        page.get_by_label("Close").click()
        expect(source).to_be_focused()
    assert page.evaluate(entries) == opened and "view=check" in page.url and "open" not in page.url


def test_the_viewer_outlasts_a_selection_and_a_double_click(page):
    visit(page, "q=whale")
    page.locator(".concordance .place").first.dblclick(delay=100)
    expect(page.locator("dialog mark")).to_be_visible()
    box = page.locator("dialog .passage").bounding_box()
    page.wait_for_timeout(500)
    page.mouse.move(box["x"] + 30, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(2, 2)
    page.mouse.up()
    expect(page.locator("dialog")).to_be_visible()
    page.mouse.click(2, 300)
    expect(page.locator("dialog")).to_be_hidden()


def test_a_cut_document_has_a_way_to_the_rest(page):
    visit(page, "index=bytes&q=山山山川")
    page.locator(".concordance a").click()
    expect(page.locator("dialog .passage")).to_contain_text("水…")
    page.get_by_role("button", name="whole document").click()
    expect(page.locator("dialog .passage")).to_have_text(INDEXES["bytes"][0][0])
    expect(page.locator("dialog mark")).to_have_text("山山山川")


def test_pasted_line_ends_hide_no_copy(page):
    check(page, "subwords", ("tide\r\nturns\r\n" * 5).strip())
    expect(page.locator("#answer h2").first).to_contain_text("100.0% of its")


def test_what_is_typed_stays_when_the_index_changes(page):
    visit(page, "q=whale")
    heading(page, "31 hits")
    page.get_by_label("Query").fill("book")
    page.locator("#corpus select").select_option("odd")
    heading(page, "2 hits")
    expect(page.get_by_label("Query")).to_have_value("book")


def test_a_text_too_long_for_an_address_survives_a_reload_and_the_back_button(page):
    check(page, "others", text := ("كلمة " * 20 + "\n") * 4500)
    for leave in (
        lambda: None,
        page.reload,
        lambda: (visit(page, "q=a"), page.evaluate("history.back()")),
    ):
        leave()
        expect(page.get_by_text("Nothing is copied.")).to_be_visible()
        assert page.get_by_label("Text", exact=True).input_value() == text


def test_a_line_end_in_a_query_stays(page):
    visit(page, "index=letters&q=one%0Atwo")
    heading(page, "1 hit")
    page.get_by_label("Query").fill(page.get_by_label("Query").input_value() + " ")
    page.keyboard.press("Enter")
    expect(page.locator(".match")).to_have_text("one two ")
    assert "one%0Atwo+" in page.url


def test_a_token_leads_to_its_own_hits(page):
    visit(page, "index=subwords&view=next&q=say")
    for _ in range(2):
        token = page.locator(".columns > *").first.locator(".bars a")
        expect(token).to_contain_text("\\x")
        label = token.inner_text()
        token.click()
        expect(token).not_to_have_text(label)
    page.get_by_role("link", name="see its lines").click()
    expect(page.locator(".match")).to_have_text("say龘")
    visit(page, "index=subwords&view=corpus&order=1")
    row = page.locator(".bars tr", has=page.get_by_text("ide", exact=True))
    count = row.locator("td").last.inner_text()
    row.locator("a").click()
    heading(page, f"{count} hits")


@pytest.mark.parametrize(
    ("query", "reason", "way", "then"),
    [
        ("FIRST", "another case", "any case", "1 hit"),
        ('"is a book"', "Quotation marks", "without them", "1 hit"),
        ("(First|end)", "only in a pattern", "as a pattern", "2 hits"),
        ("last=1", "a filter", "as a filter", "From this corpus, try"),
    ],
)
def test_no_hits_have_a_reason_and_a_way_on(page, query, reason, way, then):
    visit(page, "index=odd&q=+")
    expect(page.get_by_role("note")).to_contain_text("no token")
    page.get_by_label("Query").fill(query)
    page.get_by_label("Query").press("Enter")
    expect(page.get_by_role("note")).to_contain_text(reason)
    page.get_by_role("link", name=way).click()
    heading(page, then)
    expect(page.get_by_label("Remove the filter")).to_have_count(query.count("="))


def test_a_server_that_was_away_gives_one_message_and_then_fresh_answers(page):
    visit(page, "q=south")
    heading(page, "10 hits")
    page.route("**/api/*", lambda route: route.abort())
    for _ in range(2):
        page.get_by_label("Download hits").click()
        expect(page.get_by_role("alert")).to_have_count(1)
    page.locator("#corpus select").select_option("odd")
    expect(page.locator(".panel")).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_count(1)
    page.unroute("**/api/*")
    page.get_by_label("Query").press("Enter")
    expect(page.get_by_text("No hits.")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    rebuilt = {"rows": [{"tokens": 7, "content_id": "new", "unit": "word"}]}
    page.route("**/api/info", lambda route: route.fulfill(json=rebuilt))
    page.get_by_label("Query").press("Enter")
    expect(page.locator("#corpus")).to_contain_text("7 tokens")


def test_each_line_has_its_own_direction(page):
    visit(page, "index=odd&q=(book|كتاب)&pattern=1")
    heading(page, "3 hits")
    lines = page.locator(".line").all()
    edges = [
        [line.locator(side).bounding_box()["x"] for side in (".left", ".right")] for line in lines
    ]
    assert [left < right for left, right in edges] == [True, True, False]
    visit(page, "index=letters&q=كت")
    heading(page, "1 hit")
    for side in "::before", "::after":
        joiner = page.locator("mark").evaluate(f"own => getComputedStyle(own, '{side}').content")
        assert "\u200d" in joiner


def test_a_download_that_is_cut_says_so(page):
    visit(page, "index=odd&view=corpus&order=3")
    assert len(downloaded(page, "ngrams")) == 100_000
    expect(page.get_by_text("only the first 100,000 rows")).to_be_visible()


def test_every_field_can_group_and_a_group_narrows(page):
    visit(page, "index=odd&q=First")
    expect(page.locator(".chips.after a")).to_have_count(23)
    visit(page, "q=whale&where=sea%3Dnorth&where=sea%3Dsouth&by=sea")
    heading(page, "30 hits")
    page.locator(".bars").get_by_role("link", name="south").click()
    heading(page, "10 hits")


def test_a_bad_link_has_a_way_on(page):
    visit(page, "index=gone&q=whale&page=0")
    expect(page.get_by_role("alert")).to_contain_text("no index gone")
    expect(page.get_by_role("link", name="Monkey", exact=True)).to_be_visible()
    visit(page, "q=whale&page=0")
    heading(page, "31 hits")


def test_numbers_step_from_what_is_shown_and_take_no_click(page):
    visit(page, "view=monkey")
    page.get_by_label("Length").press("ArrowUp")
    expect(page.get_by_label("Length")).to_have_value("81")
    visit(page, "view=next&q=in+the")
    token = page.locator(".bars").first.get_by_role("link", name="north")
    token.wait_for()
    retype(page.get_by_label("Window"), "2")
    token.click(delay=300)
    expect(page.get_by_label("Phrase")).to_have_value("in the north")
    expect(page.get_by_label("Window")).to_have_value("2")
    visit(page, "q=the")
    retype(page.get_by_label("Page", exact=True), "3")
    page.keyboard.press("Enter")
    expect(page.locator(".concordance li")).to_have_count(10)


def test_a_near_copy_is_shown_beside_the_text_with_its_sources(page):
    visit(page, "view=check&text=Number 7: the grey shark dives in the south sea at dawn.")
    expect(page.locator(".near h3")).to_have_text("A near copy, 92.9% similar")  # 1 in 14
    assert page.locator(".near :is(del, ins)").all_inner_texts() == ["shark", "whale"]
    expect(page.locator(".sources li").first).to_contain_text("dives in the south sea at dawn")
    page.locator(".sources a").first.click()
    expect(page.locator("dialog")).to_contain_text("Number 7:")


def test_a_search_with_edits(page):
    page.get_by_label("Query").fill("grey shark dives")
    page.get_by_label("Edits").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("h2").first).to_have_text("30 hits")
    expect(page.locator(".concordance mark").first).to_have_text("Grey whale dives")
