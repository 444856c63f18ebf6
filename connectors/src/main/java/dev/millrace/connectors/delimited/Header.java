package dev.millrace.connectors.delimited;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.millrace.connectors.text.TextFile;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What the top of a file says about the rest.
 *
 * @param names of the columns; empty for a file with nothing in it
 * @param width the fields of a row, which may end in some that have no name and no values
 * @param firstRow the offset at which the data starts
 * @param belowLoneName the first values below a header that has one name, cut short
 */
record Header(List<String> names, int width, long firstRow, List<String> belowLoneName) {
  private static final int WINDOW_SIZE = 1 << 13;
  private static final int SAMPLED_ROWS = 12;
  private static final Pattern LINE_END = Pattern.compile("[\r\n]");

  /** The line that tells Excel the delimiter, as it reads when that is the dataset's own. */
  private static final List<String> EXCEL_HINT = List.of("sep=", "");

  private Header(List<String> names, int width, long firstRow) {
    this(names, width, firstRow, List.of());
  }

  /** Fails for a file that would otherwise load as something that it is not. */
  static Header read(TextFile text, DelimitedPart.Options options) {
    Dialect dialect = options.dialect();
    boolean isNamed = options.isNamed();
    long linesToSkip = options.linesToSkip();
    try (RowScanner rows =
        new RowScanner(text, dialect, text.start(), Long.MAX_VALUE, WINDOW_SIZE)) {
      rows.passLongRows(null);
      try {
        rows.skipLines(linesToSkip);
        long top = rows.offset();
        Optional<String> complaint = OtherDelimiter.suspect(text, dialect, top, isNamed);
        if (complaint.isPresent()) {
          throw failure(text, top, "DelimitedTextIncorrectDelimiter", complaint.get());
        }
        if (!nextFilled(rows)) {
          return new Header(List.of(), 0, rows.offset());
        }
        long skipped = linesToSkip;
        if (rows.isBare[0] && rows.cells().equals(EXCEL_HINT)) {
          skipped++;
          top = rows.offset();
          if (!nextFilled(rows)) {
            return new Header(List.of(), 0, rows.offset());
          }
        }
        return fromFirstRow(text, rows, options, top, skipped);
      } catch (MalformedRowException e) {
        throw failure(text, rows.rowOffset(), e.code(), e.getMessage());
      }
    }
  }

  /** The failure of a row that is not as wide as the first, without its place. */
  static MalformedRowException wrongWidth(int found, int expected, String wayOut) {
    return new MalformedRowException(
        found > expected
            ? "DelimitedTextMoreColumnsThanDefined"
            : "DelimitedTextLessColumnsThanDefined",
        Integer.MAX_VALUE,
        "The row has %d field%s, but the file's first row has %d. %s"
            .formatted(found, found == 1 ? "" : "s", expected, wayOut));
  }

  private static Header fromFirstRow(
      TextFile text, RowScanner rows, DelimitedPart.Options options, long top, long skipped) {
    boolean isNamed = options.isNamed();
    List<String> first = rows.cells();
    long firstOffset = rows.rowOffset();
    long afterFirst = rows.offset();
    boolean spansLines =
        isNamed
            && !options.dialect().takesAnyLineEnd
            && IntStream.range(0, first.size())
                .anyMatch(i -> rows.isBare[i] && LINE_END.matcher(first.get(i)).find());
    List<Row> below = sample(rows, first);
    // The whole file would pass for a header, and load as no rows.
    if (spansLines && below.isEmpty() && LINE_END.matcher(String.join(",", first).strip()).find()) {
      throw failure(
          text,
          firstOffset,
          "DelimitedTextIncorrectRowDelimiter",
          "Its rows seem to end in line breaks, not in %s. Remove the dataset's 'rowDelimiter'."
              .formatted(Dialect.show(options.dialect().rowEndText)));
    }
    Supplier<String> ifTitle =
        () ->
            "If a title stands above the %s, set the source's 'skipLineCount' to %d."
                .formatted(isNamed ? "header" : "rows", skipped + titleLines(below));
    // Caught here, the cause is named before a mapping can complain of missing columns.
    if (!below.isEmpty() && below.getLast().width() != first.size() && isTitle(first, below)) {
      Row odd = below.stream().filter(row -> row.width() != first.size()).findFirst().orElseThrow();
      String wayOut =
          ifTitle.get()
              + " Else quote the values that hold the delimiter, or check 'columnDelimiter'.";
      MalformedRowException cause = wrongWidth(odd.width(), first.size(), wayOut);
      throw failure(text, odd.offset(), cause.code(), cause.getMessage());
    }
    if (!isNamed) {
      return new Header(
          IntStream.range(0, first.size()).mapToObj(i -> "Prop_" + i).toList(), first.size(), top);
    }
    // A spreadsheet saves the empty columns to the right of its data too.
    int used = Math.max(usedWidth(first), below.stream().mapToInt(Row::usedWidth).max().orElse(1));
    List<String> names =
        mended(first.subList(0, Math.min(used, first.size())), options.expectedNames());
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (name.isBlank()) {
        throw failure(
            text,
            firstOffset,
            "DelimitedTextColumnNameNotAllowNull",
            "Column %d of the header has no name. Name it, or set 'firstRowAsHeader' to false. %s"
                .formatted(seen.size() + 1, ifTitle.get()));
      }
      if (!seen.add(name)) {
        throw failure(
            text,
            firstOffset,
            "DelimitedTextDuplicateColumnName",
            ("The header names '%s' twice. Rename one, or set 'firstRowAsHeader' to false and"
                    + " 'skipLineCount' to %d, and map by ordinal.")
                .formatted(Messages.shorten(name), skipped + 1));
      }
    }
    return new Header(
        names,
        first.size(),
        afterFirst,
        names.size() == 1 ? below.stream().map(Row::start).toList() : List.of());
  }

  /** Spark's names for blank and repeated ones, wherever the reader expects just those. */
  private static List<String> mended(List<String> names, List<String> expected) {
    if (expected.isEmpty()) {
      return List.copyOf(names);
    }
    Map<String, Long> counts =
        names.stream().collect(groupingBy(name -> name.toLowerCase(Locale.ROOT), counting()));
    Set<String> wanted = Set.copyOf(expected);
    List<String> mended = new ArrayList<>();
    for (String name : names) {
      boolean isFaulty =
          name.isBlank() || counts.getOrDefault(name.toLowerCase(Locale.ROOT), 0L) > 1;
      String numbered = (name.isBlank() ? "_c" : name) + mended.size();
      mended.add(isFaulty && wanted.contains(numbered) ? numbered : name);
    }
    return mended;
  }

  private record Row(long offset, int width, int usedWidth, boolean isFilled, String start) {}

  /** The cells up to the last that is not empty, and at least one. */
  private static int usedWidth(List<String> cells) {
    int used = cells.size();
    while (used > 1 && cells.get(used - 1).isEmpty()) {
      used--;
    }
    return used;
  }

  /** Whether the rows below the first agree with each other, once any further title has passed. */
  private static boolean isTitle(List<String> first, List<Row> below) {
    int width = below.getLast().width();
    long agreeing = below.stream().filter(row -> row.width() == width).count();
    return (agreeing > 1 || below.size() == 1)
        && (first.size() == 1 || below.stream().noneMatch(row -> row.width() == first.size()));
  }

  /** The lines above the first row that could be a header. */
  private static int titleLines(List<Row> below) {
    for (int i = 0; i < below.size(); i++) {
      if (below.get(i).isFilled() && below.get(i).width() == below.getLast().width()) {
        return i + 1;
      }
    }
    return 1;
  }

  /** If the first row has several cells, all filled, one row of its width leaves no doubt. */
  private static List<Row> sample(RowScanner rows, List<String> first) {
    boolean isPlain = first.size() > 1 && isFilled(first);
    List<Row> sample = new ArrayList<>();
    long end = rows.offset() + Window.USUAL_SIZE;
    try {
      while (sample.size() < SAMPLED_ROWS && rows.offset() < end && nextFilled(rows)) {
        List<String> cells = rows.cells();
        sample.add(
            new Row(
                rows.rowOffset(),
                rows.fields,
                usedWidth(cells),
                isFilled(cells),
                Messages.shorten(cells.getFirst())));
        if (isPlain && rows.fields == first.size()) {
          break;
        }
      }
    } catch (MalformedRowException reportedWhenRead) {
      return sample;
    }
    return sample;
  }

  private static boolean isFilled(List<String> cells) {
    return cells.stream().noneMatch(String::isBlank);
  }

  private static boolean nextFilled(RowScanner rows) {
    while (rows.next()) {
      if (!rows.isBlank()) {
        return true;
      }
    }
    return false;
  }

  private static MillraceException failure(TextFile text, long offset, String code, String why) {
    return MillraceException.user(code, why)
        .at(Messages.capitalize(text.file().description()) + ", line " + text.lineAt(offset));
  }
}
