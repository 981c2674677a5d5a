"""Install from a wheel and from the git repository, under a path with spaces and accents, and run the demo there.

It needs uv on the PATH, and tries the last commit.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from common import arguments, show, size_gb, timed

ROOT = Path(__file__).resolve().parents[1]


def run(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def demo_from(source):
    with tempfile.TemporaryDirectory(prefix="Zoë's stüdy ") as name:
        folder = Path(name)
        run("uv", "venv", "--quiet", cwd=folder)
        run("uv", "pip", "install", "--quiet", "--compile-bytecode", source(folder), cwd=folder)
        show("the environment, with its bytecode", f"{size_gb(folder / '.venv')} GB")
        graphkb = [folder / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "graphkb", "--home", folder / "hôme"]
        options = {"cwd": folder, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
        try:
            summary, seconds = timed(lambda: run(*graphkb, "demo", **options))
            show(summary.strip().splitlines()[0][:60], f"{seconds:.0f} s")
            show("--help", f"{timed(lambda: run(*graphkb, '--help', **options))[1]:.2f} s")
        finally:
            run(*graphkb, "db", "stop", **options)


def wheel(folder):
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run("uv", "build", "--quiet", "--out-dir", folder, folder / "clone")
    return next(folder.glob("*.whl"))


if __name__ == "__main__":
    parts = {"wheel": lambda _: demo_from(wheel), "git": lambda _: demo_from(lambda _: f"git+{ROOT.as_uri()}")}
    arguments(__doc__, parts, needs_data=False)
