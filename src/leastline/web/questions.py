"""Requests about textbook questions. A practice question is made again from its seed, so none is kept."""

from __future__ import annotations

from typing import Any

import leastline as ll
from leastline.web.messages import Asked, Download, Reply, problem

_SETTINGS = ("syllabus", "method", "find", "x_name", "y_name", "x_unit", "y_unit")


def solve(asked: Asked) -> Reply:
    solution = _solution(asked)
    return {"steps": _steps(solution), "answered": list(solution.answered)}


def check(asked: Asked) -> Reply:
    return {"marks": _marks(_solution(asked), asked.part("answers"))}


def solution_file(asked: Asked) -> Download:
    format = asked.text("format", "html")
    return Download.document("solution", format, _solution(asked).render(format))


def practice(asked: Asked) -> Reply:
    question = ll.practice(
        asked.get("kind", str), syllabus=asked.text("syllabus", "plain"), seed=asked.whole("seed")
    )
    described = question.to_dict()
    return {
        "question": question.render("html", fragment=True),
        "asked": described["asked"],
        "arguments": described["arguments"],
        "marks": _marks(question.solution, asked.part("answers")),
        "steps": _steps(question.solution) if asked.get("reveal", bool) else None,
    }


def worksheet(asked: Asked) -> Reply:
    """A class's worth takes seconds to make, so unless `printing` it stops at the second version."""
    if not asked.get("printing", bool) and (asked.whole("versions") or 0) > 2:
        asked = Asked({**asked.fields, "versions": "2"})
    return {"sheet": _sheet(asked, "html", fragment=True)[1]}


def worksheet_file(asked: Asked) -> Download:
    format = asked.text("format", "html")
    sheet, text = _sheet(asked, format)
    return Download.document(f"{'key' if asked.get('key', bool) else 'worksheet'}-{sheet.seed}", format, text)


def _solution(asked: Asked) -> ll.Solution:
    # Only the names of givens may pass: solve's `data` would open a path.
    givens = asked.part("givens")
    arguments: dict[str, Any] = {name: givens.text(name) for name in ll.choices()["givens"]}
    arguments |= {name: asked.text(name) for name in _SETTINGS}
    return ll.solve(**{name: text for name, text in arguments.items() if text})


def _steps(solution: ll.Solution) -> list[Reply]:
    return [
        {"kind": step.kind, "number": step.number, "html": step.render("html")} for step in solution.steps
    ]


def _marks(solution: ll.Solution, answers: Asked) -> Reply:
    """A verdict on each answer, or what is wrong with the way it is written."""
    marks: Reply = {}
    for name in ("line", "line_xy", *ll.choices()["quantities"]):
        if text := answers.text(name):
            try:
                marks[name] = solution.check(**{name: text}).to_dict()
            except ll.InputError as error:
                marks[name] = problem(error)
    return marks


def _sheet(asked: Asked, format: str, fragment: bool = False) -> tuple[ll.Worksheet, str]:
    options: dict[str, Any] = {name: asked.whole(name) for name in ("seed", "questions", "versions")}
    options |= {name: asked.get(name, str) for name in ("syllabus", "title")}
    sheet = ll.worksheet(
        kinds=asked.texts("kinds"), **{name: value for name, value in options.items() if value is not None}
    )
    return sheet, sheet.render_key(format, fragment=fragment) if asked.get("key", bool) else sheet.render(
        format, fragment=fragment
    )
