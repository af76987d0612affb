"""Runs the manual's examples, a page at a time, in a folder that holds only datasets/."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

import fimsql.api.mine
from docs import api_reference
from fimsql.cli import cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.M | re.S)


def check_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, env=os.environ | {"PATH": path})
        assert (done.returncode != 0) == ("Error:" in expected), f"{command}\n{done.stderr}"
        # A page may show what a terminal does, summary and all, or only what a pipe gets.
        *summary, last = done.stderr.splitlines(keepends=True) or [""]
        outputs = (done.stdout, done.stderr, "".join([*summary, done.stdout, last]))
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        shown = any(doctest.OutputChecker().check_output(expected, output, flags) for output in outputs)
        assert shown or not expected.strip(), f"{command}\n{outputs[-1]}"


def check_python(block, names):
    if not block.startswith(">>>"):
        return exec(block, names)
    test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    text, names = page.read_text(encoding="utf-8"), {}
    for language, file, block in BLOCK.findall(text):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            check_console(block)
        elif language == "python":
            check_python(block, names)
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_docstring_example():
    assert doctest.testmod(fimsql.api.mine) == (0, 2)


def test_every_command_and_option_is_documented():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    words = {f"fimsql {name}" for name in cli.commands}
    words |= {
        option.opts[-1] for command in cli.commands.values() for option in command.params if option.opts[0][0] == "-"
    }
    assert not [word for word in sorted(words) if not re.search(rf"{word}(?![\w-])", manual)]


def test_the_api_reference_is_current():
    assert (ROOT / "docs/api.md").read_text() == api_reference.reference(), (
        "run: python docs/api_reference.py > docs/api.md"
    )


def test_every_public_parameter_is_described():
    things = [thing for _, things in api_reference.SECTIONS.values() for thing in things]
    things += [member for thing in things for _, member in api_reference.members(thing)]
    elsewhere = {
        "`mine`": fimsql.mine,
        "`Result.rules`": fimsql.Result.rules,
        "`Result.itemsets`": fimsql.Result.itemsets,
        "`Result.report`": fimsql.Result.report,
        "`fimsql.findings`": fimsql.findings,
        "`fimsql.sequences`": fimsql.sequences,
    }
    for thing in things:
        text, described, after = api_reference.parsed(thing)
        shared = {
            name
            for words, other in elsewhere.items()
            if words in text + after
            for name in api_reference.parameters(other)
        }
        shared |= api_reference.parameters(fimsql.Source).keys() if thing is not fimsql.Source else set()
        assert text and api_reference.parameters(thing).keys() <= described.keys() | shared, thing
