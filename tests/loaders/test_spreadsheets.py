"""Tables as spreadsheets save them, and what they do to ids."""

from datetime import UTC, date, datetime, time

import openpyxl
import polars as pl
import pytest
from helpers import read

from graphkb_loaders.base import InputError, NotUnicode

AT = datetime(2024, 5, 6, 9, 5, tzinfo=UTC)
TEXT = "time;text\n2024-05-06 09:05;Grüße für 5 €\n"


def posts_in(file, *columns, **options):
    return [tuple(post[name] for name in columns) for post in read(file, **options)[0]["posts"]]


def test_a_byte_order_mark_or_the_option_gives_the_encoding(write):
    for encoding, options in (
        ("utf-16", {}),
        ("utf-8-sig", {"encoding": "cp1252"}),
        ("cp1252", {"encoding": "latin1"}),
    ):
        assert posts_in(write("a.csv", TEXT.encode(encoding)), "text", **options) == [("Grüße für 5 €",)]
    with pytest.raises(NotUnicode):
        read(write("a.csv", TEXT.encode("cp1252")))


def test_a_workbook_and_a_parquet_file_give_the_rows_of_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("Empty")
    rows = [["My diary"], [], ["ID", "Date", "Time", "Text"], ["007", date(2024, 5, 6), time(9, 5), 'Two\n"lines"']]
    for row in [*rows, [1896120000000000000, AT.replace(tzinfo=None), None, "Rounded"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    expected = [("007", AT, 'Two\n"lines"'), (None, AT, "Rounded")]
    pl.DataFrame(expected, ["id", "time", "text"], orient="row").with_columns(other=pl.struct("id")).write_parquet(
        tmp_path / "a.parquet"
    )
    for name in ("a.xlsx", "a.parquet"):
        assert posts_in(tmp_path / name, "id", "time", "text") == expected
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "a.parquet").read_bytes()[:-20])
    with pytest.raises(InputError, match="cut short or damaged"):
        read(tmp_path / "cut.parquet")


def test_an_id_that_is_missing_rounded_or_shared_identifies_no_post(write):
    ids = ["NA", "1,29E+18", "P07", "P07", "12.0", "12"]
    rows = "".join(f"{id};2024-05-06;{text}\n" for id, text in zip(ids, "abcdee", strict=True))
    assert posts_in(write("a.csv", f"id;date;text\n{rows}"), "id") == [(None,)] * 4 + [("12",)] * 2


def test_people_whose_ids_were_rounded_are_not_made_one_unless_the_person_is_given(write):
    file = write("a.csv", "user_id,date,text\n7.31905E+17,2024-05-06,a\n")
    assert "rounded the person's id to 7.31905E+17" in read(file)[1][0][1]
    assert posts_in(file, "text", named=True) == [("a",)]


@pytest.mark.parametrize("separator", "\t,")
def test_quotes_in_two_rows_do_not_swallow_those_between_them(write, separator):
    texts = ['"Never', "again", 'a 12"', '"Two\nlines, with, commas"']
    rows = "".join(f"2024-05-06 09:0{n}{separator}{text}\n" for n, text in enumerate(texts))
    assert posts_in(write("a.txt", f"time{separator}text\n{rows}"), "text") == [
        (text,) for text in (*texts[:3], texts[3][1:-1])
    ]
