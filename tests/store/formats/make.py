"""Write an invented home, its backup, a classifier, a key file, and what graphkb answers about them.

python tests/store/formats/make.py FOLDER

Run it with the released graphkb of each stored format, and keep the folders: every later version must open them.
Before that, extend it by whatever the format brought.
"""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

import exports
from helpers import GOAL, JAZZ, TWO_TOPICS, command_line, commute, fixes_csv, logged, posts, small_wiki, write_file
from maps import write_map

QUESTIONS = [
    "users",
    "posts",
    "fixes",
    "visits",
    "places",
    "correct list",
    "profile",
    "similar",
    "users --pseudonymise {key}",
    "places --pseudonymise {key}",
    "query analyses",
    "loads",
    "marks",
    "trips",
    "ties",
    "panel",
    "posts --pseudonymise {key}",
]
# The password is made anew, and the rest comes from the shared cache or is made again.
LEFT_OUT = ("neo4j/password", "neo4j/plugins", "neo4j/logs", "neo4j/conf", "neo4j/run", "fitted/embeddings", "locks/")


def main(target, work):
    home, key = work / "home", target / "study.key"

    def write(name, content):
        return write_file(work / name, content)

    def graphkb(*words):
        return subprocess.run(command_line(home, *words), check=True, stdout=subprocess.PIPE, text=True).stdout

    direct = exports.toot(2, "Only for you: the door code", to=["https://m.example/users/pia"])
    graphkb(
        "load",
        small_wiki(write),
        write("ada.jsonl", posts("ada", JAZZ, GOAL, source="x", account_id="1")),
        write("ada-fixes.csv", fixes_csv(logged(commute(3), interval_s=600))),
        write("checkins.csv", "user,time,venue\nada,2025-03-03T12:00Z,Office\n"),
        write("news.csv", "title,time,source\nBridge reopens,2025-03-01,Courier\n"),
        write("outbox.json", exports.outbox(exports.toot(1, GOAL), direct)),
    )
    facebook = [{"timestamp": 1714730400, "data": [{"post": "A saxophone solo for my friends"}]}]
    graphkb("load", write("your_posts_1.json", json.dumps(facebook)), "--user", "ben")
    graphkb("load", write("ben.csv", f"time,text\n2025-03-04 10:00,{GOAL}\n"), "--user", "ben")
    graphkb("users", "timezone", "ben", "Asia/Tokyo")
    graphkb("load", write_map(work / "town.osm.pbf", ({"amenity": "library", "name": "Quill Library"}, 2000, 0, 60)))
    graphkb(
        "load", write("cy.jsonl", posts("cyril", JAZZ, f"@ada {GOAL}", "Too late to count", step=86_400, source="x"))
    )
    graphkb("users", "rename", "cyril", "cy")
    people = "user,group,age,consent_from,consent_until\nada,app,31,,\ncy,control,44,2025-03-01,2025-03-04\n"
    graphkb("users", "attributes", write("people.csv", people), "--yes")
    graphkb("analyze", "--topics", write("two.toml", TWO_TOPICS), "--place-size", 150)
    first, second = (post["id"] for post in posts("ada", JAZZ, GOAL))
    graphkb("mark", first, "right", "music")
    graphkb("mark", second, "wrong", "music")
    graphkb("train", write("labels.csv", "text,label\nA corner kick,sports\n"), "--save", target / "classifier.npz")
    nest = next(row["place"] for row in json.loads(graphkb("places", "--format", "json")) if row["role"] == "home")
    graphkb("correct", "name", nest, "Nest")
    graphkb("db", "backup", target / "backup.zip")
    graphkb("query", "--write", "MATCH (u:User {name: 'ada'}) SET u.arm = 'control' CREATE (u)-[:CODED_AS]->(:Code)")
    graphkb("report", "ben")
    graphkb("analyze")
    answers = {each: json.loads(graphkb(*each.format(key=key).split(), "--format", "json")) for each in QUESTIONS}
    answers["classify"] = json.loads(graphkb("classify", JAZZ, "--format", "json"))
    answers["inputs"] = json.loads(graphkb("manifest"))["inputs"]
    (target / "answers.json").write_text(json.dumps(answers, separators=(",", ":")) + "\n")
    graphkb("db", "stop")
    with zipfile.ZipFile(target / "home.zip", "w", zipfile.ZIP_LZMA) as archive:
        for file in sorted(home.rglob("*")):
            if file.is_file() and not (name := file.relative_to(home).as_posix()).startswith(LEFT_OUT):
                archive.write(file, name)


with tempfile.TemporaryDirectory() as folder:
    Path(sys.argv[1]).mkdir(exist_ok=True)
    main(Path(sys.argv[1]).resolve(), Path(folder))
