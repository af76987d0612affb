"""The built wheel works where users run it: with only its own dependencies, and in a Jupyter kernel."""

import importlib.metadata
import subprocess
import sys
import tomllib
import venv
import zipfile

import pytest
from conftest import ROOT
from jupyter_client import KernelManager
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def installed_for(requirements, found):
    """Add the distributions that pip would install for these requirements, with no extras."""
    for requirement in map(Requirement, requirements):
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[name] = importlib.metadata.distribution(name)
            installed_for(found[name].requires or [], found)
    return found


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    (path,) = folder.glob("*.whl")
    with zipfile.ZipFile(path) as archive:
        yield archive


@pytest.fixture(scope="module")
def bare_python(wheel, tmp_path_factory):
    """An environment as `pip install . ipykernel` leaves it. Its packages are links, so it needs no network."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/python*/site-packages")
    wheel.extractall(site)
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for distribution in installed_for([*dependencies, "ipykernel"], {}).values():
        for name in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (site / name).exists():
                (site / name).symlink_to(distribution.locate_file(name))
    return folder / "bin" / "python"


def test_the_wheel_holds_only_the_package(wheel):
    assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"fimsql"}
    assert "fimsql/py.typed" in wheel.namelist()
    assert any(name.endswith("assets/page.html") for name in wheel.namelist())


def test_a_plain_notebook(bare_python, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "kernel"))
    manager.kernel_spec.argv = [str(bare_python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager.start_kernel(cwd=tmp_path)
    client = manager.client()

    def cell(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)["content"]
        shown = [message["content"]["data"] for message in messages if message["msg_type"] == "execute_result"]
        return shown[0] if shown else reply.get("evalue")

    try:
        client.start_channels()
        client.wait_for_ready(120)
        assert str(bare_python.parents[1]) in cell("import duckdb, fimsql; fimsql.__file__")["text/plain"]
        assert "No module" in cell("import ipywidgets") and "No module" in cell("import pandas")
        shop = f"{str(ROOT / 'datasets' / 'shop.csv')!r}, basket='order_id', item='product'"
        for options in ("", ", connection=duckdb.connect()"):
            assert "<td>tomato sauce</td>" in cell(f"fimsql.findings({shop}{options})")["text/html"]
        assert "[pandas] extra" in cell(f"fimsql.findings({shop}).df()")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
