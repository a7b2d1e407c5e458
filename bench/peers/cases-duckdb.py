"""Groups the cases of a CSV file by region in DuckDB, in memory and in process, for each range given as JSON."""

import json
import sys
import time

import duckdb

path, ranges = sys.argv[1], json.loads(sys.argv[2])
database = duckdb.connect()
database.execute("CREATE TABLE given AS SELECT * FROM read_csv(?, header = true)", [path])
database.execute("CREATE TYPE region AS ENUM (SELECT DISTINCT region FROM given WHERE region IS NOT NULL ORDER BY 1)")
database.execute("CREATE TABLE cases AS SELECT * REPLACE (region::region AS region) FROM given ORDER BY start_ms")

runs = []
for ends in ranges:
    started = time.perf_counter()
    rows = database.execute(
        """SELECT region, count(*), count_if(resolved), count_if(one_time)
        FROM cases WHERE start_ms >= ? AND start_ms < ? GROUP BY region ORDER BY region NULLS LAST""",
        ends,
    ).fetchall()
    runs.append({"ms": 1000 * (time.perf_counter() - started), "rows": rows})
json.dump(runs, sys.stdout)
