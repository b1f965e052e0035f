"""The manual's examples run and print what it shows, its links lead somewhere, and nothing is left out."""

import argparse
import doctest
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import leastline as ll
from leastline.cli.main import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(path.read_text(encoding="utf-8") for path in PAGES.values())
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [name for name, path in PAGES.items() if BLOCK.search(path.read_text("utf-8"))]
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in BLOCK.findall(PAGES[page].read_text(encoding="utf-8")):
        if kind == "pycon":
            test, report = doctest.DocTestParser().get_doctest(block, names, page, page, 0), []
            doctest.DocTestRunner(optionflags=LOOSE).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs
            continue
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            line, _, shown = example.partition("\n")
            program, *words = shlex.split(line)
            status, printed = main(words), "".join(capsys.readouterr())
            assert (program, status) == ("leastline", 2 if shown.startswith("leastline: ") else 0), printed
            assert not shown.strip() or doctest.OutputChecker().check_output(shown, printed, LOOSE), printed


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page].read_text(encoding="utf-8"))
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
    assert page == "README.md" or f"docs/{page}" in PAGES["README.md"].read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"leastline.cli.{command}").configure(parser)
    spellings = [action.option_strings for action in parser._actions if action.option_strings]
    assert f"leastline {command}" in MANUAL
    assert [
        names for names in spellings if not any(re.search(rf"{name}\b(?!-)", MANUAL) for name in names)
    ] == []


def test_every_public_name_is_in_the_manual():
    reference = PAGES["reference.md"].read_text(encoding="utf-8")
    assert [name for name in ll.__all__ if getattr(ll, name) and name not in reference] == []
