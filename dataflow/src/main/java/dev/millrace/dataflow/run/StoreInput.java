package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.runtime.Failures;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a connector's source as one input. */
final class StoreInput implements FlowInput {

  /** Below this, the connector reads Parquet as quickly as an engine would. */
  private static final long LEAST_FOR_ENGINE = 1 << 20;

  private static final long RUN_BYTES = 2 << 20;

  /** A row's place is its piece's number, followed by this many bits of its index there. */
  private static final int ROW_BITS = 40;

  private final List<Part> parts;
  private final List<SourceColumn> columns;
  private final boolean hasFormats;
  private final Recipes.@Nullable Origin origin;
  private final LongAdder rowsSoFar = new LongAdder();

  /** The pieces that have been found, and how many rows those that were read to their end have. */
  private final List<Piece> known = new ArrayList<>();

  private final AtomicInteger firstUnopened = new AtomicInteger();
  private final Map<Integer, Long> rowsInPiece = new ConcurrentHashMap<>();
  private Iterator<Split> splits = Collections.emptyIterator();
  private int partsStarted;
  private boolean marksPlaces;

  /**
   * @param hasFormats whether SQL may find a value wrong, and ask to {@link #locate} its row
   */
  StoreInput(
      List<Part> parts,
      List<SourceColumn> columns,
      boolean hasFormats,
      Recipes.@Nullable Origin origin) {
    this.parts = parts;
    this.columns = columns;
    this.hasFormats = hasFormats;
    this.origin = origin;
  }

  static String fieldName(int column) {
    return "s" + column;
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    columns.forEach(column -> fields.add(new Field(fieldName(fields.size()), column.carried())));
    fields.add(new Field(PLACE, FlowType.LONG));
    return fields;
  }

  @Override
  public Iterator<Piece> pieces() {
    return Stream.iterate(
            piece(0), Optional::isPresent, last -> piece(last.orElseThrow().number() + 1))
        .map(Optional::orElseThrow)
        .iterator();
  }

  @Override
  public boolean isOfFiles() {
    return parts.stream().allMatch(part -> part.relativePath().isPresent());
  }

  @Override
  public Stream<List<Piece>> runs() {
    return Stream.iterate(run(0), run -> !run.isEmpty(), last -> run(last.getLast().number() + 1));
  }

  private List<Piece> run(int first) {
    List<Piece> run = new ArrayList<>();
    for (long bytes = 0; bytes < RUN_BYTES; ) {
      Piece next = piece(first + run.size()).orElse(null);
      if (next == null) {
        break;
      }
      run.add(next);
      bytes += parts.get(next.part()).estimatedBytes();
    }
    return run;
  }

  private synchronized Optional<Piece> piece(int number) {
    while (known.size() <= number) {
      if (splits.hasNext()) {
        known.add(new Piece(known.size(), partsStarted - 1, splits.next()));
      } else if (partsStarted < parts.size()) {
        splits = parts.get(partsStarted++).splits();
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(known.get(number));
  }

  @Override
  public SplitReader open(Piece piece, int[] wanted) {
    firstUnopened.accumulateAndGet(piece.number() + 1, Math::max);
    return new Reader(piece, wanted);
  }

  @Override
  public long estimatedBytes() {
    LongSummaryStatistics sizes =
        parts.stream().mapToLong(Part::estimatedBytes).summaryStatistics();
    return sizes.getMin() < 0 ? -1 : sizes.getSum();
  }

  @Override
  public Optional<InputShares> share() {
    return origin == null
        ? Optional.empty()
        : origin.handles().get().map(handles -> new InputShares(this, origin, handles));
  }

  /** For a process that reads some pieces for another, and cannot know the rows before them. */
  StoreInput markingPlaces() {
    marksPlaces = true;
    return this;
  }

  /** Counts a piece that another process has read to its end. */
  void noteRead(Piece piece, long rows) {
    rowsInPiece.put(piece.number(), rows);
    rowsSoFar.add(rows);
  }

  List<Part> parts() {
    return parts;
  }

  List<SourceColumn> columns() {
    return columns;
  }

  @Override
  public Optional<Parquet> parquet() {
    if (origin == null
        || !origin.dataset().type().equalsIgnoreCase("Parquet")
        || hasFormats
        || estimatedBytes() < LEAST_FOR_ENGINE) {
      return Optional.empty();
    }
    List<Column> stored = parts.getFirst().columns();
    List<Path> files =
        parts.stream()
            .filter(part -> part.columns().equals(stored))
            .flatMap(part -> part.pathForOthers().stream())
            .toList();
    List<String> names = new ArrayList<>();
    for (SourceColumn column : columns) {
      int index = column.places().getFirst().index();
      if (index < 0
          || column.nested() != null
          || !Carriers.natural(stored.get(index).type()).equals(column.carried())) {
        return Optional.empty();
      }
      names.add(stored.get(index).name());
    }
    return files.size() == parts.size() ? Optional.of(new Parquet(files, names)) : Optional.empty();
  }

  /** Through all passes so far. */
  long rowsSoFar() {
    return rowsSoFar.sum();
  }

  /** Empty unless this process has read every piece to its end. */
  synchronized OptionalLong rowCount() {
    return partsStarted == parts.size() && rowsInPiece.size() == known.size() && !splits.hasNext()
        ? OptionalLong.of(rowsInPiece.values().stream().mapToLong(Long::longValue).sum())
        : OptionalLong.empty();
  }

  /** The file and row that a value of {@link #PLACE} means. */
  String locate(long place) {
    return locate(piece((int) (place >>> ROW_BITS)).orElseThrow(), place & ((1L << ROW_BITS) - 1));
  }

  private String locate(Piece piece, long rowInPiece) {
    if (marksPlaces) {
      return InputShares.mark(((long) piece.number() << ROW_BITS) + rowInPiece);
    }
    long row = rowInPiece + 1;
    int lastUncounted =
        IntStream.range(0, piece.number())
            .filter(number -> !rowsInPiece.containsKey(number))
            .max()
            .orElse(-1);
    for (int number = 0; number < piece.number(); number++) {
      Piece earlier = piece(number).orElseThrow();
      if (earlier.part() == piece.part()) {
        // A table's split waits for those before it, so one that an executor read cannot be
        // skipped.
        boolean isInTheWay = number >= firstUnopened.get() && number < lastUncounted;
        row +=
            rowsInPiece.containsKey(number) && !isInTheWay
                ? rowsInPiece.get(number)
                : count(earlier);
      }
    }
    return parts.get(piece.part()).locate(row);
  }

  private long count(Piece piece) {
    long rows = 0;
    Batch none = Batch.of(List.of());
    try (SplitReader reader = open(piece, new int[0])) {
      while (reader.read(none)) {
        rows += none.size;
      }
    }
    return rows;
  }

  private final class Reader implements SplitReader {
    private final Piece piece;
    private final Batch stored;
    private final List<IntFunction<Vector>> cells = new ArrayList<>();
    private final SplitReader reader;
    private long rowsBefore;

    Reader(Piece piece, int[] wanted) {
      this.piece = piece;
      Part part = parts.get(piece.part());
      stored = Batch.of(part.columns());
      Set<Integer> used = new HashSet<>();
      for (int field : wanted) {
        if (field == columns.size()) {
          cells.add(places());
        } else {
          cells.add(columns.get(field).reader(piece.part(), part, stored));
          used.add(columns.get(field).places().get(piece.part()).index());
        }
      }
      reader = part.open(piece.split(), used::contains);
    }

    private IntFunction<Vector> places() {
      LongVector places = new LongVector();
      return rows -> {
        long first = ((long) piece.number() << ROW_BITS) + rowsBefore;
        Arrays.setAll(places.values, row -> first + row);
        return places;
      };
    }

    @Override
    public boolean read(Batch batch) {
      try {
        batch.size = 0;
        if (!reader.read(stored)) {
          rowsInPiece.put(piece.number(), rowsBefore);
          return false;
        }
        for (int i = 0; i < cells.size(); i++) {
          batch.vectors[i] = cells.get(i).apply(stored.size);
        }
      } catch (BadRowException bad) {
        throw Advice.forSource(Failures.locate(bad, locate(piece, rowsBefore + bad.row())));
      }
      batch.size = stored.size;
      rowsBefore += stored.size;
      rowsSoFar.add(stored.size);
      return true;
    }

    @Override
    public long bytesRead() {
      return reader.bytesRead();
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
