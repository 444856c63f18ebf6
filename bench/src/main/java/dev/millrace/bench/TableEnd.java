package dev.millrace.bench;

import static dev.millrace.bench.Definitions.object;

import java.io.IOException;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table or a collection. {@code ends.sh} has the functions that make, load and sum up one in each
 * database.
 *
 * @param dataset its properties, given the table's name
 * @param furnishing a function that is called with each new table's name, before any load
 */
record TableEnd(Service service, String kind, String dataset, String furnishing) implements End {
  static final String SINK = "loaded";

  static final TableEnd POSTGRES =
      of(Service.POSTGRES, "PostgreSqlV2", "PostgreSqlV2Table", "'schema': 'public', 'table'");
  static final TableEnd MARIADB =
      of(Service.MARIADB, "AzureMySql", "AzureMySqlTable", "'tableName'");
  static final TableEnd MONGODB =
      of(Service.MONGODB, "MongoDbV2", "MongoDbV2Collection", "'collection'");
  static final TableEnd SQLITE = of(Service.SQLITE, "Odbc", "OdbcTable", "'tableName'");
  static final TableEnd STANDIN =
      of(Service.STANDIN, "PostgreSqlV2", "PostgreSqlV2Table", "'schema': 'public', 'table'");

  private static TableEnd of(Service service, String kind, String type, String keys) {
    String dataset = "{'type': '" + type + "', 'typeProperties': {" + keys + ": '%s'}}";
    return new TableEnd(service, kind, dataset, "true");
  }

  TableEnd furnishedBy(String function) {
    return new TableEnd(service, kind, dataset, function);
  }

  @Override
  public String fill(Workspace workspace, Rows rows) throws IOException {
    String table = rows.name();
    workspace.once(
        service + table,
        () -> {
          Format format = service == Service.MONGODB ? Format.JSON : Format.CSV;
          String file = FileEnd.of(format).fill(workspace, rows);
          String load = "%s; %s_load %s %s".formatted(create(table), service.word(), table, file);
          String settle = service == Service.POSTGRES ? "; postgres_settle " + table : "";
          rows.command(workspace, load + settle).run();
        });
    return table;
  }

  @Override
  public ObjectNode source(String input) {
    return object(dataset, input);
  }

  @Override
  public ObjectNode sink() {
    return source(SINK);
  }

  @Override
  public void clear(Workspace workspace, Rows rows) throws IOException {
    rows.command(workspace, create(SINK)).run();
    workspace.clearOutput();
  }

  @Override
  public Command check(Workspace workspace, Rows rows) throws IOException {
    return rows.command(workspace, service.word() + "_sum " + SINK).with("CODEC", "");
  }

  private String create(String table) {
    return "%s_create %s; %s %2$s".formatted(service.word(), table, furnishing);
  }
}
