"""Tables of people as survey tools, statistics programs and spreadsheets save them."""

from datetime import date

import pytest
from helpers import posts

from graphkb import GraphkbError

QUESTIONS = 'Start Date,Response Type,"Your code,\nplease",How old are you?\n'
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(4)) + "\n"
RESPONSES = (
    "2025-02-20 10:00:00,IP Address,p1,34\n2025-02-20 10:30:00,Survey Preview,,1\n2025-02-21 11:00:00,IP Address,p2,9\n"
)


@pytest.fixture
def given(kb, write):
    kb.load(write("p.jsonl", [*posts("p1", "a"), *posts("p2", "b")]))

    def given(table, **columns):
        names = kb.set_attributes(write("people.csv", table), columns=columns).attributes
        assert kb.awaited().is_empty()
        return kb.users().select(names).to_dict(as_series=False)

    return given


def test_rows_that_describe_the_columns_are_no_people(given, notes):
    qualtrics = "StartDate,Status,Q1,age\n"
    for table in (QUESTIONS + IMPORT_IDS + RESPONSES, QUESTIONS + RESPONSES):
        assert given(qualtrics + table, user="Q1")["age"] == [34, 9]
        assert given((qualtrics + table).encode("utf-16"), user="Q1")["age"] == [34, 9]
    for units in (",years", "code,(years)", "-,years", "Who?,How old?\n,years"):
        assert given(f"user,age\n{units}\np1,34\np2,9\n") == {"age": [34, 9]}
    assert given('user,"age\n(years)"\np1,34\np2,9\n') == {"age (years)": [34, 9]}
    assert "describes the columns, and no person: line 2 and 3." in notes


def test_someone_who_declines_is_no_heading_and_their_text_is_pointed_out(given, notes):
    assert given("user,age,kg\np1,declined,not said\np2,9,30\n") == {"age": ["declined", "9"], "kg": ["not said", "30"]}
    assert given("user,kg\np1,72\np2,30 kg\n") == {"kg": ["72", "30 kg"]}
    assert "'age' is stored as text, since line 2 has 'declined'." in notes
    assert "'kg' is stored as text, since line 3 has '30 kg'." in notes


def test_someone_who_declines_may_also_be_awaited(kb, write):
    report = kb.set_attributes(write("a.csv", "user,age,kg\np7,declined,not said\np8,9,30\n"))
    assert report.unmatched == ["p7", "p8"]


def test_codes_for_no_answer_leave_a_column_its_type(given, notes):
    codes = ["#NULL!", "#DIV/0!", "#WERT!", ".a", "-", "n.a.", "UNK", "-99", "-999.00", "{question_not_shown}"]
    table = (
        "user;" + ";".join(f"q{at}" for at in range(len(codes))) + f"\np1;{';'.join(codes)}\np2{';7' * len(codes)}\n"
    )
    assert list(given(table).values()) == [[None, 7]] * len(codes)
    assert given("user,seen,word,change,mood\np1,?,unknown,-99,99\np2,2025-03-14,sure,-80,4\n") == {
        "seen": [None, date(2025, 3, 14)],
        "word": ["unknown", "sure"],
        "change": [-99, -80],
        "mood": [99, 4],
    }
    assert ("In 'q7', -99 was taken for" in notes, "In 'mood', 99 is stored as it is" in notes) == (True, True)


def test_thousands_separators_are_read_as_the_table_s_other_numbers_show(given):
    assert given('user,a,b,c,d\np1,"1,200","1,250,000","$1,200.50",1.234\np2,950,"52,000",$3,2\n') == {
        "a": [1200, 950],
        "b": [1_250_000, 52_000],
        "c": [1200.5, 3],
        "d": [1.234, 2],
    }
    assert given("user;a;b;c;d\np1;1.200;1\u202f250;1.200,50 €;1'200\np2;950;7;3 €;8\n") == {
        "a": [1200, 950],
        "b": [1250, 7],
        "c": [1200.5, 3],
        "d": [1200, 8],
    }


def test_redcap_s_events_and_repeats_become_columns(given):
    table = (
        "record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,site,age,mood,dose\n"
        "p1,baseline_arm_1,,,York,34,2,\np1,week_4_arm_1,,,York,,3,\n"
        "p1,week_4_arm_1,drug,1,,,,5\np1,week_4_arm_1,drug,2,,,,10\np2,baseline_arm_2,,,Hull,51,4,\np2,,,,,51,,\n"
    )
    assert given(table) == {
        "site": ["York", "Hull"],
        "age": [34, 51],
        "mood_baseline": [2, 4],
        "mood_week_4": [3, None],
        "dose_week_4_drug_1": [5, None],
        "dose_week_4_drug_2": [10, None],
        "redcap_arm": [1, 2],
    }
    labels = "Record ID,Event Name,Pain\np1,Day 1 (Arm 1: App),2\np1,Day 9 (Arm 1: App),3\n"
    assert given(labels) == {"Pain_day_1": [2, None], "Pain_day_9": [3, None]}
    assert given("user,age,mood\np1,34,\np1,,3\n") == {"age": [34, 51], "mood": [3, None]}


def test_a_subquestion_can_name_the_people(given):
    assert given("Q1[a],Q1[b]\nx,p1\ny,p2\n", user="Q1[b]") == {"Q1[a]": ["x", "y"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.sav", b"$FL2@(#) SPSS DATA FILE\0\0user", "of SPSS, .* as CSV"),
        ("a.dta", b"<stata_dta><header>\0user", "of Stata"),
        ("a.dta", b"\x72\2\1\0user\0", "of Stata"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0\0", "another kind than .xlsx"),
        ("a.csv", "id,submitdate,token\n1,,p1\n", "--column user=token"),
        ("a.csv", "user,age\n1.23457E+17,3\n", "line 2: a spreadsheet has made"),
        ("a.csv", "user;income\np1;1.200\n", "thousands separator"),
        ("a.csv", "user,consent_until\np1,#REF!\n", "'#REF!' in consent_until"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(kb, write, name, content, cause):
    with pytest.raises(GraphkbError, match=cause):
        kb.set_attributes(write(name, content))
