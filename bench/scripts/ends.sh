# shellcheck shell=bash
# How each end of a route is filled, emptied and summed up, by programs other than Millrace.
#
#   MASTER   a Parquet file of the rows, from which every input is made
#   ROWS     how many there are
#   NAMES    their columns' names
#   FIELDS   the same with their types, as in CREATE TABLE; COLUMN_TYPES has them as DuckDB's readers want
#   CHECKED  the columns that a result is compared by, each cast to its type
#   CODEC    the end's compression, by ADF's name

psql() { command psql --no-psqlrc --quiet --tuples-only --no-align --set ON_ERROR_STOP=1 "$@"; }
mariadb() { command mariadb --no-defaults --host=127.0.0.1 --user="$MYSQL_USER" --batch --quick --local-infile "$@"; }
duckdb() { command duckdb -init /dev/null -bail -list -noheader "$@"; }
rclone() { command rclone --config= --quiet "$@"; }
peer() { python3 "$ROOT/bench/peers/$1.py" "${@:2}"; }
adbc() { "$ADBC" "$ROOT/bench/peers/adbc.py" "$@"; }

# --- Making an input, at the path $1

make_master() {
  duckdb -c "CREATE MACRO pick(n, seed, choices) AS (hash(n * 1000 + seed) % choices)::int;
    COPY (SELECT $VALUES FROM range($ROWS) numbers (n)) TO '$1'"
}

make_csv() { duckdb -c "COPY (FROM '$MASTER') TO '$1' (FORMAT csv)"; }
make_json() { duckdb -c "COPY (FROM '$MASTER') TO '$1' (FORMAT json)"; }
make_parquet() { duckdb -c "COPY (FROM '$MASTER') TO '$1' (FORMAT parquet, COMPRESSION ${CODEC:-snappy})"; }
make_avro() { peer convert "$MASTER" "$1" "$CODEC"; }
make_xlsx() { peer convert "$MASTER" "$1"; }

# One row in a hundred has a word where a number belongs.
make_flawed() {
  duckdb -c "COPY (SELECT * REPLACE (if(partkey % 100 = 0, 'none', quantity::text) AS quantity) FROM '$MASTER')
    TO '$1' (FORMAT csv)"
}

make_american() { duckdb -c "COPY (FROM '$MASTER') TO '$1' (FORMAT csv, DATEFORMAT '%-m/%-d/%Y')"; }

# The same as make_files, two to a folder, in folders for months and days.
make_days() { make_files "$1" 2 30; }

# CSV files of a hundred rows. A folder holds $2 of them, or a hundred. Another holds $3 such folders, or all.
make_files() {
  make_csv /dev/stdout | awk -v top="$1" -v files="${2:-100}" -v folders="${3:-0}" 'NR == 1 { header = $0; next }
    (NR - 2) % (100 * files) == 0 { folder = top "/" (folders ? int(made++ / folders) "/" : "") NR; system("mkdir -p " folder) }
    (NR - 2) % 100 == 0 { close(file); file = folder "/" NR ".csv"; print header >file }
    { print >file }'
}

make_xml() {
  {
    echo '<rows>'
    duckdb -c "SELECT '<row>' || concat(*COLUMNS(*)) || '</row>' FROM (
      SELECT '<' || alias(COLUMNS(*)) || '>' || COLUMNS(*)::text || '</' || alias(COLUMNS(*)) || '>' FROM '$MASTER')"
    echo '</rows>'
  } >"$1"
}

# An API's pages of a thousand records, each with the address of the next.
make_pages() {
  mkdir "$1"
  duckdb -c "SELECT page, json_object('value', list(line),
      'next', if((page + 1) * 1000 < $ROWS, '$WEB/$1/' || page + 1 || '.json', NULL))
    FROM (SELECT (row_number() OVER () - 1) // 1000 AS page, to_json(t) AS line FROM '$MASTER' t) GROUP BY page" |
    awk -F '|' -v top="$1" '{ file = top "/" $1 ".json"; print $2 >file; close(file) }'
}

# Compresses the file $1 into $2.
pack() {
  case $CODEC in
    gzip) pigz <"$1" >"$2" ;;
    bzip2) lbzip2 <"$1" >"$2" ;;
    deflate) pigz --zlib <"$1" >"$2" ;;
    ZipDeflate) pigz --zip --stdout "$1" >"$2" ;;
    Tar) tar -cf "$2" "$1" ;;
  esac
}

# --- Summing up what a run left in the folder out

unpack() {
  case $CODEC in
    bzip2) lbzip2 -dc "$1" ;;
    deflate) peer inflate "$1" ;;
    ZipDeflate) pigz -dc "$1" ;;
    Tar) tar -xOf "$1" ;;
  esac
}

# The count and the checksum of a DuckDB relation, whatever the order of its rows. No rows are a failure.
sum_rows() {
  duckdb -c "SELECT if(count(*) = 0, error('No rows were left.'),
    format('{:,} rows, checksum {:x}', count(*), (sum(hash($CHECKED)) % (1::hugeint << 62))::bigint)) FROM $1"
}

# MariaDB's client can only print tabs and the word NULL. DuckDB's parallel reader may start a row at a line break within quotes.
sum_csv() {
  local files="out/**/*.csv${CODEC:+.gz}" delimiter=,
  [[ -e out/rows.tsv ]] && files=out/rows.tsv delimiter='\t'
  sum_rows "read_csv('$files', header = true, all_varchar = true, delim = '$delimiter', quote = '\"', escape = '\"',
    nullstr = ['', 'NULL'], allow_quoted_nulls = false, parallel = false)"
}

sum_json() { sum_rows "read_json('out/*.json')"; }
sum_parquet() { sum_rows "'out/**/*.parquet'"; }
sum_avro() { peer convert out/rows.avro out/rows.parquet && sum_parquet; }
sum_pages() { sum_rows "(SELECT unnest(value, recursive := true) FROM read_json('out/*.json'))"; }

# Each program wraps the rows of its answer in its own way.
sum_answer() {
  jq -c 'first(.. | arrays | select(.[0] | objects | has("returnflag")))[]' out/answer >out/rows.json
  sum_json
}

# By the files' contents alone, since programs differ in the folder that they unpack into.
sum_bytes() {
  if [[ $CODEC ]]; then unpack out/* | cksum; else find out -type f -exec cksum {} +; fi | cut -d ' ' -f 1,2 | sort >sums
  [[ -s sums ]]
  echo "$(wc -l <sums) files, checksum $(cksum <sums | cut -d ' ' -f 1)"
}

# --- Databases: making the table $1 anew and empty, loading the file $2 into it, and summing it up

postgres_create() { psql -c "DROP TABLE IF EXISTS $1" -c "CREATE TABLE $1 ($FIELDS)" -c CHECKPOINT; }
postgres_load() { psql -c "\\copy $1 FROM pstdin (FORMAT csv, HEADER)" <"$2"; }
postgres_sum() { psql -c "SELECT count(*) || ' rows, checksum ' || sum(hash_record(t)) FROM $1 t"; }
postgres_settle() { psql -c "VACUUM (FREEZE, ANALYZE) $1" -c CHECKPOINT; }

postgres_index() {
  psql -c "ALTER TABLE $1 ADD PRIMARY KEY (orderkey, linenumber)" \
    -c "CREATE INDEX ON $1 (partkey)" -c "CREATE INDEX ON $1 (shipdate)"
}

# Half of the keys, with another tax.
postgres_half_fill() {
  duckdb -c "COPY (SELECT * REPLACE (tax + 1 AS tax) FROM '$MASTER' WHERE orderkey % 2 = 0) TO '/dev/stdout' (FORMAT csv)" |
    postgres_load "$1" /dev/stdin
  psql -c "ALTER TABLE $1 ADD PRIMARY KEY (orderkey, linenumber)"
  postgres_settle "$1"
}

mariadb_create() { mariadb bench -e "DROP TABLE IF EXISTS $1; CREATE TABLE $1 ($FIELDS)"; }
mariadb_sum() { mariadb bench -N -e "SELECT count(*), 'rows,' FROM $1; CHECKSUM TABLE $1" | xargs; }

# An empty field is NULL only when it is told so.
mariadb_load() {
  local columns=${NAMES/receiptdate/@receiptdate}
  mariadb bench -e "LOAD DATA LOCAL INFILE '$2' INTO TABLE $1
    FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES (${columns/comment/@comment})
    SET receiptdate = nullif(@receiptdate, ''), comment = nullif(@comment, '')"
}

mongodb_create() { peer mongodb drop "$1"; }
mongodb_load() { mongoimport --quiet --uri "$MONGODB" --collection "$1" --numInsertionWorkers "$(nproc)" "$2"; }
mongodb_export() { mongoexport --quiet --uri "$MONGODB" --collection "$1" --out out/rows.json; }
mongodb_sum() { mongodb_export "$1" && sum_json; }

# SQLite has neither decimals nor dates.
sqlite_create() {
  sqlite3 rows.sqlite "DROP TABLE IF EXISTS $1; CREATE TABLE $1 ($(sed -E 's/ decimal\([0-9, ]+\)/ double/g; s/ date\b/ text/g' <<<"$FIELDS"))"
}

sqlite_load() {
  sqlite3 rows.sqlite BEGIN ".import --csv --skip 1 $2 $1" \
    "UPDATE $1 SET receiptdate = nullif(receiptdate, ''), comment = nullif(comment, '') WHERE '' IN (receiptdate, comment)" COMMIT
}

sqlite_export() { sqlite3 -csv -header rows.sqlite "SELECT * FROM $1" >out/rows.csv; }
sqlite_sum() { sqlite_export "$1" && sum_csv; }

# DuckDB's command line cannot open a stand-in, so it has the same tables in a file of its own.
standin() { "$ROOT/millrace" "$1" ../factory "${@:2}" --local --env local.json --home ../home; }
duckdb_load() { duckdb rows.duckdb -c "COPY $1 FROM '$2' (FORMAT csv, HEADER)"; }
duckdb_export() { duckdb rows.duckdb -c "COPY $1 TO 'out/rows.csv' (FORMAT csv, HEADER)"; }

standin_create() {
  duckdb rows.duckdb -c "CREATE OR REPLACE TABLE $1 ($FIELDS)"
  standin sql StandIn "CREATE OR REPLACE TABLE $1 ($FIELDS)"
}

standin_load() { duckdb_load "$@" && standin run FillStandIn -p "table=$1" -p "file=${2#in/}"; }

# Only the side that has just run has rows. DuckDB's own hash may change between its versions.
standin_sum() {
  local sum="SELECT count(*) || ' rows, checksum ' || sum(('0x' || left(md5(concat_ws('|', $NAMES)), 8))::bigint) AS sum FROM $1"
  { duckdb rows.duckdb -c "$sum"; standin sql StandIn "$sum"; } | grep -o '[0-9]* rows, checksum [0-9]*'
}
