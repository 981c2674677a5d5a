"""Files are read whole, whatever a writer does meanwhile."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.parquet import read_table, read_tables


def test_a_file_that_is_replaced_while_it_is_read_gives_one_of_its_versions(tmp_path):
    file = tmp_path / "rows.parquet"

    def write(size):
        with replacing(file) as partial:
            pl.DataFrame({"size": [size] * size, "text": [f"{size}-{n}" for n in range(size)]}).write_parquet(partial)

    write(1)
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [write(1 + n * 37 % 500) for n in range(400)])
        while not writing.done():
            for rows in (read_table(file), read_tables({file: "ada"}, {"size": pl.Int64})):
                assert set(rows["size"]) == {len(rows)}
        writing.result()


def test_many_files_keep_their_order_and_their_users(tmp_path):
    files = {tmp_path / f"[{n}].parquet": f"p{n}" for n in range(150)}
    for n, file in enumerate(files):
        pl.DataFrame({"n": [n] * (n % 3), "other": 0}, {"n": pl.Int64, "other": pl.Int64}).write_parquet(file)
    rows = read_tables(files, {"n": pl.Int64, "absent": pl.String}, lambda some: some.filter(pl.col("n") > 1))
    assert rows.rows() == [(n, None, f"p{n}") for n in range(2, 150) for _ in range(n % 3)]
