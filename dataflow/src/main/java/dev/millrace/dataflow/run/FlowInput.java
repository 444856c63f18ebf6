package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A source's rows, in the types that the flow gives them. Thread-safe. */
public interface FlowInput {
  /** The last field: a long that rises with each row. */
  String PLACE = "place";

  /**
   * A run of rows that can be read by itself.
   *
   * @param number its place among the input's pieces, from 0
   * @param part which file it is of, from 0
   */
  record Piece(int number, int part, Split split) {}

  /**
   * Files on this machine that hold the input's rows as they are.
   *
   * @param columns the files' name for each field but {@link #PLACE}
   */
  record Parquet(List<Path> files, List<String> columns) {}

  /** Present where an engine may read the files itself. */
  default Optional<Parquet> parquet() {
    return Optional.empty();
  }

  /** None is complex, and no two names differ only by letter case. */
  List<Field> fields();

  /** The pieces, which hold each row once and in order. One thread uses an iterator at a time. */
  Iterator<Piece> pieces();

  /**
   * Whether any number of its pieces can be open at once, and be opened again. Those of a table
   * wait for each other's connections.
   */
  boolean isOfFiles();

  /** The same pieces, with those of small files together, so that each run is worth a query. */
  Stream<List<Piece>> runs();

  /**
   * The reader fills batches of the wanted fields' {@link Carriers#columns}, and may replace their
   * vectors. What it throws names the file, the row and the column.
   *
   * @param wanted indexes of fields
   */
  SplitReader open(Piece piece, int[] wanted);

  /** Roughly how much there is to read; negative if unknown. */
  long estimatedBytes();

  /** Empty if this process alone can read it. Once it is shared, only others read it. */
  Optional<InputShares> share();
}
