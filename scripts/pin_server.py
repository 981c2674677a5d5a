"""Resolve the server's jars with Maven, and write their paths and SHA-256 sums to graphkb/server/jars.txt.

For maintainers, after a change of version in ROOTS or in graphkb/server/runtime.py. Needs `mvn` on the PATH:

    python scripts/pin_server.py
"""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

GDS_ARTIFACTS = ["proc", "proc-sysinfo", "opengds-extension", "open-model-catalog", "open-write-services"]
ROOTS = [
    ("org.neo4j", "neo4j", "5.26.30"),
    ("org.neo4j.client", "neo4j-browser", "5.24.0"),
    *(("org.neo4j.gds", artifact, "2.13.9") for artifact in GDS_ARTIFACTS),
]
TARGET = Path(__file__).parent.parent / "graphkb" / "server" / "jars.txt"


def main() -> None:
    """Resolve the jars with Maven, and write their hashes."""
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version></dependency>"
        for group, artifact, version in ROOTS
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>graphkb</groupId><artifactId>server</artifactId>"
            f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
        )
        repository = folder / "repository"
        options = [f"-Dmaven.repo.local={repository}", "-Dmdep.outputFile=classpath", "-DincludeScope=runtime"]
        subprocess.run(["mvn", "-B", "-q", *options, "dependency:build-classpath"], cwd=folder, check=True)
        jars = sorted(Path(entry) for entry in (folder / "classpath").read_text().split(os.pathsep))
        lines = [
            f"{jar.relative_to(repository).as_posix()} {hashlib.sha256(jar.read_bytes()).hexdigest()}\n"
            for jar in jars
            if jar.suffix == ".jar"
        ]
    TARGET.write_text("".join(lines))
    print(f"Pinned {len(lines)} jars in {TARGET}")


if __name__ == "__main__":
    main()
