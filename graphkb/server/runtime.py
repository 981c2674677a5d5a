"""The server's jars, downloaded once into a cache that all homes share."""

import os
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from pathlib import Path, PurePosixPath

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import cache_folder
from graphkb.core.progress import Reporter

NEO4J_VERSION = "5.26.30"
GDS_VERSION = "2.13.9"
MIRROR_VARIABLE = "GRAPHKB_MAVEN_URL"
WEBJARS = {
    "org/webjars/npm/d3/7.9.0/d3-7.9.0.jar": "7ebbb7ec0bff05c40f5b724d12e383837a872f0183c54e443175ac76123d6e05",
    "org/webjars/npm/leaflet/1.9.4/leaflet-1.9.4.jar": (
        "274ef10cc7c094d26caa0e6fc08d4a45ff1a5854d213de69d9d1c08644bc348a"
    ),
}
"""The explorer's libraries for graphs and maps."""


def pinned_jars() -> dict[str, str]:
    """Each jar's path in a Maven repository, and its SHA-256 sum."""
    lines = resources.files("graphkb.server").joinpath("jars.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split() for line in lines)


def install(reporter: Reporter, jars: dict[str, str] | None = None) -> Path:
    """Return the folder that holds `lib/` and `plugins/`, fetching whatever is missing or damaged."""
    import pooch
    from filelock import FileLock

    root = _root()
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / "lock"):
        targets = {path: (root / _place_of(path), sha256) for path, sha256 in (jars or pinned_jars() | WEBJARS).items()}
        missing = {
            path: (file, sha256)
            for path, (file, sha256) in targets.items()
            if not file.exists() or pooch.file_hash(file) != sha256
        }
        if missing:
            _download(missing, root / "partial", reporter)
    return root


def web_libraries(reporter: Reporter) -> dict[str, bytes]:
    """Return the scripts and style sheets of the explorer's libraries, by their names."""
    root = install(reporter, WEBJARS)
    found: dict[str, bytes] = {}
    for path in WEBJARS:
        with zipfile.ZipFile(root / _place_of(path)) as jar:
            wanted = (name for name in jar.namelist() if re.search(r"/dist/(d3\.min\.js|leaflet\.(js|css))$", name))
            found |= {PurePosixPath(name).name: jar.read(name) for name in wanted}
    return found


def _root() -> Path:
    return cache_folder() / f"neo4j-{NEO4J_VERSION}-gds-{GDS_VERSION}"


def browser_jar() -> Path:
    """Return the installed archive that holds Neo4j Browser's files."""
    return _root() / _place_of(next(path for path in pinned_jars() if "/neo4j-browser/" in path))


def _place_of(path: str) -> Path:
    # Artifacts of different groups may share a name, so the group stays in it.
    jar = PurePosixPath(path)
    folder = "webjars" if path in WEBJARS else "plugins" if path.startswith("org/neo4j/gds/") else "lib"
    return Path(folder, f"{jar.parts[-4]}-{jar.name}")


def _download(missing: dict[str, tuple[Path, str]], partial: Path, reporter: Reporter) -> None:
    import pooch
    from jgo.constants import MAVEN_CENTRAL_URL

    from graphkb.core.downloads import patient_session

    session = patient_session(reporter)

    def download(url: str, file: str, _: object) -> None:
        with session.get(url, stream=True, timeout=60) as reply, Path(file).open("wb") as copy:
            if not reply.ok:
                # Pooch would try an error of Requests' again, and the session has waited long enough.
                raise OSError(f"HTTP {reply.status_code} for {url}")
            copy.writelines(reply.iter_content(1 << 16))

    pooch.get_logger().setLevel("ERROR")
    base = (os.environ.get(MIRROR_VARIABLE) or MAVEN_CENTRAL_URL).rstrip("/") + "/"
    shutil.rmtree(partial, ignore_errors=True)
    registry = {path: sha256 for path, (_, sha256) in missing.items()}
    fetcher = pooch.create(partial, base, registry=registry, retry_if_failed=2)

    def fetch(path: str) -> None:
        target = missing[path][0]
        target.parent.mkdir(exist_ok=True)
        (partial / path).parent.mkdir(parents=True, exist_ok=True)
        Path(fetcher.fetch(path, downloader=download)).replace(target)

    with (
        session,
        reporter.task(f"Downloading Neo4j {NEO4J_VERSION}", len(missing)) as advance,
        ThreadPoolExecutor(6) as pool,
    ):
        try:
            for _ in pool.map(fetch, missing):
                advance(1)
        except (OSError, ValueError) as error:
            raise GraphkbError(
                f"could not download Neo4j ({str(error)[:200]}); run the command again to resume, "
                f"or set {MIRROR_VARIABLE} to a Maven mirror"
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)
    shutil.rmtree(partial)
