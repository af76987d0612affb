"""Runs the manual's examples, a page at a time, in a folder that holds only datasets/."""

import contextlib
import doctest
import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import ROOT, need

import fimsql.api.mine
from docs import api_reference
from fimsql.cli import cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def shell(command, terminal):
    """A command's status, standard output and standard error. The output goes to a terminal, or else to a pipe."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TERM": "dumb", "LINES": "50"}
    ours, theirs = pty.openpty() if terminal else os.pipe()
    with open(ours, "rb", buffering=0) as screen, tempfile.TemporaryFile("w+", encoding="utf-8") as errors:
        process = subprocess.Popen(["bash", "-c", command], stdout=theirs, stderr=errors, env=environment)
        os.close(theirs)
        output = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error
            while chunk := screen.read(65536):
                output += chunk
        status = process.wait()
        errors.seek(0)
        return status, output.decode().replace("\r\n", "\n"), errors.read()


def check_console(block):
    for command, expected in COMMAND.findall(block):
        # Only a terminal gets a line under a table's header.
        status, stdout, stderr = shell(command, terminal="───" in expected)
        assert (status != 0) == ("Error:" in expected), f"{command}\n{stderr}"
        # A page may show the result, the messages, or both: the summary above the result and the count below it.
        *summary, last = stderr.splitlines(keepends=True) or [""]
        outputs = (stdout, stderr, "".join([*summary, stdout, last]))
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
    monkeypatch.setenv("COLUMNS", "130")
    text, names = page.read_text(encoding="utf-8"), {}
    for language, file, block in BLOCK.findall(text):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            check_console(block)
        elif language == "python":
            check_python(block, names)
    for link, _, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(#([^)]+))?\)", text):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), f"{link}#{anchor}"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_tutorial_notebook_gives_its_saved_outputs(tmp_path, monkeypatch):
    need("nbclient", "nbclient")
    import nbclient
    import nbformat

    def outputs(notebook):
        cells = (cell for cell in notebook.cells if cell.cell_type == "code")
        return [[each.get("text") or each.data for each in cell.outputs] for cell in cells]

    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path / "docs")
    monkeypatch.setenv("COLUMNS", "130")
    notebook = nbformat.read(ROOT / "docs/tutorial.ipynb", as_version=4)
    saved = outputs(notebook)
    assert all(saved)
    assert outputs(nbclient.execute(notebook)) == saved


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
