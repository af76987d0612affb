"""A wheel does the main job with nothing from the checkout."""

import subprocess
import sys
import zipfile

from conftest import ROOT


def test_wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"fimsql"}
    assert "fimsql/py.typed" in names and any(name.startswith("fimsql/output/report/") for name in names)
    program = "import fimsql; print(fimsql.__file__, fimsql.mine([[1, 2]] * 2).rules().fetchall()[0][:3])"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "site", capture_output=True, text=True)
    assert done.stdout == f"{tmp_path}/site/fimsql/__init__.py ([1], [2], 2)\n", done.stderr
