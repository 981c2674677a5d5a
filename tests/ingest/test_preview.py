"""What `load` says of the files that it does not read, and `load --dry-run`."""

from helpers import JAZZ, posts


def test_a_dry_run_shows_how_files_would_be_read_and_makes_no_home(cli, write, tmp_path):
    write("study/p1 (by mail)/walk.csv", "When;Latitude;Longitude\n2025-03-01 10:00;45,5;9\nnever;45;9\n")
    write("study/p2/posts.jsonl", posts("ada", JAZZ))
    options = [
        "load",
        tmp_path / "study",
        "--user-from-folder",
        "--column",
        "time=When",
        "--timezone",
        "Europe/Rome",
        "--dry-run",
    ]
    walk = cli(tmp_path / "home", *options, "--format", "json").json[0]
    assert (walk["kind"], walk["users"], walk["columns"]) == (
        "fixes",
        ["p1 (by mail)"],
        {"time": "When", "lat": "Latitude", "lon": "Longitude"},
    )
    assert walk["records"] == [{"time": "2025-03-01T09:00:00Z", "utc_offset_min": 60, "lat": 45.5, "lon": 9}]
    printed = cli(tmp_path / "home", *options)
    assert all(
        words in printed.out for words in ("Europe/Rome", "lat=Latitude", "Would skip line 3: unreadable time 'never'")
    )
    assert not (tmp_path / "home").exists()


def test_load_ends_by_naming_each_file_that_it_did_not_read_and_why(kb, cli, write, tmp_path):
    write("in/posts.jsonl", posts("ada", JAZZ))
    write("in/Messages from Jo/2020.jsonl", posts("ada", "A private letter"))
    write("in/excel.csv", "time;text\n2025-03-01;Grüße\n".encode("cp1252"))
    names = [write(f"in/{name}", "Hello").name for name in ("a.jpg", ".hidden", *(f"note{n}.txt" for n in range(9)))]
    outcome = cli(kb, "load", tmp_path / "in")
    assert all(name in outcome.err.partition("Not read:")[2] for name in [*names, "Messages from Jo: messages"])
    assert outcome.err.index("note0.txt") < outcome.err.index("a.jpg")
    assert "--encoding cp1252" in outcome.err
    assert kb.posts()["text"].to_list() == [JAZZ]
    assert kb.load(tmp_path / "in/excel.csv", encoding="cp1252").files[0].added == 1
