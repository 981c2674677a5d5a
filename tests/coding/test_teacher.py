"""`train --teacher`, against a stand-in for a server with the OpenAI chat API."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest
from helpers import posts, serving
from studying import BOOK, load_study, true_labels

from graphkb import GraphkbError
from graphkb.coding.teacher import Teacher, topics_in
from graphkb.core.topic_sets import parse_topic_set


@contextmanager
def stand_in(answer):
    """`answer` gives a text for a post, or an HTTP status. Yields the address, and the posts that were asked about."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            system, user = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            assert self.path == "/v1/chat/completions" and "football matches" in system["content"]
            asked.append(post := json.loads(user["content"])["post"])
            said = answer(post)
            self.send_response(said if isinstance(said, int) else 200)
            self.send_header("Location", "/v1/chat/completions")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": said}}]}).encode())

    with serving(Handler) as address:
        yield address, asked


def test_a_teacher_is_asked_once_for_each_post_and_people_overrule_it(kb, write, notes, monkeypatch):
    load_study(kb, write)
    hidden = posts("ada", "Private", public=False) + posts("ben", "Hush", audience_unknown=True)
    check = set(kb.sample(topics="book", size=60, purpose="check")["text"])
    kb.load(write("hidden.jsonl", hidden))
    broken = True

    def answer(post):
        if broken and len(asked) > 30:
            return 400
        return "I think that it is about nothing" if post.startswith("Nothing") else true_labels(post)

    with stand_in(answer) as (address, asked), stand_in(lambda _: 500) as (proxy, proxied):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        options = {"topics": "book", "teacher": address, "teacher_model": "Tiny", "size": 999}
        with pytest.raises(GraphkbError, match="HTTP 400"):
            kb.train(**options)
        broken, before = False, len(asked)
        examples = kb.train(**options)["examples"].to_list()
        assert len(set(asked)) == 100 and len(asked) - before <= 75 and not set(asked) & {*check, "Private", "Hush"}
        assert f"Dropped {sum(post.startswith('Nothing') for post in set(asked))} answers" in notes
        asked.clear()
        assert (kb.train(**options)["examples"].to_list(), asked, proxied) == (examples, [], [])
    mark = next(row for row in kb.marks(topics="book").rows if row["topic"] == "secret")
    assert (mark["coder"], mark["by_model"]) == ("model tiny", True)
    kb.mark(mark["post"], "right", "football", topics="book")
    assert kb.train(topics="book")["examples"].to_list() == [examples[0], examples[1] + 1, examples[2] - 1]
    assert kb.estimate(topics="book")["checked"].sum() == 0


def test_a_redirect_is_not_followed(kb, write):
    load_study(kb, write, people=1)
    with stand_in(lambda _: 307) as (address, asked), pytest.raises(GraphkbError, match="HTTP 307"):
        kb.train(topics="book", teacher=f"{address}/v1/", teacher_model="m", size=1)
    assert len(asked) == 1


@pytest.mark.parametrize("host", ["models.example", "localhost.example", "127.0.0.1@models.example", "192.0.2.7:80"])
def test_an_address_off_this_machine_needs_its_option(host):
    with pytest.raises(GraphkbError, match="--remote-teacher"):
        Teacher(f"http://{host}", "m")
    assert not Teacher(f"http://{host}", "m", remote=True).is_local and Teacher("http://[::1]:8080", "m").is_local


def test_only_an_answer_that_is_all_in_the_codebook_counts():
    book, single = (parse_topic_set("book", start + BOOK) for start in ("", "exhaustive = true"))
    answers = [
        "**Football**.",
        "<think>concerts?</think>\nNone",
        '["football", "secret"]',
        "football; golf",
        "",
        "none;secret",
    ]
    assert [topics_in(each, book) for each in answers] == [["football"], [], ["football", "secret"], None, None, None]
    as_json = ['```json\n{"categories": ["secret"]}\n```', '{"categories": []}', '{"categories": ["golf"]}', '{"a": 1}']
    assert [topics_in(each, book) for each in as_json] == [["secret"], [], None, None]
    assert [topics_in(each, single) for each in answers[:3]] == [["football"], None, None]
