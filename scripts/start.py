"""Set up `.venv` with the pinned versions, and run something in it. It needs nothing but Python with pip.

python3 scripts/start.py demo        any graphkb command
python3 scripts/start.py test        the tests; further arguments go to pytest
python3 scripts/start.py lint        ruff, mypy and the import rules
"""

import os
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
    uv = find_uv()
    if not PROGRAMS.exists():
        run(uv, "venv", "--quiet", "--python", sys.executable if sys.version_info >= (3, 11) else "3.11")
    print("Installing what is missing into .venv", file=sys.stderr)
    run(uv, "pip", "install", "--quiet", "--python", ".venv", "--constraint", "constraints.txt", "-e", *more)


def main(words):
    """Run the tests, the linters or a graphkb command."""
    if words[:1] == ["test"]:
        install(".[cluster]", "--group", "test")
        run(PROGRAMS / "pytest", *(words[1:] or TWO_WORKERS))
    elif words == ["lint"]:
        install(".[cluster]", "--group", "lint")
        for program, *options in LINTERS:
            run(PROGRAMS / program, *options)
    else:
        install(".")
        run(PROGRAMS / "graphkb", *words, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
