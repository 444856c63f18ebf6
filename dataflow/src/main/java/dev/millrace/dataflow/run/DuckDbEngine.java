package dev.millrace.dataflow.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.millrace.dataflow.expression.EngineSetup;
import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.runtime.Failures;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.task.Cancellation;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The embedded engine: a DuckDB of its own for each run, which can load no extension and reach no
 * file but its sources'.
 */
final class DuckDbEngine implements FlowEngine {
  /** Names the environment variable that sets how much a flow holds before it spills to disk. */
  static final String MEMORY_VARIABLE = "MILLRACE_FLOW_MEMORY";

  private static final SqlDialect SQL = SqlDialect.DUCKDB;
  private static final long LEAST_MEMORY = 512 << 20;
  private static final Duration INTERRUPT_INTERVAL = Duration.ofMillis(50);

  /**
   * @param isNative DuckDB reads the input's files itself
   */
  private record View(String table, FlowInput input, boolean isNative) {
    boolean isNamedIn(String query) {
      return Pattern.compile("\\b" + Pattern.quote(table) + "\\b").matcher(query).find();
    }
  }

  private final ScratchFolder scratch;
  private final DuckDBConnection connection;
  private final Cancellation cancellation;
  private final List<InputFunction> inputs = new ArrayList<>();
  private final List<View> views = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> inputFailure = new AtomicReference<>();
  private List<Path> readableFolders = List.of();
  private boolean isConfined;

  /**
   * @param memory as in {@code 2GB}; null for an eighth of the machine's
   */
  DuckDbEngine(@Nullable String memory, Cancellation cancellation) {
    this.cancellation = cancellation;
    scratch = new ScratchFolder();
    // Java's heap may grow to a quarter of the machine's memory.
    long share = Math.max(LEAST_MEMORY, Runtime.getRuntime().maxMemory() / 2);
    Properties settings = new Properties();
    settings.put("autoinstall_known_extensions", "false");
    settings.put("autoload_known_extensions", "false");
    settings.put("allow_persistent_secrets", "false");
    settings.put("memory_limit", requireNonNullElse(memory, share + "B"));
    settings.put("temp_directory", scratch.path().resolve("spill").toString());
    try {
      connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    } catch (SQLException failure) {
      scratch.close();
      throw explain(failure).at(memory == null ? "The embedded engine" : MEMORY_VARIABLE);
    }
    try {
      EngineSetup.prepare(connection);
    } catch (SQLException failure) {
      close();
      throw explain(failure);
    }
  }

  @Override
  public void expectFilesIn(List<Path> folders) {
    readableFolders = folders;
  }

  @Override
  public void define(String table, FlowInput input) {
    String query = input.parquet().flatMap(files -> readItself(files, input.fields())).orElse(null);
    execute("CREATE VIEW " + SQL.quote(table) + " AS " + (query != null ? query : scan(input)));
    views.add(new View(table, input, query != null));
  }

  private String scan(FlowInput input) {
    inputs.add(
        new InputFunction(
            input,
            input::pieces,
            cancellation,
            thrown -> inputFailure.compareAndSet(null, thrown)));
    try {
      return inputs.getLast().register(connection);
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  /** Empty unless DuckDB, too, finds in the files exactly the types that the flow gives them. */
  private Optional<String> readItself(FlowInput.Parquet parquet, List<Field> fields) {
    if (!parquet.files().stream().allMatch(this::isReadable)) {
      return Optional.empty();
    }
    String files =
        parquet.files().stream()
            .map(file -> SQL.text(file.toString()))
            .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
    confine();
    Map<String, String> types = new HashMap<>();
    try (PreparedStatement query = connection.prepareStatement("DESCRIBE SELECT * FROM " + files);
        ResultSet described = query.executeQuery()) {
      while (described.next()) {
        types.put(described.getString(1), described.getString(2));
      }
    } catch (SQLException unreadable) {
      return Optional.empty(); // The connector reads the files, or says what is wrong with them.
    }
    if (types.keySet().stream().anyMatch(name -> name.matches("(?i)file_index|file_row_number"))) {
      return Optional.empty(); // Such a column would hide DuckDB's own.
    }
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + files);
    select.add("(CAST(file_index AS BIGINT) << 40) + file_row_number AS " + FlowInput.PLACE);
    for (int i = 0; i < parquet.columns().size(); i++) {
      String value = SQL.quote(parquet.columns().get(i));
      String found = types.getOrDefault(parquet.columns().get(i), "");
      FlowType wanted = fields.get(i).type();
      if (found.equals("TIMESTAMP WITH TIME ZONE") && wanted.equals(FlowType.TIMESTAMP)) {
        value = "make_timestamp(epoch_us(" + value + "))";
      } else if (!found.equals(SQL.typeName(wanted))) {
        return Optional.empty();
      }
      select.add(value + " AS " + SQL.quote(fields.get(i).name()));
    }
    return Optional.of(select.toString());
  }

  /** DuckDB would take some characters of a name for wildcards. */
  private boolean isReadable(Path file) {
    return readableFolders.stream().anyMatch(file::startsWith)
        && file.toString().chars().noneMatch(each -> "*?[\\".indexOf(each) >= 0);
  }

  @Override
  public long store(String table, String query) {
    try {
      // What DuckDB reads itself, it stores in order on all its threads.
      largeFilesOf(query)
          .filter(view -> !view.isNative())
          .flatMap(view -> lanes(view, query, RowByRow.ANY))
          .ifPresentOrElse(
              lanes -> storeByPieces(table, query, lanes),
              () -> execute("CREATE TABLE " + SQL.quote(table) + " AS " + query));
    } finally {
      endScans();
    }
    try (PreparedStatement count =
            connection.prepareStatement("SELECT count(*) FROM " + SQL.quote(table));
        ResultSet rows = count.executeQuery()) {
      rows.next();
      return rows.getLong(1);
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  private void storeByPieces(String table, String query, PieceLanes lanes) {
    String name = SQL.quote(table);
    try (lanes) {
      execute("CREATE TABLE " + name + " AS SELECT * FROM (" + query + ") LIMIT 0");
      PieceInserts.run(lanes, "INSERT INTO " + name + " SELECT * FROM (" + query + ")");
    } catch (MillraceException failure) {
      // A run may go on with its other sinks, and none must find a part of the rows.
      if (!cancellation.isCancelled()) {
        execute("DROP TABLE IF EXISTS " + name);
      }
      throw failure;
    }
  }

  @Override
  public Optional<Streamed> stream(String query, List<Field> fields) {
    confine();
    // With a filter, DuckDB may pass over most of a file that it reads itself.
    return largeFilesOf(query)
        .flatMap(view -> lanes(view, query, view.isNative() ? RowByRow.KEEPING_ALL : RowByRow.ANY))
        .<Streamed>map(lanes -> new PieceRows(lanes, query, fields))
        .or(() ->
            Optional.of(
                new StreamedRows(
                    this, FlowQuery.of(connection, fields, "(" + query + ")"), fields)));
  }

  /** Empty if it names several inputs. */
  private Optional<View> largeFilesOf(String query) {
    List<View> named = views.stream().filter(view -> view.isNamedIn(query)).toList();
    return named.stream()
        .filter(view -> named.size() == 1 && view.input().isOfFiles())
        .filter(view -> InputFunction.isWorthThreads(view.input()))
        .findFirst();
  }

  private Optional<PieceLanes> lanes(View view, String query, Set<String> operators) {
    return PieceLanes.of(connection, view.table(), view.input(), query, operators, cancellation);
  }

  void endScans() {
    inputs.forEach(InputFunction::endScans);
  }

  @Override
  public Part read(String table, List<Field> fields, long from, long to) {
    return new StoredRows(connection, table, fields, from, to);
  }

  @Override
  public Path exportParquet(
      String table, List<Field> fields, List<String> names, long from, long to, String codec) {
    Path file = scratch.path().resolve(UUID.randomUUID() + ".parquet");
    String columns =
        IntStream.range(0, fields.size())
            .mapToObj(i -> SQL.quote(fields.get(i).name()) + " AS " + SQL.quote(names.get(i)))
            .collect(joining(", "));
    String compression =
        switch (codec.toLowerCase(Locale.ROOT)) {
          case "" -> "snappy";
          case "none" -> "uncompressed";
          case "zstandard" -> "zstd";
          case "lz4hadoop" -> "lz4";
          default -> codec;
        };
    execute(
        "COPY (SELECT %s FROM %s WHERE rowid >= %d AND rowid < %d) TO %s (FORMAT parquet, COMPRESSION %s)"
            .formatted(
                columns,
                SQL.quote(table),
                from,
                to,
                SQL.text(file.toString()),
                SQL.text(compression)));
    return file;
  }

  private void confine() {
    if (!isConfined) {
      isConfined = true;
      List<String> folders =
          Stream.concat(readableFolders.stream(), Stream.of(scratch.path()))
              .map(folder -> SQL.text(folder.toString()))
              .toList();
      execute(
          "SET allowed_directories = ["
              + String.join(", ", folders)
              + "];"
              + " SET enable_external_access = false");
    }
  }

  private void execute(String sql) {
    confine();
    try (Statement statement = connection.createStatement()) {
      run(statement, () -> statement.execute(sql));
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  /** Does some of a statement's work, which stops if the run is cancelled. */
  <T extends @Nullable Object> T run(Statement statement, Work<T> work) {
    CountDownLatch ended = new CountDownLatch(1);
    Cancellation.Registration stopping =
        cancellation.onCancel(() -> Thread.startVirtualThread(() -> interrupt(statement, ended)));
    try (stopping) {
      return work.run();
    } catch (SQLException failure) {
      cancellation.check();
      throw explain(failure, inputFailure.getAndSet(null));
    } finally {
      ended.countDown();
    }
  }

  /** A statement that has not quite begun takes no notice, so this goes on until it has ended. */
  private static void interrupt(Statement statement, CountDownLatch ended) {
    try {
      do {
        statement.cancel();
      } while (!ended.await(INTERRUPT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
    } catch (SQLException | InterruptedException closed) {
      // It has ended.
    }
  }

  /**
   * @param ofInput what an input threw meanwhile, of which DuckDB hands on only the text
   */
  static MillraceException explain(SQLException failure, @Nullable Throwable ofInput) {
    return ofInput != null ? Failures.explain(ofInput) : explain(failure);
  }

  static MillraceException explain(SQLException failure) {
    return EngineSetup.failure(failure).orElseGet(() -> complaint(failure));
  }

  /** The lines after the first quote our SQL, which means nothing to the flow's author. */
  private static MillraceException complaint(SQLException failure) {
    String message = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    if (message.contains("Out of Memory Error")) {
      return MillraceException.system(
          "OutOfMemory",
          "The data flow needs more memory or temporary disk than it has. Raise %s, as to 8GB, or make room in '%s'. %s"
              .formatted(MEMORY_VARIABLE, System.getProperty("java.io.tmpdir"), message),
          failure);
    }
    return MillraceException.user("DataFlowFailed", message, failure);
  }

  @Override
  public void close() {
    try (scratch) {
      connection.close();
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }
}
