import stat

import pytest

from graphkb import GraphkbError
from graphkb.store.files import HOME_FILES
from graphkb.store.home import Home


def test_a_mistyped_home_is_not_created_by_reading(tmp_path, cli):
    assert "no knowledge base" in cli(tmp_path / "typo", "users").err
    assert not (tmp_path / "typo").exists()


def test_files_in_the_home_are_for_their_owner_only(demo):
    demo.profile("ada", "words")
    assert [path for path in [demo.home, *demo.home.rglob("*")] if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_folder_that_becomes_a_home_is_closed_to_others(tmp_path):
    (tmp_path / "open").mkdir(mode=0o755)
    Home(tmp_path / "open").create()
    assert stat.S_IMODE((tmp_path / "open").stat().st_mode) == 0o700


@pytest.mark.parametrize(("inside", "mode", "cause"), [("neo4j", 0o755, "a neo4j of its own"), ("x", 0o1777, "shared")])
def test_a_folder_is_refused_where_graphkb_would_harm_what_is_there(tmp_path, inside, mode, cause):
    (tmp_path / "folder" / inside).mkdir(parents=True)
    (tmp_path / "folder").chmod(mode)
    with pytest.raises(GraphkbError, match=cause):
        Home(tmp_path / "folder").create()
    assert stat.S_IMODE((tmp_path / "folder").stat().st_mode) == mode


def test_every_file_of_a_home_is_declared(demo):
    demo.profile("ada", "words")
    names = [path.relative_to(demo.home) for path in demo.home.rglob("*") if path.is_file()]
    declared = [
        name for name in names for part in (name, *name.parents) for kind in HOME_FILES if kind.matches(part.as_posix())
    ]
    assert {name.as_posix() for name in set(names) - set(declared)} == {"exports/profiles.ttl", "exports/report.html"}
    assert not any(kind.matches(name) for kind in HOME_FILES for name in ("topics/../x.toml", "topics/..\\x.toml"))
