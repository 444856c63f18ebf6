package dev.millrace.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.file.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A row group of 16 MB, in a file that is not on this machine. */
class DistantParquetTest {
  private static final int COLUMNS = 100;
  private static final int ROWS = 20_000;

  private static byte[] contents;

  private final List<Long> opened = new ArrayList<>();

  @BeforeAll
  static void write(@TempDir Path folder) throws SQLException, IOException {
    String columns =
        IntStream.range(0, COLUMNS)
            .mapToObj(column -> "i * 1000 + %d AS c%1$d".formatted(column))
            .collect(Collectors.joining(", "));
    Path file = folder.resolve("wide.parquet");
    Samples.duckDb(
        "COPY (SELECT %s FROM range(%d) rows (i)) TO FILE (COMPRESSION uncompressed)"
            .formatted(columns, ROWS),
        file);
    contents = Files.readAllBytes(file);
  }

  @Test
  void manyColumnsTakeOneRequest() {
    assertReads(false, column -> true);
    assertThat(opened).hasSize(1);
  }

  @Test
  void fileServerIsAskedOnceForEachRunOfWantedColumns() {
    assertReads(true, column -> column == 3 || column == 5 || column == 70 || column == 99);
    assertThat(opened).hasSize(3).isSorted();
  }

  private void assertReads(boolean isOnFileServer, IntPredicate wanted) {
    Part part = new ParquetFormat().read(file(isOnFileServer), Samples.DEFAULTS, Samples.DEFAULTS);
    Batch batch = Batch.of(part.columns());
    long rows = 0;
    try (SplitReader reader = part.open(part.splits().next(), wanted)) {
      opened.clear();
      for (; reader.read(batch); rows += batch.size) {
        for (int column : IntStream.range(0, COLUMNS).filter(wanted).toArray()) {
          long first = rows * 1000 + column;
          long[] values = ((LongVector) batch.vectors[column]).values;
          assertThat(IntStream.range(0, batch.size).allMatch(n -> values[n] == first + n * 1000L))
              .isTrue();
        }
      }
    }
    assertThat(rows).isEqualTo(ROWS);
  }

  private InputFile file(boolean isOnFileServer) {
    return new InputFile() {
      @Override
      public String description() {
        return "file 'wide.parquet'";
      }

      @Override
      public String relativePath() {
        return "wide.parquet";
      }

      @Override
      public long storedSize() {
        return contents.length;
      }

      @Override
      public boolean isSeekable() {
        return true;
      }

      @Override
      public boolean prefersOnePass() {
        return isOnFileServer;
      }

      @Override
      public InputStream open(long offset) {
        opened.add(offset);
        return new ByteArrayInputStream(contents, (int) offset, contents.length);
      }
    };
  }
}
