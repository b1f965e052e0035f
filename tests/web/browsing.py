"""What the browser tests do again and again."""

from pathlib import Path

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
STUDY = "hours\tscore\n2\t65\n3\t70\n5\t85\n6\t88\n8\t95\n"
STUDY_LINE = "score = 5.20175 × hours + 55.6316"


def paste(page, text, target="body"):
    page.locator(target).evaluate(
        """(element, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


def open_file(page, content, name="data.csv"):
    buffer = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": buffer})


def cell(page, row, axis):
    return page.get_by_label(f"{axis} in row {row}", exact=True)


def pairs(page):
    texts = page.locator(".grid-body input").evaluate_all("cells => cells.map(cell => cell.value)")
    return [pair for pair in zip(texts[::2], texts[1::2], strict=True) if any(pair)]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def first_dot(page):
    page.locator("#fit-plot").scroll_into_view_if_needed()
    box = page.locator("#fit-plot").bounding_box()
    x, y = page.locator("#fit-plot .dots").get_attribute("d")[1:].partition("h")[0].split()
    return box["x"] + float(x), box["y"] + float(y)


def drag(page, start, right, down):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + right, start[1] + down, steps=6)
    page.mouse.up()


def swipe(page, start, down):
    touch = page.context.new_cdp_session(page)
    for step in range(7):
        point = {"x": start[0], "y": start[1] + down * step / 6}
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if step else "touchStart", "touchPoints": [point]},
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()
