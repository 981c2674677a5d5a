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
    answers = (*blocks("python.md", "text"), "... 2025-03-01 19:15:00 UTC ...", "... music ...", "music ...")
    for example, expected in zip(blocks("python.md", "python"), answers, strict=True):
        exec(example, {})
        assert shows(expected, printed := capsys.readouterr().out), printed


NUMBER = r"-?\d[\d,]*(?:\.\d+)?"
LOOSE = {
    r"\s*\.\.\.\s*": ".*?",
    # Ids, ports and the times of loading differ from one home to the next.
    r"\b[lp][0-9a-f]{9,}\b|(?<=127\.0\.0\.1:)\d+|\d{4}-\d\d-\d\dT[\d:]+Z": r"[\w:-]+",
    r"(?<![\w.:/-])-?\d{1,3}(?:,\d{3})+(?![\w:/-]|\.\d)|(?<![\w.:/-])-?\d+(?:\.\d+)?(?![\w:/-]|\.\d)": f"({NUMBER})",
    r"[\s─]+": r"[\s─]+",
}


def shows(shown, printed):
    """`...` stands for anything. Spacing may differ, and numbers a little, as between processors."""
    pattern, figures, end = "", [], 0
    for found in re.finditer("|".join(f"({sign})" for sign in LOOSE), shown := shown.strip()):
        stand_in = list(LOOSE.values())[found.lastindex - 1]
        pattern, end = pattern + re.escape(shown[end : found.start()]) + stand_in, found.end()
        figures += [found[0]] * (NUMBER in stand_in)
    if not (match := re.fullmatch(pattern + re.escape(shown[end:]), printed.strip(), re.S)):
        return False
    manual, real = ([float(each.replace(",", "")) for each in some] for some in (figures, match.groups()))
    return real == pytest.approx(manual, rel=0.02, abs=0.02)


def test_a_wrong_figure_in_the_manual_is_noticed():
    printed = "ada  p0123456789abcdef  2025-03-03  1,335  0.824\nben"
    shown = "ada pfedcba9876543210 2025-03-03 1,335 0.829 ..."
    assert shows(shown, printed)
    for right, wrong in (("03-03", "03-04"), ("1,335", "1,535"), ("0.829", "0.729"), ("0.829", "-0.829")):
        assert not shows(shown.replace(right, wrong), printed)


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
        assert shows(shown, printed), f"{line}\n{printed}"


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
    absent |= {"CrossPost", "AwaitedUser", "Clarification", "CLARIFIED", "Omission", "LEFT_OUT", "Description"}
    assert set(documented) - set(held) <= absent
    held["User"] -= {"arm", "age"}
    assert {
        name: keys - documented.get(name, set())
        for name, keys in held.items()
        if name not in documented or keys - documented[name]
    } == {}
