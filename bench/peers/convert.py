"""convert.py SOURCE SINK [CODEC] copies rows with polars, by its streaming engine where it has one.

Each format is known by its extension. A folder holds CSV files, and the sink "-" is CSV on standard output.
"""

import io
import os
import re
import sys

import polars as pl

TYPES = {"bigint": pl.Int64, "int": pl.Int32, "double": pl.Float64, "date": pl.Date, "timestamp": pl.Datetime}


def schema():
    fields = re.findall(r"(\w+) (\w+)(?:\((\d+), (\d+)\))?", os.environ["FIELDS"])
    return {
        name: pl.Decimal(int(precision), int(scale)) if kind == "decimal" else TYPES.get(kind, pl.String)
        for name, kind, precision, scale in fields
    }


def read(path):
    match path.rpartition(".")[2]:
        case "parquet":
            return pl.scan_parquet(path)
        case "avro":
            return pl.read_avro(path).lazy()
        case "xlsx":
            return pl.read_excel(path).lazy()
        case _:
            return pl.scan_csv(f"{path}/**/*.csv" if os.path.isdir(path) else path, schema=schema())


def write_avro(frame, path, codec):
    """polars damages a file of several blocks, so files of one are joined. All have the same 16-byte marker."""
    with open(path, "wb") as file:
        for part in frame.iter_slices(10_000):
            buffer = io.BytesIO()
            part.rechunk().write_avro(buffer, compression=codec, name="row")
            header, marker, block = buffer.getvalue().partition(buffer.getvalue()[-16:])
            file.write(block if file.tell() else header + marker + block)


def write(rows, path, codec="snappy"):
    match path.rpartition(".")[2]:
        case "parquet":
            rows.sink_parquet(path, compression=codec)
        case "json":
            rows.sink_ndjson(path)
        case "avro":
            write_avro(rows.collect(), path, codec)
        case "xlsx":
            rows.collect().write_excel(path)
        case _:
            rows.sink_csv(sys.stdout.buffer if path == "-" else path)


write(read(sys.argv[1]), *sys.argv[2:])
