"""Each command's options against its method's."""

import dataclasses
import inspect
import shlex
import subprocess
import sys

import pytest
from docstring_parser import parse

from graphkb import GraphkbError, KnowledgeBase
from graphkb.api.database import Database
from graphkb.api.evaluation import Evaluation, Study
from graphkb.cli.app import METHODS, app

COMMANDS = {command: method for command, method in METHODS.items() if inspect.isfunction(command)}
PUBLIC = [
    method
    for group in (KnowledgeBase, Database, Evaluation, Study)
    for name, method in inspect.getmembers(group, inspect.isfunction)
    if not name.startswith("_")
]
# How something is printed or confirmed, and secrets, which must not be on a command line.
ONLY_IN_COMMANDS, ONLY_IN_METHODS = (
    {"kb", "format", "yes", "no_open"},
    {"self", "format", "agree", "username", "password"},
)


def defaults(function):
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        found |= vars(parameter.default) if dataclasses.is_dataclass(parameter.default) else {name: parameter.default}
    return found


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.__name__)
def test_a_command_has_the_options_and_defaults_of_its_method(command):
    ours, theirs = defaults(command), defaults(COMMANDS[command])
    assert {name: ours[name] for name in ours.keys() - ONLY_IN_COMMANDS} == {
        name: theirs[name] for name in theirs.keys() - ONLY_IN_METHODS
    }


@pytest.mark.parametrize("method", PUBLIC, ids=lambda method: method.__qualname__)
def test_a_method_names_its_options_and_says_what_it_returns(method):
    signature, docstring = inspect.signature(method), parse(method.__doc__)
    assert all(each.kind != each.VAR_KEYWORD for each in signature.parameters.values())
    assert {each.arg_name for each in docstring.params} <= signature.parameters.keys()
    assert bool(docstring.returns) == (signature.return_annotation not in (None, "None"))


def test_every_method_but_a_few_has_a_command():
    others = {method.__name__ for method in PUBLIC if method not in COMMANDS.values()}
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
        ("posts -- -ada", "posts", ("-ada",), {}),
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
