"""The tests share two real servers: one that is emptied before each test, and one that holds the demo."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from helpers import GOAL, HOSTILE, JAZZ, TWO_TOPICS, commute, empty, fixes_csv, logged, posts, small_wiki, write_file
from hypothesis import HealthCheck, settings

from graphkb import KnowledgeBase
from graphkb.cli.main import main
from graphkb.core.progress import Reporter
from graphkb.server import config, java

settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker builds the demo and runs every test that reads it. It starts at once, since that takes longest."""
    items.sort(key=lambda item: "demo" not in item.fixturenames)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("demo" if "demo" in item.fixturenames else item.path.stem))


class Notes(Reporter):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)

    def __contains__(self, words):
        return any(words in note for note in self.notes)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session", autouse=True)
def _no_home_of_the_developer(tmp_path_factory):
    os.environ["GRAPHKB_HOME"] = str(tmp_path_factory.mktemp("unused"))


@pytest.fixture(scope="session", autouse=True)
def _quick_java():
    """The servers do too little for Java's optimising compiler to pay.

    Without it, Java keeps a fifth of its usual room for compiled code, which a shared server fills.
    """
    java.OPTIONS += ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"]


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").exists():
        pytest.skip("the shared data is absent")
    return folder


@pytest.fixture(scope="session")
def _server(tmp_path_factory):
    with KnowledgeBase(tmp_path_factory.mktemp("shared") / "hôme one") as kb:
        # Each test empties the graph, and Neo4j would plan every query again for the new counts.
        with pytest.MonkeyPatch.context() as patch:
            usual, plans_stay = config.server_settings, {"dbms.cypher.min_replan_interval": "1h"}
            patch.setattr(config, "server_settings", lambda *given: usual(*given) | plans_stay)
            kb.db.start()
        yield kb.home
        kb.db.stop()


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def kb(_server, notes):
    with KnowledgeBase(_server, notes) as kb:
        (kb.home / "graphkb.toml").unlink(missing_ok=True)
        empty(kb)
        notes.notes.clear()
        yield kb


@pytest.fixture
def wipe(kb):
    return lambda: empty(kb)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Tests only read it."""
    with KnowledgeBase(tmp_path_factory.mktemp("demo") / "home") as kb:
        kb.demo()
        yield kb
        kb.db.stop()


@pytest.fixture
def spare(tmp_path, notes):
    """A home of the test's own."""
    with KnowledgeBase(tmp_path / "spare", notes) as kb:
        yield kb
        kb._store.server.stop()


@pytest.fixture
def cli(capsys):
    def run(home, *words):
        capsys.readouterr()
        try:
            status = main(["--home", str(getattr(home, "home", home)), *map(str, words)])
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    return lambda name, content: write_file(tmp_path / name, content)


@pytest.fixture
def cohort(write):
    texts = [f"{text} number {n} #tag{n % 2}" for n in range(60) for text in (JAZZ, GOAL)]
    write(
        "in/p.jsonl",
        [row for user in ("ada", "ben", "cy") for row in posts(user, *(f"{text} {user}" for text in texts))],
    )
    write("in/f.csv", fixes_csv(logged(commute(4), interval_s=60)))
    return small_wiki(write, "in/tinywiki").parent


BROWSERS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
_UNFIT = {}


def pytest_runtest_setup(item):
    """A browser that cannot be driven is skipped before the test's home is made."""
    if reason := _UNFIT.get(getattr(item, "callspec", None) and item.callspec.params.get("page")):
        pytest.skip(reason)


@pytest.fixture(params=BROWSERS)
def page(request):
    """A headless browser. Requests that would leave the machine are recorded in `page.outside`, and stopped."""
    from playwright.sync_api import Error, sync_playwright

    name = request.param
    if not (program := next(filter(None, map(shutil.which, BROWSERS[name])), None)):
        pytest.skip(f"no {name} on the PATH")
    flags = [f"--disable-{each}" for each in ("gpu", "quic", "background-networking", "component-update", "sync")]
    options = {"channel": "moz-firefox"} if name == "firefox" else {"args": flags}
    with sync_playwright() as playwright, playwright[name].launch(executable_path=program, **options) as browser:
        try:
            page = browser.new_page(viewport={"width": 1300, "height": 900}, has_touch=name == "chromium")
        except Error as error:
            # A stock Firefox is driven over WebDriver BiDi, of which Playwright may need more than it has.
            if name != "firefox" or "unknown command" not in error.message:
                raise
            _UNFIT[name] = f"this Playwright cannot drive this Firefox: {error.message.splitlines()[0]}"
            pytest.skip(_UNFIT[name])
        page.outside, page.errors = [], []
        page.route(
            lambda url: not url.startswith(("file:", "http://127.0.0.1:")),
            lambda route: (page.outside.append(route.request), route.abort()),
        )
        page.on("pageerror", lambda error: page.errors.append(error.message))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        yield page


@pytest.fixture
def hostile(kb, write):
    """A home whose texts try to run in a browser, and which has a post that is not public."""
    log = fixes_csv(logged(commute(3), interval_s=120), "<b>ada</b>")
    private = posts("ben", "secret jazz on the saxophone #hush", public=False)
    kb.load(
        small_wiki(write),
        write("a.jsonl", posts("<b>ada</b>", f"{JAZZ} {HOSTILE}", GOAL) + private),
        write("f.csv", log),
    )
    kb.analyze()
    return kb


@pytest.fixture
def two(kb, write):
    kb.load(small_wiki(write))
    return write("two.toml", TWO_TOPICS)
