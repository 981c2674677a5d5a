"""Write a small invented backup in today's format. Run it once for each new schema version, and keep the old ones.

python tests/stores/make_store.py
"""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import GOAL, JAZZ, TWO_TOPICS, commute, fixes_csv, logged, posts, small_wiki

from graphkb import KnowledgeBase
from graphkb.store.schema import SCHEMA_VERSION


def main(folder):
    def write(name, content):
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content))
        return path

    with KnowledgeBase(folder / "home") as kb:
        kb.load(
            small_wiki(write),
            write("posts.jsonl", posts("ada", JAZZ, GOAL, source="x", account_id="1")),
            write("fixes.csv", fixes_csv(logged(commute(3), interval_s=600))),
            write("checkins.csv", "user,time,venue\nada,2025-03-03T12:00Z,Office\n"),
            write("news.csv", "title,time\nBridge reopens,2025-03-01\n"),
        )
        kb.analyze(topics=write("two.toml", TWO_TOPICS))
        kb.train(write("labels.csv", "text,label\nA corner kick,sports\n"))
        kb.correct("name", kb.places().filter(role="home")["place"].item(), "Nest")
        kb.db.backup(Path(__file__).with_name(f"schema-{SCHEMA_VERSION}.zip"))
        kb.db.stop()


with tempfile.TemporaryDirectory() as name:
    main(Path(name))
