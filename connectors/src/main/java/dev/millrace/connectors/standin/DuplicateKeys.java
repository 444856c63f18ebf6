package dev.millrace.connectors.standin;

import static dev.millrace.connectors.standin.storage.StorageFormat.quote;
import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.database.Table;
import dev.millrace.connectors.standin.storage.KeyCatalog;
import dev.millrace.connectors.standin.storage.StoredKey;
import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.RejectedRowException;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row that DuckDB's complaint of a duplicate is about, by spelling the keys of the
 * refused rows as the complaint does.
 */
final class DuplicateKeys {
  /**
   * A clash within the transaction gives {@code 1, a}; one with an older row, {@code id: 1, n: a}.
   */
  private static final Pattern DUPLICATE =
      Pattern.compile("(?s)(?:violation: d|D)uplicate key \"(.*)\"(?: violates .*)?$");

  /**
   * @param values one for each row
   */
  private record Key(StoredKey stored, List<@Nullable String> values) {}

  private record Clash(StoredKey key, String value, long row) {}

  private final Connection refused;
  private final StandInTable table;
  private final List<Table.Field> loaded;
  private final String rows;

  /**
   * @param rows SQL for a table of the loaded fields' stored values
   */
  DuplicateKeys(Connection refused, StandInTable table, List<Table.Field> loaded, String rows) {
    this.refused = refused;
    this.table = table;
    this.loaded = loaded;
    this.rows = rows;
  }

  private List<Key> readKeys(Connection connection) throws SQLException {
    Map<String, DataType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    loaded.forEach(field -> types.put(field.name(), field.column().type()));
    List<Key> keys = new ArrayList<>();
    for (StoredKey key : table.keys()) {
      if (key.filter().isEmpty() && key.columns().stream().allMatch(types::containsKey)) {
        StringJoiner value = new StringJoiner(" || ', ' || ");
        for (String column : key.columns()) {
          String part =
              key.index().isEmpty()
                  ? quote(column)
                  : StoredTypes.key(requireNonNull(types.get(column)), quote(column));
          value.add("CAST(" + part + " AS VARCHAR)");
        }
        String withNulls =
            KeyCatalog.withNulls(
                key.columns().stream()
                    .map(column -> Column.of(column, requireNonNull(types.get(column))))
                    .toList());
        keys.add(
            new Key(
                key,
                select(
                    connection,
                    "SELECT coalesce(%s, %s) FROM %s".formatted(value, withNulls, rows))));
      }
    }
    return keys;
  }

  /**
   * The failure with its row, if it is a duplicate among these.
   *
   * @param rowsBefore how many rows were inserted before these
   */
  Optional<MillraceException> explain(SQLException failure, long rowsBefore) {
    Matcher complaint = DUPLICATE.matcher(String.valueOf(failure.getMessage()));
    if (!complaint.find()) {
      return Optional.empty();
    }
    List<Key> keys;
    // The transaction that failed answers no more questions.
    try (Connection other = DuckDb.beside(refused, Schemas.MAIN)) {
      keys = readKeys(other);
    } catch (SQLException unreadable) {
      return Optional.empty();
    }
    boolean isLabelled = !complaint.group().startsWith("violation");
    List<Clash> suspects = new ArrayList<>();
    for (Key key : keys) {
      String value = isLabelled ? unlabelled(complaint.group(1), key.stored()) : complaint.group(1);
      int first = value == null ? -1 : key.values().indexOf(value);
      if (value != null && first >= 0) {
        int further = key.values().subList(first + 1, key.values().size()).indexOf(value);
        int row = isLabelled || further < 0 ? first : first + 1 + further;
        suspects.add(new Clash(key.stored(), value, rowsBefore + row + 1));
      }
    }
    // Two keys can have the same value in different rows, and no row is better than a wrong one.
    if (suspects.size() != 1) {
      return Optional.empty();
    }
    Clash clash = suspects.getFirst();
    return Optional.of(
        new RejectedRowException(
            Failures.CODE, clash.row(), message(clash.key(), clash.value()), failure));
  }

  /** The values of {@code id: 1, lower(n): a}, if its labels are those of this key. */
  private static @Nullable String unlabelled(String labelled, StoredKey key) {
    StringJoiner pattern = new StringJoiner(", ", "(?is)", "");
    for (String column : key.columns()) {
      pattern.add(
          "(?:[\\w.\"]+\\()*\"?" + Pattern.quote(column) + "\"?(?:, '[ a-z]+'\\)+)?: (.*?)");
    }
    Matcher parts = Pattern.compile(pattern.toString()).matcher(labelled);
    if (!parts.matches()) {
      return null;
    }
    StringJoiner values = new StringJoiner(", ");
    for (int group = 1; group <= parts.groupCount(); group++) {
      values.add(parts.group(group));
    }
    return values.toString();
  }

  private String message(StoredKey key, String value) {
    boolean foldsText =
        !key.index().isEmpty()
            && table.columns().stream()
                .anyMatch(column ->
                    key.columns().contains(column.name())
                        && column.type().kind() == DataType.Kind.STRING);
    return "Duplicate key in %s: (%s) = (%s) breaks %s%s.%s Remove the duplicate, or load with writeBehavior 'upsert'."
        .formatted(
            table.description(),
            String.join(", ", key.columns()),
            Messages.shorten(value),
            key.isPrimary() ? "the primary key" : "the unique key",
            key.name().isEmpty() ? "" : " '" + key.name() + "'",
            foldsText ? " Keys ignore case and trailing spaces." : "");
  }

  private static List<@Nullable String> select(Connection connection, String sql)
      throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    try (Statement query = connection.createStatement();
        ResultSet row = query.executeQuery(sql)) {
      while (row.next()) {
        values.add(row.getString(1));
      }
    }
    return values;
  }
}
