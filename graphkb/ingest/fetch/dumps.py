"""Wikimedia's dumps of a wiki: the newest run that is complete, checked against its sums."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import requests

from graphkb.core.downloads import patient_session
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter
from graphkb.ingest.fetch.download import NotFound, Refused, download

DUMPS = "https://dumps.wikimedia.org"
MIRROR_VARIABLE, CONTACT_VARIABLE = "GRAPHKB_DUMPS_URL", "GRAPHKB_CONTACT"
# The XML has the texts. The tables add the categories that templates give, and which categories are hidden.
_TEXTS = "pages-articles.xml.bz2"
_TABLES = [f"{name}.sql.gz" for name in ("page", "categorylinks", "linktarget", "page_props")]
_EXPORTS = "other/mediawiki_content_current"
_RUNS_TRIED = 6


class _File(NamedTuple):
    url: str
    algorithm: str
    digest: str


class Dumps:
    """One wiki on Wikimedia's server or a mirror. Only Wikimedia is told the user's contact."""

    def __init__(self, wiki: str, url: str | None, reporter: Reporter) -> None:
        self._wiki, self._reporter = wiki, reporter
        self._base = (url or os.environ.get(MIRROR_VARIABLE) or DUMPS).rstrip("/")
        self._own = urlsplit(self._base).netloc == urlsplit(DUMPS).netloc
        self._contact = os.environ.get(CONTACT_VARIABLE) if self._own else None
        if self._contact and not (self._contact.isascii() and self._contact.isprintable()):
            raise GraphkbError(f"{CONTACT_VARIABLE} is an address for mail or on the web, in plain letters")

    def fetch(self, folder: Path) -> list[Path]:
        """Download the files into a folder, unless they are there, and remove those of earlier runs."""
        try:
            return self._fetch(folder)
        except Refused as error:
            contact = f"put your e-mail address in {CONTACT_VARIABLE}, as Wikimedia asks, or " * self._own
            raise GraphkbError(f"{error}; {contact}name a mirror in {MIRROR_VARIABLE}") from error

    def _fetch(self, folder: Path) -> list[Path]:
        dates = self._listed(f"{self._base}/{self._wiki}/", r"\d{8}")
        if not dates:
            return self._latest(folder)
        if not (run := next(self._complete_runs(dates), None) or self._export_alone()):
            raise GraphkbError(
                f"{self._base} has no complete dump of {self._wiki} among its last {len(dates)}; try again in some days"
            )
        files = [self._verified(each, folder / each.url.rpartition("/")[2]) for each in run]
        for earlier in set(folder.glob(f"{self._wiki}-*")) - set(files):
            earlier.unlink()
        return files

    def _get(self, url: str) -> requests.Response | None:
        try:
            with patient_session(self._reporter, self._contact) as session:
                reply = session.get(url, timeout=60)
            # Only mirrors forbid what they merely do not list.
            if reply.status_code == requests.codes.forbidden and self._own:
                raise Refused(reply)
            if reply.status_code in (requests.codes.not_found, requests.codes.forbidden):
                return None
            reply.raise_for_status()
        except requests.RequestException as error:
            raise GraphkbError(f"could not download {url} ({str(error)[:200]})") from error
        return reply

    def _listed(self, url: str, pattern: str) -> list[str]:
        """The newest dated folders in an index."""
        reply = self._get(url)
        return sorted(set(re.findall(rf'href="(?:[^"]*/)?({pattern})/?"', reply.text if reply else "")), reverse=True)[
            :_RUNS_TRIED
        ]

    def _complete_runs(self, dates: list[str]) -> Iterator[list[_File]]:
        for date in dates:
            folder = f"{self._base}/{self._wiki}/{date}"
            try:
                jobs = reply.json()["jobs"] if (reply := self._get(f"{folder}/dumpstatus.json")) else {}
                done = {
                    name.removeprefix(f"{self._wiki}-{date}-"): _File(f"{folder}/{name}", "sha1", about["sha1"])
                    for job in jobs.values()
                    for name, about in (job.get("files", {}) if job["status"] == "done" else {}).items()
                    if "sha1" in about
                }
                coming = any(
                    job["status"] in ("waiting", "in-progress")
                    for name, job in jobs.items()
                    if name.startswith("articlesdump") or f"{self._wiki}-{date}-{_TEXTS}" in job.get("files", ())
                )
            except (ValueError, KeyError, TypeError, AttributeError):
                continue
            if done.keys() >= set(_TABLES):
                # Texts that are still being made are waited for. Any others are in the newer export.
                month = f"{date[:4]}-{date[4:6]}-01"
                if texts := [done[_TEXTS]] if _TEXTS in done else [] if coming else self._exported(month):
                    if date != dates[0]:
                        self._reporter.note(f"The newest complete dump of {self._wiki} is that of {date}.")
                    yield [*texts, *map(done.__getitem__, _TABLES)]

    def _export_alone(self) -> list[_File]:
        months = self._listed(f"{self._base}/{_EXPORTS}/{self._wiki}/", r"\d{4}-\d\d-\d\d")
        if texts := next(filter(None, map(self._exported, months)), []):
            self._reporter.note(
                f"No dump of {self._wiki} has all its tables, so only the texts are taken. "
                "The categories that templates add are missing."
            )
        return texts

    def _exported(self, month: str) -> list[_File]:
        """A monthly export, which has its sums only once it is complete."""
        folder = f"{self._base}/{_EXPORTS}/{self._wiki}/{month}/xml/bzip2"
        listed = reply.text if (reply := self._get(f"{folder}/SHA256SUMS")) else ""
        sums = re.findall(rf"(?m)^([0-9a-f]{{64}}) +\*?(?:\./)?({self._wiki}-[\w-]+\.xml\.bz2)\s*$", listed)
        return [_File(f"{folder}/{name}", "sha256", digest) for digest, name in sums]

    def _verified(self, file: _File, target: Path) -> Path:
        def is_sound() -> bool:
            with target.open("rb") as stream:
                return hashlib.file_digest(stream, file.algorithm).hexdigest() == file.digest

        if not (target.exists() and is_sound()):
            target.unlink(missing_ok=True)
            download(file.url, target, self._reporter, contact=self._contact)
            if not is_sound():
                target.unlink()
                raise GraphkbError(f"{file.url} does not match its checksum, and was deleted; run the command again")
        return target

    def _latest(self, folder: Path) -> list[Path]:
        """Some mirrors have nothing else."""
        files = []
        for ending in (_TEXTS, *_TABLES):
            name = f"{self._wiki}-latest-{ending}"
            try:
                files.append(
                    download(
                        f"{self._base}/{self._wiki}/latest/{name}", folder / name, self._reporter, contact=self._contact
                    )
                )
            except NotFound as error:
                if ending == _TEXTS:
                    raise
                self._reporter.note(f"Going on without {name}: {error}")
        self._reporter.note(
            f"{self._base} lists no dated dumps, so its latest files were taken, with no date and no checksum."
        )
        return files
