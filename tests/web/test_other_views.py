import json
import re

import pytest
from playwright.sync_api import expect
from web.browsing import PHONE, STUDY, STUDY_LINE, centre, download, drag, paste, swipe

import leastline as ll

VIEWS = {
    "fit": "#summary dl",
    "eye": "#your-sse:not(:empty)",
    "solve": "#solve-steps math",
    "practise": "#practice-question p",
    "sheets": "#sheet h2",
    "lesson": "#lesson figure",
}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def total(page):
    expect(page.locator("#eye-panel")).to_have_attribute("aria-busy", "false")
    return float(page.locator("#your-sse").inner_text())


def test_fitting_by_eye_with_mouse_and_keys_then_revealing(page):
    paste(page, STUDY)
    expect(page.locator("#equation")).to_have_text(STUDY_LINE)
    page.get_by_role("link", name="By eye").click()
    page.get_by_label("Points to fit").select_option("own")
    expect(page.locator("#eye-plot .square")).to_have_count(5)
    expect(page.locator("#eye-plot .best")).to_have_count(0)
    flat = total(page)
    drag(page, centre(page.get_by_label("Left end")), 0, 150)
    tilted = total(page)
    page.get_by_label("Right end").focus()
    for _ in range(6):
        page.keyboard.press("Shift+ArrowUp")
    close = total(page)
    assert 20.27 < close < tilted < flat
    button(page, "Reveal the best line").click()
    page.reload()
    expect(page.locator("#best-sse")).to_have_text("20.27")
    expect(page.locator("#eye-verdict")).to_contain_text("the least possible")
    expect(page.locator("#eye-plot .best")).to_be_visible()
    assert total(page) == close
    button(page, "New points").click()
    expect(page.locator("#revealed")).to_be_hidden()


def test_a_finger_moves_the_line(visit):
    page = visit("eye", **PHONE)
    flat = total(page)
    swipe(page, centre(page.get_by_label("Left end")), -60)
    assert total(page) < flat


def test_a_solution_step_by_step_and_whole(visit):
    page = visit("solve")
    headings = page.locator("#solve-steps h2:visible")
    expect(headings).to_have_text(["Given", "Step 1. Means"])
    button(page, "Next step").click()
    expect(headings).to_have_count(3)
    button(page, "Show all").click()
    page.locator("#question [name=syllabus]").select_option("gseb")
    page.get_by_label("Method").select_option("normal")
    page.reload()
    expect(page.locator("#solve-steps")).to_contain_text("normal equations")
    expect(headings.filter(has_text="Answer")).to_be_visible()
    expected = ll.solve("2 3 5 6 8", "65 70 85 88 95", at_x=7, syllabus="gseb", method="normal")
    assert download(page, "LaTeX") == ("solution.tex", expected.render("latex").encode())


def test_every_form_starts_with_a_question_that_can_be_solved(visit):
    page = visit("solve")
    for form in ("totals", "deviations", "summary", "covariance", "lines", "coded"):
        with page.expect_response(
            lambda response: "api/solve" in response.url and "65, 70" not in response.request.post_data
        ) as reply:
            page.get_by_label("The question gives").select_option(form)
        assert reply.value.json()["answered"], form


def test_an_impossible_given_is_marked_where_it_was_typed(visit):
    page = visit("solve")
    page.get_by_label("The question gives").select_option("summary")
    given = page.locator("#givens [name=r]")
    given.fill("1.4")
    expect(given).to_have_accessible_description(re.compile("between −1 and 1"))
    expect(given).to_have_value("1.4")
    given.fill("0.5")
    page.get_by_label("Add another given").select_option("at_y")
    page.keyboard.type("74")
    expect(page.locator("#solve-steps")).to_contain_text("Estimate of x")
    expect(page.locator("#question .blame")).to_have_count(0)


def test_each_form_keeps_its_own_question(page):
    button(page, "Show the working").click()
    expect(page.locator("#solve-steps")).to_contain_text("is score")
    page.get_by_label("The question gives").select_option("totals")
    expect(page.locator("#solve-steps")).not_to_contain_text("score")
    page.get_by_label("The question gives").select_option("pairs")
    expect(page.locator("#solve-steps")).to_contain_text("is score")


def test_the_slip_in_an_answer_is_named(visit):
    page = visit("solve")
    expect(page.locator("#solve-steps")).to_contain_text("Given")
    for answer, verdict in (
        ("y = 5.20x + 105.57", "Subtract it"),
        ("y = 5.20x + 55.63", "intercept of y on x is right"),
    ):
        page.get_by_label("Your answer").fill(answer)
        page.keyboard.press("Enter")
        expect(page.locator("#own-verdict")).to_contain_text(verdict)


def test_practice_is_marked_and_kept(visit):
    page = visit("practise")
    page.wait_for_selector(VIEWS["practise"])
    with page.expect_response("**/api/practice") as reply:
        page.get_by_label("Kind", exact=False).first.select_option("summary")
    question = ll.practice("summary", seed=int(json.loads(reply.value.request.post_data)["seed"]))
    expect(page.locator("#view-practise")).to_have_attribute("aria-busy", "false")
    page.locator("[name=slope]").fill("123456")
    button(page, "Check").click()
    expect(page.locator("#mark-slope")).to_contain_text("not right")
    for name in question.asked:
        page.locator(f"[name={name}]").fill(str(question.solution.values[name]))
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_contain_text("1 solved")
    page.reload()
    expect(page.locator(".mark.right")).to_have_count(3)
    button(page, "Show solution").click()
    expect(page.locator("#practice-steps")).to_contain_text("Step 1")
    button(page, "New question").click()
    expect(page.locator("[name=slope]")).to_have_value("")
    expect(page.locator("#tally")).to_have_text("1 solved so far.")


def test_a_worksheet_and_its_key(visit):
    page = visit("sheets")
    page.wait_for_selector(VIEWS["sheets"])
    page.get_by_label("Sheet number").fill("7")
    page.get_by_label("Versions").fill("4")
    page.locator("[name=questions]").fill("500")
    expect(page.locator("[name=questions]")).to_have_accessible_description(re.compile("1 to 100"))
    page.locator("[name=questions]").fill("3")
    expect(page.locator("#sheet h2")).to_have_count(6)
    page.evaluate("void (print = () => (document.title = 'printed'))")
    button(page, "Print").click()
    expect(page).to_have_title("printed")
    page.emulate_media(media="print")
    expect(page.locator("#sheet h2:visible")).to_have_count(12)
    page.emulate_media(media="screen")
    sheet = ll.worksheet(7, questions=3, versions=4)
    assert download(page, "HTML") == ("worksheet-7.html", sheet.render("html").encode())
    page.get_by_label("Key", exact=True).check()
    expect(page.locator("#sheet")).to_contain_text("Step 1")
    assert download(page, "Markdown") == ("key-7.md", sheet.render_key("markdown").encode())


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_fits_a_phone_and_prints_only_its_result(visit, scheme):
    page = visit(**PHONE, color_scheme=scheme)
    for view, result in VIEWS.items():
        page.locator(f"nav [href='#{view}']").tap()
        expect(page.locator(result).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"], view
        page.emulate_media(media="print")
        expect(page.locator(result).first).to_be_visible()
        expect(page.locator("body")).to_have_css("color", "rgb(28, 34, 48)")
        assert page.locator(":is(nav, button, input, select):visible").count() == 0, view
        page.emulate_media(media="screen")


def test_the_theme_is_kept_until_the_work_is_cleared(page):
    light, dark = "rgb(246, 243, 236)", "rgb(17, 20, 27)"
    paste(page, STUDY)
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator("#equation")).to_have_text(STUDY_LINE)
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", dark)
    expect(page.get_by_label("Paste cells")).to_have_value(STUDY)
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Clear my work").click()
    expect(page.locator("#origin")).to_contain_text("made up")
    expect(page.locator("body")).to_have_css("background-color", light)
