"""`mcp`, through the SDK's client. The answers are known from how the demo's people were invented."""

import asyncio
import json
import os
import sys

import polars as pl
import pytest
from mcp import Client, StdioServerParameters

from graphkb import GraphkbError
from graphkb.web.assistant import MOST_CHARS, assistant


def asked(server, *calls):
    """The server's tools, and the text of each answer, with `Error` before a refusal."""

    async def ask():
        async with Client(server) as client:
            answers = [await client.call_tool(name, arguments) for name, arguments in calls]
            return (await client.list_tools()).tools, [
                "Error " * each.is_error + each.content[0].text for each in answers
            ]

    return asyncio.run(ask())


def at(time):
    """What an answer about a day has at a local time."""
    return lambda answer: next(row for row in json.loads(answer)["rows"] if row["from"] <= time <= row["to"])


def test_twenty_questions(demo):
    posts = demo.posts().filter(pl.col("public") & ~pl.col("repost"))

    def first(user, words):
        day = posts.filter(pl.col("text").str.contains(f"(?i){words}"), user=user)["time"].min().date()
        return ("first_mention", {"user": user, "thing": words}), lambda answer: json.loads(answer)["first"] == str(day)

    def says(tool, words, arguments):
        return (tool, arguments), lambda answer: words in answer

    def was(user, time, name, value):
        return ("where_on_day", {"user": user, "day": time[:10]}), lambda answer: at(time)(answer).get(name) == value

    def leading(name, parameters, column, values):
        return (
            "catalogue",
            {"name": name, "parameters": parameters},
        ), lambda answer: json.loads(answer)["rows"][0][column] in values

    questions = [
        (("people", {}), lambda answer: json.loads(answer)["total"] == 8),
        says("who_is", "Mara Quill", {"user": "ada"}),
        says("who_is", "Northgate Rovers", {"user": "ben"}),
        says("who_is", "Sourdough", {"user": "hugo"}),
        says("who_is", "h at work", {"user": "chiara"}),
        first("ada", "Mara Quill"),
        first("ben", "Northgate Rovers"),
        first("chiara", "Halden Observatory"),
        (
            ("first_mention", {"user": "ada", "thing": "Northgate Rovers"}),
            lambda answer: json.loads(answer)["total"] == 0,
        ),
        was("ada", "2025-03-05 12:00", "role", "work"),
        was("ada", "2025-03-08 12:00", "at", "Lantern Hall"),
        was("ben", "2025-03-09 15:00", "role", "home"),
        was("finn", "2025-03-05 07:00", "role", "work"),
        says("what_to_read", "Halden Observatory", {"user": "ada", "at": "work"}),
        says("what_to_read", "Northgate Rovers", {"user": "ben"}),
        says("search_posts", "sourdough", {"user": "finn", "text": "sourdough"}),
        says("catalogue", "user_places", {}),
        leading("user_topics", {"user": "ada"}, "term", ["music", "science"]),
        leading("travel_modes", {"user": "gita"}, "mode", ["road"]),
        leading("topics_above", {"title": "Jazz"}, "topic", ["music"]),
    ]
    server = assistant(demo, demo.grant([], True, ["post_text", "exact_places"]))
    tools, answers = asked(server, *(call for call, _ in questions))
    assert [(call, answer) for (call, right), answer in zip(questions, answers, strict=True) if not right(answer)] == []
    assert len(questions) == 20 and max(map(len, answers)) <= MOST_CHARS
    assert all(tool.annotations.read_only_hint for tool in tools)


def test_unasked_it_has_no_post_no_place_no_cypher_and_nobody_else(demo):
    line = ["-m", "graphkb", "--home", str(demo.home), "mcp", "ada"]
    tools, (people, card, mention, reading, *refused) = asked(
        StdioServerParameters(command=sys.executable, args=line, env=dict(os.environ)),
        ("people", {}),
        ("who_is", {"user": "ada"}),
        ("first_mention", {"user": "ada", "thing": "Mara Quill"}),
        ("what_to_read", {"user": "ada"}),
        ("who_is", {"user": "ben"}),
        *(("catalogue", {"name": name}) for name in ("people", "user_places", "unlabelled", "MATCH (n) RETURN n")),
    )
    assert {tool.name for tool in tools} == {"people", "who_is", "first_mention", "what_to_read", "catalogue"}
    assert all(answer.startswith("Error") for answer in refused) and "--exact-places" in refused[2]
    assert json.loads(people)["total"] == 1 and json.loads(mention)["first"] and json.loads(reading)["rows"]
    told = card + mention + reading
    assert "Lantern Hall" not in card and [text for text in demo.posts("ada")["text"] if text[:40] in told] == []


def test_cypher_needs_everyone_and_only_reads(demo):
    with pytest.raises(GraphkbError, match="--everyone"):
        assistant(demo, demo.grant(["ada"], False, []), cypher=True)
    queries = ("MATCH (user:User) RETURN count(user) AS people", "MATCH (user:User) SET user.x = 1")
    server = assistant(demo, demo.grant(demo.users()["user"].to_list(), False, []), cypher=True)
    _, (counted, written) = asked(server, *(("run_cypher", {"query": query}) for query in queries))
    assert json.loads(counted)["rows"] == [{"people": 8}] and written.startswith("Error")
