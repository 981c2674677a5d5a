from datetime import UTC, date

import pytest

from graphkb import GraphkbError, ogm


def test_py2neo_objects_are_read_only_and_their_times_are_right(demo):
    repository = demo.repository()
    ada = repository.get(ogm.User, "ada")
    first = min(ada.posts, key=lambda post: post.time)
    assert (first.time, first.time.tzinfo) == (demo.posts("ada")["time"].min(), UTC)
    assert {topic.name for topic in ada.topics} == set(demo.profile("ada")["term"])
    assert {category.title for category in ada.categories} == set(demo.profile("ada", "categories")["term"])
    assert next(place for place in ada.places if place.role == "work").role_since == date(2025, 3, 3)
    assert [parent.title for parent in repository.get(ogm.Category, "Jazz").parents] == ["Music genres"]
    for change in (lambda: setattr(ada, "name", "eve"), lambda: repository.save(ada), lambda: repository.delete(ada)):
        with pytest.raises(GraphkbError, match="read-only"):
            change()
