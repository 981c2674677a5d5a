"""The public API."""

from pathlib import Path
from typing import Self

from graphkb.api.coding import Coding
from graphkb.api.database import Database
from graphkb.api.evaluation import Evaluation, Study
from graphkb.api.finding import Finding
from graphkb.api.granting import Granting
from graphkb.api.interests import Interests
from graphkb.api.live import Live
from graphkb.api.people import People
from graphkb.api.querying import Querying
from graphkb.api.recommending import Recommending
from graphkb.api.running import Running
from graphkb.api.studies import Studies
from graphkb.api.tables import Tables
from graphkb.api.texts import Texts
from graphkb.core.progress import Reporter
from graphkb.core.types import StrPath


class KnowledgeBase(
    Running, Studies, Coding, Tables, Interests, Texts, Finding, Querying, People, Live, Recommending, Granting
):
    """A home folder and its graph. There is a method for each command, with its options as keyword arguments.

    The server starts when it is first needed, and keeps running after `close`. Several threads may use one
    knowledge base. Those that change it take turns.

    Args:
        home: The folder. By default it is `GRAPHKB_HOME`, else in your data folder.
        reporter: Gets messages and progress. By default, messages go to the `graphkb` logger.
        pseudonymise: A key file for every method that takes one. Methods that cannot hide names are then refused.
        stored: Read the stored results, and say how old they are, in place of first working out what is out of date.
    """

    def __init__(
        self,
        home: StrPath | None = None,
        reporter: Reporter | None = None,
        pseudonymise: StrPath | None = None,
        *,
        stored: bool = False,
    ) -> None:
        from graphkb.ingest.opening import Opening
        from graphkb.store.home import Home
        from graphkb.store.store import Store

        super().__init__(Store(Home(home), reporter or Reporter(), Opening(), stored), pseudonymise)
        self._pseudonyms(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error:
            self._store.recover(error)
        self.close()

    def close(self) -> None:
        """Close the connection to the server. The next method opens it again."""
        self._store.close()

    @property
    def home(self) -> Path:
        """The home folder."""
        return self._store.home.path

    @property
    def db(self) -> Database:
        """The methods of the `db` commands."""
        return Database(self._store)

    @property
    def evaluate(self) -> Evaluation:
        """The methods of the `evaluate` commands."""
        return Evaluation(self._store, self._key_file)

    @property
    def study(self) -> Study:
        """The methods of the `study` commands."""
        return Study(self._store, self._key_file)
