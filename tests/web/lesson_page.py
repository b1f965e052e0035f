"""The page's lesson, made from the manual's. After editing docs/lesson.md, run this file."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from leastline.render import html
from leastline.render.document import Document, Paragraph
from leastline.render.maths import BAR, HAT, Math, Over
from leastline.web.app import STATIC

SOURCE, TARGET = Path(__file__).parents[2] / "docs" / "lesson.md", STATIC / "lesson.html"
SYMBOLS = {r"\alpha": "α", r"\beta": "β", r"\Sigma": "Σ", "^2": "²", "-": "−"}


def mathml(tex):
    """The little TeX that the lesson uses, set as worked solutions set their mathematics."""
    notation = re.sub(
        r"\\(bar|hat)\{(\w)\}", lambda found: found[2] + (BAR if found[1] == "bar" else HAT), tex
    )
    for command, symbol in SYMBOLS.items():
        notation = notation.replace(command, symbol)
    before, *fraction = re.split(r"\\frac\{(.*)\}\{(.*)\}$", notation)
    assert "\\" not in before + "".join(fraction), f"{tex} has a command that is not in SYMBOLS"
    maths = Math(before, *([Over(Math(fraction[0]), Math(fraction[1]))] if fraction else []))
    return re.search("<math>.*</math>", html.render(Document("", [Paragraph(maths)]), fragment=True))[0]


def figure(found):
    drawing = (SOURCE.parent / found[1]).read_text(encoding="utf-8")
    return "<figure>" + drawing.replace("<svg ", f'<svg role="img" aria-label="{found[2]}" ', 1) + "</figure>"


def page():
    body = MarkdownIt().render(SOURCE.read_text(encoding="utf-8"))
    body = re.sub(
        r"<p>\$\$(.+)\$\$</p>", lambda tex: mathml(tex[1]).replace(">", ' display="block">', 1), body
    )
    body = re.sub(r"\$(.+?)\$", lambda tex: mathml(tex[1]), body)
    body = re.sub(r'<p><img src="(.+?)" alt="(.+?)" /></p>', figure, body)
    return f"<!-- Made from docs/lesson.md by tests/web/lesson_page.py. -->\n{body}"


if __name__ == "__main__":
    TARGET.write_text(page(), encoding="utf-8")
