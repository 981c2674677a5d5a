import shutil
import subprocess
import sys
import zipfile

from helpers import ROOT


def test_the_wheel_holds_every_module_query_and_data_file(tmp_path):
    folders = {"graphkb": "graphkb", "cypher": "graphkb/cypher", "loaders/graphkb_loaders": "graphkb_loaders"}
    source, wanted = tmp_path / "source", set()
    for folder, package in folders.items():
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
        files = (file for file in (source / folder).rglob("*") if file.is_file())
        wanted |= {f"{package}/{file.relative_to(source / folder).as_posix()}" for file in files}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "import sys; from setuptools.build_meta import build_wheel; build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, tmp_path], cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
