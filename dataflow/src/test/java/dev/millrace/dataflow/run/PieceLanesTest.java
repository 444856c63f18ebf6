package dev.millrace.dataflow.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.task.Cancellation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The input is the numbers from 0, in files that each claim to be large. */
@Tag("slow")
class PieceLanesTest {
  private static final int FILES = 12;
  private static final int LARGE = 4 << 20;
  private static final List<Field> NUMBER = List.of(new Field("n", FlowType.LONG));
  private static final String ALL = "SELECT s0 AS n FROM input";

  private final Cancellation cancellation = new Cancellation();
  private final FlowEngine engine = new DuckDbEngine(null, cancellation);
  private boolean areFiles = true;
  private IntConsumer whenRead = file -> {};

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  /** DuckDB commits a transaction of more than a row group in another way. */
  @ParameterizedTest
  @ValueSource(ints = {3_000, 130_000})
  void storedRowsKeepTheirOrderThoughALaterPieceIsComputedFirst(int rows) {
    CompletableFuture<Boolean> secondIsRead = new CompletableFuture<>();
    whenRead =
        file -> {
          if (file == 0) {
            secondIsRead.orTimeout(30, TimeUnit.SECONDS).join();
          } else {
            secondIsRead.complete(true);
          }
        };
    StoreInput input = define(FILES, rows, LARGE);

    long count = engine.store("kept", ALL + " WHERE s0 % 3 <> 1");

    assertThat(numbers(engine.read("kept", NUMBER, 0, count)))
        .isEqualTo(
            LongStream.range(0, FILES * (long) rows).filter(n -> n % 3 != 1).boxed().toList());
    assertThat(input.rowCount()).hasValue(FILES * (long) rows);
  }

  @Test
  void eachSplitOfAStreamIsComputedByItself() {
    define(FILES, 3_000, LARGE);
    List<Long> found = new ArrayList<>();
    try (FlowEngine.Streamed rows = stream("SELECT unnest([s0 * 2, s0 * 2 + 1]) AS n FROM input")) {
      List<Split> splits = splitsOf(rows);
      assertThat(splits).hasSize(FILES);
      splits.reversed().forEach(split -> found.addAll(0, numbers(rows.open(split))));
    }
    assertThat(found).isEqualTo(LongStream.range(0, 2 * FILES * 3_000).boxed().toList());
  }

  @Test
  void smallFilesShareASplit() {
    define(400, 10, 100 << 10);
    try (FlowEngine.Streamed rows = stream(ALL)) {
      List<Split> splits = splitsOf(rows);
      assertThat(splits).hasSize(20);
      assertThat(splits.stream().flatMap(split -> numbers(rows.open(split)).stream()))
          .isEqualTo(LongStream.range(0, 4_000).boxed().toList());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT row_number() OVER () - 1 AS n FROM input",
        "SELECT s0 - (SELECT min(s0) FROM input) AS n FROM input",
        "SELECT unnest(range(count(*))) AS n FROM input",
        "SELECT * FROM (SELECT s0 AS n FROM input LIMIT 50) UNION ALL FROM range(50, 1200)",
        "SELECT 1199 - s0 AS n FROM input ORDER BY n"
      })
  void aQueryThatLooksAcrossRowsSeesThemAll(String query) {
    define(FILES, 100, LARGE);
    List<Long> expected = LongStream.range(0, 1_200).boxed().toList();

    assertThat(numbers(engine.read("kept", NUMBER, 0, engine.store("kept", query))))
        .isEqualTo(expected);
    try (FlowEngine.Streamed rows = stream(query)) {
      assertThat(numbers(rows)).isEqualTo(expected);
    }
  }

  @Test
  void theFirstFailureIsToldAndNoRowsAreLeft() {
    CompletableFuture<Boolean> laterHasFailed = new CompletableFuture<>();
    whenRead =
        file -> {
          if (file == 5) {
            laterHasFailed.orTimeout(30, TimeUnit.SECONDS).join();
          } else if (file == 6) {
            laterHasFailed.complete(true);
          }
          if (file >= 5) {
            throw MillraceException.user("Broken", "File " + file + " is broken.");
          }
        };
    define(FILES, 100, LARGE);

    assertThatThrownBy(() -> engine.store("kept", ALL)).hasMessage("File 5 is broken.");

    whenRead = file -> {};
    assertThat(engine.store("kept", ALL)).isEqualTo(1_200);
  }

  @Test
  void aSplitThatFailsSpoilsNoOther() {
    define(FILES, 100, LARGE);
    try (FlowEngine.Streamed rows =
        stream("SELECT if(s0 = 150, error('No 150.'), s0) AS n FROM input")) {
      List<Split> splits = splitsOf(rows);
      assertThatThrownBy(() -> numbers(rows.open(splits.get(1)))).hasMessageContaining("No 150.");
      assertThat(numbers(rows.open(splits.getFirst()))).hasSize(100);
    }
  }

  /** A piece that failed would keep the connection that another needs. */
  @Test
  void whatIsNotFilesIsReadInOnePass() {
    areFiles = false;
    define(FILES, 100, LARGE);
    try (FlowEngine.Streamed rows = stream(ALL)) {
      assertThat(splitsOf(rows)).hasSize(1);
    }
  }

  @Test
  void cancellingFailsBothRatherThanEndsThem() {
    define(FILES, 100, LARGE);
    whenRead =
        file -> {
          if (file == 3) {
            cancellation.cancel();
          }
        };

    try (FlowEngine.Streamed rows = stream(ALL)) {
      assertThatThrownBy(() -> numbers(rows)).hasMessage("The activity was cancelled.");
    }
    assertThatThrownBy(() -> engine.store("kept", ALL)).hasMessage("The activity was cancelled.");
  }

  private StoreInput define(int files, int rows, long bytes) {
    List<Part> parts =
        IntStream.range(0, files).<Part>mapToObj(file -> new Numbers(file, rows, bytes)).toList();
    List<SourceColumn.Place> places = Collections.nCopies(files, new SourceColumn.Place(0, null));
    StoreInput input =
        new StoreInput(
            parts, List.of(new SourceColumn("n", places, FlowType.LONG, null)), false, null);
    engine.define("input", input);
    return input;
  }

  private FlowEngine.Streamed stream(String query) {
    return engine.stream(query, NUMBER).orElseThrow();
  }

  private static List<Split> splitsOf(Part rows) {
    List<Split> splits = new ArrayList<>();
    rows.splits().forEachRemaining(splits::add);
    return splits;
  }

  private static List<Long> numbers(Part rows) {
    List<Long> numbers = new ArrayList<>();
    rows.splits().forEachRemaining(split -> numbers.addAll(numbers(rows.open(split))));
    return numbers;
  }

  private static List<Long> numbers(SplitReader reader) {
    List<Long> numbers = new ArrayList<>();
    try (reader) {
      for (Batch batch = Batch.of(Carriers.columns(NUMBER)); reader.read(batch); ) {
        for (int row = 0; row < batch.size; row++) {
          numbers.add(((LongVector) batch.vectors[0]).values[row]);
        }
      }
    }
    return numbers;
  }

  private final class Numbers implements Part {
    private final int file;
    private final int rows;
    private final long bytes;

    Numbers(int file, int rows, long bytes) {
      this.file = file;
      this.rows = rows;
      this.bytes = bytes;
    }

    @Override
    public String description() {
      return "file " + file;
    }

    @Override
    public Optional<String> relativePath() {
      return areFiles ? Optional.of(description()) : Optional.empty();
    }

    @Override
    public long estimatedBytes() {
      return bytes;
    }

    @Override
    public List<Column> columns() {
      return List.of(Column.of("n", DataType.INT64));
    }

    @Override
    public Iterator<Split> splits() {
      return List.of(Split.WHOLE).iterator();
    }

    @Override
    public SplitReader open(Split split) {
      return new SplitReader() {
        private int given;

        @Override
        public boolean read(Batch batch) {
          batch.clear();
          batch.size = Math.min(rows - given, Batch.CAPACITY);
          for (int row = 0; row < batch.size; row++) {
            ((LongVector) batch.vectors[0]).set(row, (long) file * rows + given++);
          }
          if (batch.size == 0) {
            whenRead.accept(file);
          }
          return batch.size > 0;
        }

        @Override
        public long bytesRead() {
          return 0;
        }

        @Override
        public void close() {}
      };
    }
  }
}
