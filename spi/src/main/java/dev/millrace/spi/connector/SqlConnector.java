package dev.millrace.spi.connector;

import dev.millrace.spi.Json;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A connector whose stores run SQL. */
public interface SqlConnector extends Connector {

  /**
   * A parameter of a script or procedure, as the activity gives it.
   *
   * @param type ADF's name, such as {@code Int32}; empty if not given
   */
  record Parameter(String name, String type, JsonNode value, boolean isInput, boolean isOutput) {
    /** A procedure's arguments: for each name a value and a type, or in version 1 a bare value. */
    public static List<Parameter> inputs(Settings settings, Setting<JsonNode> setting) {
      JsonNode given = settings.find(setting).orElseGet(Json::object);
      if (!given.isObject()) {
        throw settings.invalid("'" + setting.name() + "' must be an object.");
      }
      return given.propertyStream().map(each -> input(each.getKey(), each.getValue())).toList();
    }

    private static Parameter input(String name, JsonNode given) {
      JsonNode value = given.isObject() ? Json.get(given, "value") : given;
      return new Parameter(
          name,
          Json.text(given, "type"),
          value.isMissingNode() ? Json.NODES.nullNode() : value,
          true,
          false);
    }

    /** Without the sign that some write before it. */
    public String bareName() {
      return name.strip().replaceFirst("^[@:]", "");
    }
  }

  /** Receives what SQL gives back, in order, on the calling thread. */
  interface Results {
    /** One result set. Rows left unread on return are dropped. */
    void rows(List<Column> columns, SplitReader reader);

    /** The most rows of a result that are wanted, or 0 for all. A store may still give more. */
    default int mostRows() {
      return 0;
    }

    void rowsAffected(long count);

    /** The text of a PRINT or a notice. */
    void message(String text);

    void outputParameter(String name, JsonNode value);
  }

  /** One connection. Statements commit as they go unless the SQL itself opens a transaction. */
  interface Session extends AutoCloseable {
    /** Runs a user's SQL, in the dialect of the linked service's declared type. */
    void execute(String sql, List<Parameter> parameters, Duration timeout, Results results);

    /** Runs a stored procedure. */
    void call(String procedure, List<Parameter> parameters, Duration timeout, Results results);

    /** Rolls back a transaction that the SQL left open, and leaves no state for the next user. */
    @Override
    void close();
  }

  /**
   * A table or a view, by its exact name.
   *
   * @param schema empty in a database that has none
   */
  record Listed(String schema, String table) {}

  Session session(LinkedService linkedService, Cancellation cancellation);

  /** The users' tables and views, in any order. */
  List<Listed> tables(LinkedService linkedService, Cancellation cancellation);

  /** As {@link #tables}, without views or whatever else only repeats the rows of a table. */
  List<Listed> baseTables(LinkedService linkedService, Cancellation cancellation);

  /** A table whose rows are also read as those of another, of which it is no partition. */
  record Heir(Listed parent, Listed table) {}

  /** At any remove. */
  default List<Heir> heirs(LinkedService linkedService, Cancellation cancellation) {
    return List.of();
  }

  /** A table or a view as it is now. */
  record Described(String name, List<Column> columns, List<String> primaryKey) {}

  /** Empty if the dataset's table is not there. */
  Optional<Described> describe(Dataset dataset, Cancellation cancellation);

  /** False too if the dataset's table is not there. */
  boolean hasRows(Dataset dataset, Cancellation cancellation);

  /** A query for some columns of the dataset's table. */
  String select(Dataset dataset, List<Column> columns, Cancellation cancellation);

  /**
   * A query for at least those rows of the dataset's table whose watermark is NULL or has reached a
   * value.
   *
   * @param start a whole number, or a time's ticks
   */
  String selectSince(Dataset dataset, Column watermark, long start, Cancellation cancellation);

  /** A URL with which another program, such as Spark, connects in the same way. It is a secret. */
  default Optional<String> jdbcUrl(LinkedService linkedService) {
    return Optional.empty();
  }
}
