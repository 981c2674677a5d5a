"""The docs say what the product does."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from helpers import ROOT, column

DOCS = ROOT / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.S)


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(ROOT / "scripts/write_docs.py")["pages"]().items():
        assert page(name) == text, "run scripts/write_docs.py"


@pytest.mark.parametrize("file", [*sorted(ROOT.glob("*.md")), *sorted(DOCS.glob("*.md"))], ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
        target = file.parent / path if path else file
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


@pytest.fixture
def homes(demo, kb, tmp_path, monkeypatch):
    """The folder in which the manual's commands run: `tour` holds the demo, and `study` is empty."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tour").symlink_to(demo.home)
    (tmp_path / "study").symlink_to(kb.home)


def test_the_tutorial_and_the_python_examples_run(homes, cli, capsys):
    *lines, last = "".join(blocks("tutorial.md", "sh")).splitlines()
    # The other tests still need the server.
    assert last.endswith("db stop")
    for line in lines:
        _, _, home, *words = shlex.split(line)
        outcome = cli(home, *words)
        assert outcome.status == 0, outcome.err
        assert Path(words[-1]).stat().st_size if "--out" in words else outcome.out.count("\n") > 1, line
    answers = (pattern_of(*blocks("python.md", "text")), "2025-03-01 19:15:00 UTC", "music", "music")
    for example, expected in zip(blocks("python.md", "python"), answers, strict=True):
        exec(example, {})
        assert re.search(expected, capsys.readouterr().out, re.S)


def pattern_of(shown):
    """`...` stands for anything. Numbers and ids may differ, as between processors, and so may the spacing."""
    loose = {r"\s*\.\.\.\s*": ".*", r"\w*\d[\w,.:-]*": r"[\w,.:-]+", r"[\s─]+": r"[\s─]+"}
    pieces = re.split(f"({'|'.join(loose)})", shown.strip())
    return "".join(
        next((pattern for sign, pattern in loose.items() if re.fullmatch(sign, piece)), re.escape(piece))
        for piece in pieces
    )


@pytest.mark.parametrize("name", sorted(file.name for file in DOCS.glob("*.md") if "\n$ graphkb" in page(file.name)))
def test_commands_print_what_the_manual_shows(homes, cli, name):
    examples = [
        each for block in blocks(name, "console") for each in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M)
    ]
    assert examples
    for line, shown in examples:
        _, _, home, *words = shlex.split(line.partition(" > ")[0])
        outcome = cli(home, *words)
        assert outcome.status == 0, outcome.err
        if " > " in line:
            assert outcome.out.count("\n") > 1
            continue
        printed = outcome.out.strip() or outcome.err.splitlines()[-1]
        assert re.fullmatch(pattern_of(shown), printed, re.S), f"{line}\n{printed}"


def test_the_graph_model_names_exactly_what_the_demo_holds(demo):
    rows = re.findall(r"^\| `(.+?)` \| (.*?) \|", page("graph-model.md"), re.M)
    documented = {re.sub(r".*\[:|\].*", "", name): set(re.findall(r"`(\w+)`", properties)) for name, properties in rows}
    nodes = (
        "MATCH (n) UNWIND labels(n) AS name RETURN DISTINCT [name, CASE "
        "WHEN n:Entity AND name <> 'Entity' OR n:Post AND name <> 'Post' THEN [] ELSE keys(n) END]"
    )
    links = "MATCH ()-[link]->() RETURN DISTINCT [type(link), keys(link)]"
    held = {}
    for name, keys in column(demo, nodes) + column(demo, links):
        held.setdefault(name, set()).update(keys)
    absent = {"Account", "HAS_ACCOUNT", "Correction", "CORRECTED", "Redirect", "Deletion", "StatedLeg", "STATED"}
    absent |= {"CrossPost", "AwaitedUser"}
    assert set(documented) - set(held) <= absent
    held["User"] -= {"arm", "age"}
    assert {
        name: keys - documented.get(name, set())
        for name, keys in held.items()
        if name not in documented or keys - documented[name]
    } == {}
