package dev.millrace.connectors.standin;

import dev.millrace.connectors.database.SqlLanguage;
import dev.millrace.connectors.database.Statements;
import dev.millrace.connectors.standin.storage.StorageFormat;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;

/** Where a table goes when its name has no schema. */
final class Schemas {
  static final String MAIN = "main";

  private Schemas() {}

  static String defaultFor(SqlLanguage language) {
    return language == SqlLanguage.TSQL ? "dbo" : MAIN;
  }

  /** Does nothing if the schema exists. */
  static void create(Connection connection, String schema) throws SQLException {
    StorageFormat.checkNewSchema(schema);
    Statements.update(
        connection,
        "CREATE SCHEMA IF NOT EXISTS " + StorageFormat.quote(schema),
        new Cancellation());
  }
}
