"""The docs say what the product does."""

import re
import runpy
import shlex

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


@pytest.mark.parametrize("file", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
        target = file.parent / path if path else file
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


def test_the_tutorial_and_the_python_examples_run(demo, cli, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tour").symlink_to(demo.home)
    *lines, last = "".join(blocks("tutorial.md", "sh")).splitlines()
    # The other tests still need the server.
    assert last.endswith("db stop")
    for line in lines:
        _, _, home, *words = shlex.split(line)
        outcome = cli(home, *words)
        assert outcome.status == 0, outcome.err
        assert (tmp_path / words[-1]).stat().st_size if "--out" in words else outcome.out.count("\n") > 1, line
    for example, expected in zip(blocks("python.md", "python"), ("chiara", "music", "music"), strict=True):
        exec(example, {})
        assert expected in capsys.readouterr().out


def test_the_graph_model_names_exactly_what_the_demo_holds(demo):
    rows = re.findall(r"^\| `(.+?)` \| (.*?) \|", page("graph-model.md"), re.M)
    documented = {re.sub(r".*\[:|\].*", "", name): set(re.findall(r"`(\w+)`", properties)) for name, properties in rows}
    nodes = (
        "MATCH (n) UNWIND labels(n) AS name RETURN DISTINCT [name, CASE "
        "WHEN n:Entity AND name <> 'Entity' THEN [] ELSE keys(n) END]"
    )
    links = "MATCH ()-[link]->() RETURN DISTINCT [type(link), keys(link)]"
    held = {}
    for name, keys in column(demo, nodes) + column(demo, links):
        held.setdefault(name, set()).update(keys)
    assert set(documented) - set(held) <= {"Account", "HAS_ACCOUNT", "Correction", "CORRECTED", "Redirect"}
    assert {
        name: keys - documented.get(name, set())
        for name, keys in held.items()
        if name not in documented or keys - documented[name]
    } == {}


def test_every_column_of_the_table_of_people_is_defined(demo):
    named = {"topic_NAME" if name.startswith("topic_") else name for name in demo.users().columns}
    table = page("profiles.md").partition("| Column |")[2]
    assert named == {name for cell in re.findall(r"^\|(.*?)\|", table, re.M) for name in re.findall(r"`(\w+)`", cell)}
