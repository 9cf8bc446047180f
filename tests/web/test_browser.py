"""The page in a real Chromium. Any complaint in its console, such as a breach of the policy, fails the test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support import CSV

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")

EXERCISE = """A shop recorded its salesmen and the computers sold in six weeks.
salesmen\tsold
7\t99
12\t152
3\t81
5\t98
11\t151
8\t112
(a) Find the least-squares line of sold on salesmen.
(b) Find the correlation coefficient.
(c) Predict the number sold with 10 salesmen."""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, server):
    complaints, addresses = [], []
    with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        opened = context.new_page()
        opened.on("console", lambda message: complaints.append(message.text))
        opened.on("pageerror", complaints.append)
        opened.on("request", lambda request: addresses.append(request.url))
        opened.goto(server.address)
        expect(reply(opened)).to_contain_text("pairs of numbers")
        yield opened
    assert complaints == []
    assert [address for address in addresses if not address.startswith((server.address, "blob:"))] == []


def reply(page):
    return page.locator("article").last


def say(page, *texts):
    for text in texts:
        count = page.locator("article").count()
        page.get_by_label("Your message").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("article")).to_have_count(count + 1)


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def expect_line(page, slope):
    expect(page.locator("#equation")).to_contain_text(slope)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_guided_study_survives_a_reload(page):
    say(page, "month", "weight (lb)", "0, 200", "1, 195")
    page.get_by_label("month, new row").fill("2")
    page.keyboard.press("Enter")
    page.keyboard.type("190\n")
    expect(page.get_by_label("weight (lb), row 3")).to_have_value("190")
    page.get_by_role("button", name="done").click()
    expect(reply(page).locator(".said")).to_contain_text("done")
    say(page, "what will I weigh at month 40?")
    expect(reply(page).locator(".warning").first).to_contain_text("0 lb is probably impossible")
    page.get_by_label("Your message").fill("half a thought")
    before = page.locator("#transcript").inner_text()

    page.reload()
    expect(page.locator("#transcript")).to_have_text(before, use_inner_text=True)
    expect(page.get_by_label("Your message")).to_have_value("half a thought")
    expect(page.locator("#picture .canvas .mark")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#grid tbody tr")).to_have_count(2)


def test_a_pasted_exercise_is_answered_and_derived_a_step_at_a_time(page):
    paste(page, EXERCISE)
    page.keyboard.press("Enter")
    expect(reply(page)).to_contain_text("134.9")
    expect(reply(page)).to_contain_text("0.969")
    say(page, "show me the steps")
    steps = reply(page).locator(".walkthrough")
    expect(steps.locator("section")).to_have_count(1)
    steps.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(steps).to_contain_text("Step 3 of")
    top, bottom = (steps.locator("mfrac").first.locator("> *").nth(place).bounding_box() for place in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"]
    steps.get_by_role("button", name="Show all").click()
    expect(steps).to_contain_text("The normal equations")


def test_an_upload_is_chosen_from_edited_and_downloaded(page):
    Path("shop.csv").write_text(
        "week," + "".join(f"{n or ''}{',' if n else ''}{line}\n" for n, line in enumerate(CSV.split()))
    )
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Upload").click()
    choosing.value.set_files("shop.csv")
    for name in ("sold", "salesmen"):
        page.locator(".choices button:enabled", has_text=name).click()
        expect(reply(page).locator(".said")).to_contain_text(name)
    expect_line(page, "8.326")
    page.get_by_label("sold, row 2").fill("160")
    page.keyboard.press("Enter")
    expect(page.get_by_label("sold, row 3")).to_be_focused()
    expect_line(page, "8.91 ")

    page.get_by_role("button", name="Download").click()
    with page.expect_download() as downloading:
        page.locator("[data-content=data]", has_text=".csv").click()
    assert downloading.value.suggested_filename.endswith(".csv")
    assert "\n12,160," in Path(downloading.value.path()).read_text()

    page.get_by_role("button", name="New", exact=True).click()
    page.get_by_role("button", name="Studies", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Rows: 6").click()
    expect(reply(page)).to_contain_text("I reopened")


def test_points_are_left_out_and_a_line_is_dragged(page):
    page.locator("h1").click()
    paste(page, CSV.replace(",", "\t"))
    expect_line(page, "8.326")
    page.locator("#picture").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tip")).to_contain_text("Row 3")
    page.mouse.click(*middle(page.locator(".ring")))
    expect(reply(page)).to_contain_text("I left row 3")
    expect_line(page, "9.06")
    expect(page.locator("#figures")).to_contain_text("5 points, 1 left out")
    page.keyboard.press("Enter")
    expect_line(page, "8.326")

    say(page, "guess the line")
    expect(page.locator("#score")).to_have_text("E = 4,380")
    x, y = middle(page.get_by_role("slider").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 100, steps=3)
    page.mouse.up()
    expect(page.locator("#score")).to_have_class("better")
    page.get_by_role("button", name="Compare with the best").click()
    expect(reply(page)).to_contain_text("The best line has E = 260.5")


def test_a_dropped_files_text_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    hostile = "<img src=x onerror=alert(1)>"
    dropped = page.evaluate_handle(
        "([text, name]) => { const held = new DataTransfer(); held.items.add(new File([text], name)); return held; }",
        [CSV.replace("salesmen", hostile), f"{hostile}.csv"],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator("#grid thead")).to_contain_text(hostile)
    say(page, f"/title <b id=x>{hostile}", "/stats", "show me the steps", "my studies")
    expect(page.get_by_role("dialog")).to_contain_text(hostile)
    assert page.locator("img[src=x], #x").count() == 0
    widths = "[document.documentElement, document.querySelector('#transcript')].map(node => node.scrollWidth)"
    assert max(page.evaluate(widths)) <= 340
