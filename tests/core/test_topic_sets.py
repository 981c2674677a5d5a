import pytest

from graphkb import GraphkbError
from graphkb.core.topic_sets import load_topic_set, parse_topic_set


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no topics"),
        ("[topics.a]", "no description, categories or examples"),
        ("[topics.a]\ncategorys=[]", "choose from"),
        ("[topics.a]\ncategories=[1]", "text"),
    ],
)
def test_a_bad_topic_set_is_explained(text, cause):
    with pytest.raises(GraphkbError, match=cause):
        parse_topic_set("mine", text)


def test_the_smaller_sets_regroup_thesis20():
    sets = [load_topic_set(name) for name in ("thesis20", "thesis12", "thesis5")]
    assert [len(each.topics) for each in sets] == [20, 12, 5]
    assert len({tuple(sorted(title for topic in each.topics for title in topic.categories)) for each in sets}) == 1
