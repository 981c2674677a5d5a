import pytest

from graphkb import GraphkbError


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Intruder)",
        "CALL () { CREATE (:Intruder) } IN TRANSACTIONS",
        "DROP CONSTRAINT post_key",
        "CREATE USER eve SET PASSWORD 'longenough1'",
        "CALL gds.graph.export('g', {dbName: 'copy'})",
    ],
)
def test_a_query_cannot_write_unless_asked(kb, query):
    with pytest.raises(GraphkbError, match=r"would change the graph|no procedure"):
        kb.query(query)


def test_a_query_reads_no_file_and_fetches_no_address(kb, write):
    own_server = kb.db.status().browser
    for address, cause in ((write("secret.csv", "a\n").as_uri(), "allow_csv_import"), (own_server, "block")):
        with pytest.raises(GraphkbError, match=cause):
            kb.query("LOAD CSV FROM $address AS row RETURN row", {"address": address})
