SELECT * REPLACE (upper(comment) AS comment), extendedprice * (1 - discount) AS revenue, strftime(shipdate, '%d.%m.%Y') AS shipped,
  sha256(concat(shipmode, comment)) AS fingerprint
FROM items WHERE quantity > 1
