package dev.millrace.connectors.standin;

import static dev.millrace.connectors.standin.storage.StorageFormat.quote;

import dev.millrace.connectors.database.NewTable;
import dev.millrace.connectors.database.SqlLanguage;
import dev.millrace.connectors.database.Staging;
import dev.millrace.connectors.database.Statements;
import dev.millrace.connectors.database.Table;
import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.standin.storage.ColumnCatalog;
import dev.millrace.connectors.standin.storage.KeyCatalog;
import dev.millrace.connectors.standin.storage.StorageFormat;
import dev.millrace.connectors.standin.storage.StoredColumn;
import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.connectors.tsql.syntax.TSqlType;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Finds and creates a stand-in's tables. */
final class StandInTables {
  /** The column of a staging table that numbers its rows. */
  static final String ORDER_COLUMN = "millrace row";

  private static final int NATIVE_SECOND_DIGITS = 6;

  private StandInTables() {}

  static List<TableName> names(Connection connection) throws SQLException {
    String sql =
        "SELECT table_schema, table_name FROM information_schema.tables"
            + " WHERE table_catalog = ? AND table_schema <> ? ORDER BY ALL";
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      query.setString(1, StorageFormat.CATALOG);
      query.setString(2, StorageFormat.HIDDEN_SCHEMA);
      List<TableName> names = new ArrayList<>();
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          names.add(new TableName(row.getString(1), row.getString(2)));
        }
      }
      return names;
    }
  }

  static Optional<Table> find(Connection connection, TableName name, SqlLanguage language)
      throws SQLException {
    // The exact spelling wins, and finding it spares a list of all the tables.
    boolean isInternal =
        List.of(StandInTable.TEMPORARY, StorageFormat.HIDDEN_SCHEMA).contains(name.schema());
    Optional<Table> exact =
        isInternal || name.schema().isEmpty() ? Optional.empty() : describe(connection, name);
    if (exact.isPresent()) {
      return exact;
    }
    List<TableName> existing = names(connection);
    List<String> searchPath = List.of(Schemas.defaultFor(language));
    Optional<TableName> found = name.chooseFrom(existing, searchPath);
    if (found.isEmpty() && isPostgresDefault(name, language)) {
      found = new TableName("", name.table()).chooseFrom(existing, searchPath);
    }
    return found.isEmpty() ? Optional.empty() : describe(connection, found.get());
  }

  static void create(
      Connection connection, NewTable wanted, SqlLanguage language, Cancellation cancellation)
      throws SQLException {
    TableName name = wanted.name();
    boolean isDefault = name.hasDefaultSchema() || isPostgresDefault(name, language);
    String schema = isDefault ? Schemas.defaultFor(language) : name.schema();
    String table = quote(schema) + "." + quote(name.table());
    List<String> definitions = new ArrayList<>();
    List<String> declarations = new ArrayList<>();
    for (Column column : wanted.columns()) {
      TSqlType declared = TSqlType.holding(column.type());
      DataType type = declared.dataType();
      if (language == SqlLanguage.TSQL) {
        String check = StoredTypes.lengthCheck(column.name(), type).orElse("");
        definitions.add(quote(column.name()) + " " + StoredTypes.columnType(type) + " " + check);
        declarations.add(ColumnCatalog.declare(table, column.name(), declared.toString(), null));
      } else {
        definitions.add(quote(column.name()) + " " + nativeType(type));
      }
    }
    Schemas.create(connection, schema);
    Statements.update(
        connection,
        "CREATE TABLE "
            + table
            + " ("
            + String.join(", ", definitions)
            + wanted.keyClause(StorageFormat::quote)
            + ")",
        cancellation);
    for (String declaration : declarations) {
      Statements.update(connection, declaration, cancellation);
    }
  }

  static Staging createStaging(Connection connection, StandInTable table, List<Table.Field> fields)
      throws SQLException {
    List<StoredColumn> stored = fields.stream().map(table::stored).toList();
    TableName name = new TableName(StandInTable.TEMPORARY, "millrace staging");
    StandInTable staging = new StandInTable(name, fields, stored, List.of());
    StringJoiner definitions = new StringJoiner(", ").add(quote(ORDER_COLUMN) + " BIGINT");
    stored.forEach(column -> definitions.add(quote(column.name()) + " " + column.storedType()));
    Statements.update(
        connection,
        "CREATE TEMPORARY TABLE " + quote(name.table()) + " (" + definitions + ")",
        new Cancellation());
    return new Staging(staging, ORDER_COLUMN);
  }

  private static Optional<Table> describe(Connection connection, TableName name)
      throws SQLException {
    List<StoredColumn> stored = ColumnCatalog.columns(connection, name);
    return stored.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new StandInTable(
                name,
                stored.stream().map(StandInTables::field).toList(),
                stored,
                KeyCatalog.keys(connection, name)));
  }

  private static Table.Field field(StoredColumn stored) {
    String declared = stored.declaredType();
    Column column =
        declared == null
            ? ResultReader.column(stored.name(), stored.storedType(), stored.isNullable())
            : new Column(
                stored.name(), TSqlType.parse(declared).dataType(), stored.isNullable(), declared);
    if (stored.identity() != null) {
      return new Table.Field(column, Table.Filling.IDENTITY);
    }
    if (stored.isComputed()) {
      return new Table.Field(column, Table.Filling.COMPUTED);
    }
    return new Table.Field(
        column, stored.defaultValue() != null ? Table.Filling.DEFAULT : Table.Filling.NULL);
  }

  /** SQL that is sent as it is could do nothing with a struct, so these keep to microseconds. */
  private static String nativeType(DataType type) {
    return switch (type.kind()) {
      case TIME -> StoredTypes.name(DataType.time(NATIVE_SECOND_DIGITS));
      case DATE_TIME -> StoredTypes.name(DataType.dateTime(NATIVE_SECOND_DIGITS));
      case DATE_TIME_OFFSET -> "TIMESTAMPTZ";
      default -> StoredTypes.name(type);
    };
  }

  /** A PostgreSQL dataset says {@code public} for the table that its seed gave no schema. */
  private static boolean isPostgresDefault(TableName name, SqlLanguage language) {
    return language == SqlLanguage.NATIVE && name.schema().equalsIgnoreCase("public");
  }
}
