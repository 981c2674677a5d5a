"""The commands, which follow from the methods."""

import inspect
import shlex
import subprocess
import sys

import pytest
from docstring_parser import parse
from helpers import ROOT

from graphkb import GraphkbError, KnowledgeBase
from graphkb.api.database import Database
from graphkb.api.evaluation import Evaluation, Study
from graphkb.api.operations import OPERATIONS
from graphkb.cli.main import app
from graphkb.cli.options import FLAGS

PUBLIC = [
    method
    for group in (KnowledgeBase, Database, Evaluation, Study)
    for name, method in inspect.getmembers(group, inspect.isfunction)
    if not name.startswith("_")
]


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_every_option_has_a_help_and_every_argument_a_parameter(operation):
    assert [name for name, option in operation.options.items() if not option.help] == []
    assert {word.lower() for word in operation.usage.split() if word.isupper()} <= operation.options.keys()


def test_the_manual_gives_both_names_where_an_option_has_two():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [name for name, flag in FLAGS.items() if f"`{flag}`, in Python `{name}`" not in manual] == []


@pytest.mark.parametrize("method", PUBLIC, ids=lambda method: method.__qualname__)
def test_a_method_names_its_options_and_says_what_it_returns(method):
    signature, docstring = inspect.signature(method), parse(method.__doc__)
    assert all(each.kind != each.VAR_KEYWORD for each in signature.parameters.values())
    assert {each.arg_name for each in docstring.params} <= signature.parameters.keys()
    assert bool(docstring.returns) == (signature.return_annotation not in (None, "None"))


def test_every_method_but_a_few_has_a_command():
    others = {method.__name__ for method in PUBLIC if method not in [each.method for each in OPERATIONS.values()]}
    assert others == {
        "close",
        "classifier",
        "repository",
        "read_parameters",
        "correct",
        "correct_link",
        "correct_interest",
        "merge_users",
        "stream",
        "pages",
        "code",
        "collecting",
        "programs",
        "grant",
    }


@pytest.mark.parametrize(
    ("line", "method", "arguments", "options"),
    [
        (
            "analyze --enrichment none --method T --method thesis",
            "analyze",
            (),
            {"enrichment": "none", "method": ["T", "thesis"]},
        ),
        (
            "load a --column text=X=1 b --column time=Y --user null",
            "load",
            ("a", "b"),
            {"columns": {"text": "X=1", "time": "Y"}, "user": "null"},
        ),
        ("classify '- one' '[2]'", "classify", ("- one", "[2]"), {}),
        ("posts -- -ada", "posts", (), {"user": "-ada"}),
        ("users merge a b c", "merge_users", ("a", "b"), {"into": "c"}),
    ],
)
def test_words_reach_the_method_as_they_were_typed(cli, monkeypatch, tmp_path, line, method, arguments, options):
    calls = []

    def record(_, *given, **named):
        calls.append((given, {name: value for name, value in named.items() if value}))
        raise GraphkbError("enough")

    monkeypatch.setattr(KnowledgeBase, method, record)
    assert (cli(tmp_path, *shlex.split(line)).status, calls) == (1, [(arguments, options)])


def test_the_shell_completes_commands_and_options(tmp_path):
    (tmp_path / "script").write_text(app.generate_completion(shell="bash"))

    def completed(*words):
        typed = f"COMP_WORDS=(graphkb {' '.join(words)}); COMP_CWORD={len(words)}"
        ask = f"source ./script; {typed}; _graphkb; echo ${{COMPREPLY[*]}}"
        return subprocess.run(
            ["bash", "-c", ask], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout.split()

    assert (completed("unl"), completed("load", "--time")) == (["unload"], ["--timezone"])


def test_help_imports_nothing_heavy():
    script = "import sys; from graphkb.cli.main import main; main(['--help']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"neo4j", "numpy", "polars", "psutil"}.isdisjoint(modules)
