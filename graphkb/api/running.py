"""The whole job in one step: run and demo."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from graphkb.api.analysis import Analysis
from graphkb.api.consent import Consent
from graphkb.api.loading import Loading
from graphkb.api.operations import operation
from graphkb.api.sharing import Sharing
from graphkb.core.results import RunReport
from graphkb.core.times import Moment
from graphkb.core.types import Records, StrPath


class Running(Loading, Analysis, Sharing, Consent):
    """The methods that load, analyse and write in one go."""

    @operation("run PATHS", writes=True)
    def run(
        self,
        *paths: StrPath | Records,
        out: StrPath | None = None,
        user: str | None = None,
        user_from_folder: bool = False,
        columns: Mapping[str, str] | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        replace_wiki: bool = False,
        news: bool = False,
        readmit: bool = False,
        activity: bool = False,
        profile: str | None = None,
        descriptions: bool = False,
        only: str | None = None,
        refit: bool = False,
        scheduler: str | None = None,
        entities: str | None = None,
        place_size_m: float | None = None,
        topics: StrPath | None = None,
        method: str | Sequence[str] | None = None,
        model: str | None = None,
        enrichment: str | None = None,
        cutoff: str | None = None,
        news_days: float | None = None,
        news_part: str | None = None,
        agree: Callable[[str], bool] = lambda _: False,
    ) -> RunReport:
        """Load, analyse, and write the profiles and the report.

        It takes the options of `load` and of `analyze`.

        Args:
            paths: Files, folders or zips.
            out: The folder to write to. The default is `exports` in the home folder.
            agree: Is asked whether to download a wiki, if there are posts and none is loaded.

        Returns:
            What was loaded, analysed and written, and how much the knowledge base now holds.
        """
        from graphkb.stages.choosing import Labelling, settings_from
        from graphkb.store.outputs import FOLDER
        from graphkb.store.stages import with_needs

        store = self._store
        # A mistake in these should show before a long load, not after it.
        with_needs([only] if only else [])
        labelling = Labelling(topics, None, model, enrichment, cutoff, news_days, news_part)
        settings_from(store, labelling, method, place_size_m, entities)
        folder = Path(out) if out else store.home.folder(FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        loaded = self.load(
            *paths,
            user=user,
            user_from_folder=user_from_folder,
            columns=columns,
            timezone=timezone,
            date_order=date_order,
            encoding=encoding,
            since=since,
            until=until,
            replace_wiki=replace_wiki,
            news=news,
            readmit=readmit,
            activity=activity,
            profile=profile,
            descriptions=descriptions,
        )
        if not loaded.files:
            return RunReport(loaded, [], {}, [])
        totals = store.graph.read("read/totals")[0]
        if (
            (totals["posts"] or any(file.kind == "activity" for file in loaded.files))
            and not totals["categories"]
            and agree("Download Simple English Wikipedia for better labels?")
        ):
            loaded.failures += self.fetch("simplewiki").failures
        stages = self.analyze(
            only,
            refit=refit,
            scheduler=scheduler,
            entities=entities,
            place_size_m=place_size_m,
            topics=topics,
            method=method,
            model=model,
            enrichment=enrichment,
            cutoff=cutoff,
            news_days=news_days,
            news_part=news_part,
        )
        outputs: dict[str, Callable[[], str]] = (
            {} if only else {"profiles.ttl": self.export, "report.html": self.report}
        )
        written = [self._write(folder / name, make) for name, make in outputs.items()]
        return RunReport(loaded, stages, store.graph.read("read/totals")[0], written)

    @operation("demo", writes=True)
    def demo(self) -> RunReport:
        """Build and analyse an invented cohort, in a home folder of its own.

        Returns:
            What `run` does.
        """
        from graphkb.demo.files import CODEBOOK, PARTICIPANTS, write_demo
        from graphkb.ingest.codebooks import add_codebook
        from graphkb.store.files import DEMO_STUDY

        folder, study = write_demo(self._store), self._store.home.file(DEMO_STUDY)
        add_codebook(self._store, study / CODEBOOK)
        report = self.run(folder, activity=True)
        self.set_attributes(study / PARTICIPANTS)
        return report

    def _write(self, path: Path, make: Callable[[], str]) -> str:
        """Leave a file alone if it is as it was written, from the results that are current now."""
        from importlib.metadata import version

        from graphkb.core.hashing import key_of
        from graphkb.store.outputs import is_current, write_output
        from graphkb.store.stages import STAGES
        from graphkb.store.status import Status

        store = self._store
        results = key_of(
            version("graphkb"), self._key_file, store.users(), *map(Status(store).current, STAGES.values())
        )
        if not is_current(store.home, path, results):
            with store.reporter.task(f"Writing {path.name}"):
                write_output(store.home, path, make(), results)
        return str(path)
