"""Set up `.venv` with the pinned versions, and run something in it. It needs nothing but Python with pip.

python3 scripts/start.py demo        any graphkb command
python3 scripts/start.py test        the tests; further arguments go to pytest
python3 scripts/start.py lint        ruff, mypy and the import rules
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
UV = "uv==0.14.0"
# Starting Java uses one core, and many tests wait for that.
TWO_WORKERS = ["--numprocesses=2", "--dist=loadgroup", "--no-loadscope-reorder"]
LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


PYTHONS = ">=3.11,<3.15"


def check_system():
    """Exit where the libraries that run the models have no builds."""
    if sys.platform == "darwin" and (platform.machine() != "arm64" or int(platform.mac_ver()[0].split(".")[0]) < 14):
        sys.exit("On a Mac, graphkb needs Apple silicon, macOS 14 or later, and a Python that is built for those.")


def run(*words, cwd=ROOT):
    """Run a program, and exit if it fails."""
    if status := subprocess.call([str(word) for word in words], cwd=cwd):
        sys.exit(status)


def find_uv():
    """Return the path of uv, which is installed into `.uv` if it is missing."""
    own = ROOT / ".uv"
    path = os.pathsep.join([str(own / "bin"), os.environ.get("PATH", "")])
    if not shutil.which("uv", path=path):
        run(sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--target", own, UV)
    return shutil.which("uv", path=path)


def install(*more):
    """Make `.venv` if it is missing, and install these requirements into it."""
    check_system()
    uv = find_uv()
    python = sys.executable if (3, 11) <= sys.version_info < (3, 15) else PYTHONS
    if not PROGRAMS.exists() and subprocess.call([uv, "venv", "--quiet", "--python", python], cwd=ROOT):
        sys.exit("graphkb needs Python 3.11 to 3.14, and none of those could be found or fetched; install one.")
    print("Installing what is missing into .venv", file=sys.stderr)
    run(uv, "pip", "install", "--quiet", "--python", ".venv", "--constraint", "constraints.txt", "-e", *more)


def main(words):
    """Run the tests, the linters or a graphkb command."""
    if words[:1] == ["test"]:
        install(".[cluster,mcp]", "--group", "test")
        run(PROGRAMS / "pytest", *(words[1:] or TWO_WORKERS))
    elif words == ["lint"]:
        install(".[cluster,mcp]", "--group", "lint")
        for program, *options in LINTERS:
            run(PROGRAMS / program, *options)
    else:
        install(".")
        run(PROGRAMS / "graphkb", *words, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
