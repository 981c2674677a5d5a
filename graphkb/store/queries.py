"""The query files in `cypher/`, and what their headers say."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import takewhile
from typing import Any

from graphkb.core.errors import GraphkbError, one_of

_PARAMETER = re.compile(r"Parameter \$(\w+): (.*?)\.? (Example|Default): (.*)")
_MOST = 10**9
_WANTED = {int: f"a whole number from 1 to {_MOST:,}", bool: "true or false", str: "a text"}


@dataclass(frozen=True)
class Parameter:
    """One parameter of a query, as its header describes it."""

    name: str
    meaning: str
    example: Any
    optional: bool
    """Whether the example is also the default."""

    def checked(self, value: Any) -> Any:
        """Return a value that is of the example's kind, and one of the choices if `meaning` quotes any."""
        if value is None and "null" in self.meaning:
            return None
        if choices := re.findall(r'"(\w+)"', self.meaning):
            return one_of(self.name, str(value).strip().lower(), choices)
        kind = type(self.example)
        if kind in _WANTED and (type(value) is not kind or (kind is int and not 1 <= value <= _MOST)):
            raise GraphkbError(f"{self.name} must be {_WANTED[kind]}, not {value!r}")
        return value


@dataclass(frozen=True)
class Query:
    """A Cypher file, with what its header says."""

    name: str
    text: str
    purpose: str
    parameters: tuple[Parameter, ...]
    returns: str

    @property
    def question(self) -> str:
        """The first sentence of its purpose."""
        return self.purpose.partition("? ")[0].rstrip("?") + "?"

    @property
    def body(self) -> str:
        """The Cypher without its header."""
        return self.text.partition("\n\n")[2].strip()

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Check parameters against the header, and fill in the defaults."""
        for name in given:
            if not self.parameters:
                raise GraphkbError(f"{self.name} takes no parameters")
            one_of(f"parameter of {self.name}:", name, [parameter.name for parameter in self.parameters])
        for parameter in self.parameters:
            if not parameter.optional and parameter.name not in given:
                example = parameter.example if isinstance(parameter.example, str) else json.dumps(parameter.example)
                raise GraphkbError(f"{self.name} needs {parameter.meaning}, as in --param {parameter.name}={example!r}")
        return {each.name: each.checked(given.get(each.name, each.example)) for each in self.parameters}


@cache
def query_text(path: str) -> str:
    """Return the text of the file at this path under `cypher`."""
    return resources.files("graphkb.cypher").joinpath(*f"{path}.cypher".split("/")).read_text(encoding="utf-8")


def parse_query(name: str, text: str) -> Query:
    """Read a query's purpose, parameters and columns from the comments at its start."""
    header = [line[2:].strip() for line in takewhile(lambda line: line.startswith("//"), text.splitlines())]
    found = [match for line in header if (match := _PARAMETER.fullmatch(line))]
    return Query(
        name,
        text,
        purpose=" ".join(takewhile(lambda line: not line.startswith(("Parameter ", "Returns:")), header)),
        parameters=tuple(Parameter(match[1], match[2], json.loads(match[4]), match[3] == "Default") for match in found),
        returns=next((line.removeprefix("Returns:").strip() for line in header if line.startswith("Returns:")), ""),
    )


@cache
def catalogue() -> dict[str, Query]:
    """The analysts' queries by name."""
    files = resources.files("graphkb.cypher").joinpath("catalogue").iterdir()
    names = sorted(file.name.removesuffix(".cypher") for file in files if file.name.endswith(".cypher"))
    return {name: parse_query(name, query_text(f"catalogue/{name}")) for name in names}
