package dev.millrace.spi.convert;

import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.LargeValue;
import dev.millrace.spi.data.Vector;
import dev.millrace.spi.time.DotNetDateFormat;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns one column's vectors into another type's, exactly or not at all. It is chosen once for a
 * pair of columns and keeps its buffers, so each thread needs its own.
 */
public final class Conversion {
  private final Column from;
  private final Column to;
  private final List<Step> steps = new ArrayList<>();
  private @Nullable JsonValues shown;

  private Conversion(Column from, List<DataType> via, Column to, ConversionOptions options) {
    this.from = from;
    this.to = to;
    Column current = from;
    for (DataType type : via) {
      Column next = Column.of(to.name(), type);
      addStep(current, next, options);
      current = next;
    }
    addStep(current, to, options);
  }

  /**
   * @throws MillraceException if no value of the one type has a meaning in the other
   */
  public static Conversion between(Column from, Column to, ConversionOptions options) {
    return new Conversion(from, List.of(), to, options);
  }

  /** A conversion that passes through other types on its way, as a mapping may ask. */
  public static Conversion between(
      Column from, List<DataType> via, Column to, ConversionOptions options) {
    return new Conversion(from, via, to, options);
  }

  /** Whether both are numbers, or both are dates with or without a time. */
  public static boolean areAlike(DataType one, DataType other) {
    return (isNumber(one) && isNumber(other)) || (isDate(one) && isDate(other));
  }

  /**
   * Converts the first {@code size} rows. The result may be the input itself, and is good until the
   * next call.
   *
   * @throws BadRowException for the first value that does not fit
   */
  public Vector apply(Vector input, int size) {
    List<BadRowException> bad = new ArrayList<>();
    Vector output = apply(input, size, bad::add);
    if (!bad.isEmpty()) {
      throw Collections.min(bad, Comparator.comparingInt(BadRowException::row));
    }
    return output;
  }

  /**
   * Converts every row that fits, and leaves the input as it was.
   *
   * @param badRows hears once of each row that does not fit, in no set order; such a row's place in
   *     the result holds nothing of use
   */
  public Vector apply(Vector input, int size, Consumer<BadRowException> badRows) {
    ObjIntConsumer<Unfit> listener = new Refusals(input, badRows);
    Vector current = input;
    for (int i = 0; i < steps.size(); i++) {
      current = steps.get(i).apply(current, size, listener);
    }
    if (current instanceof BytesVector values && to.type().precision() != DataType.ANY) {
      checkLengths(values, size, listener);
    }
    if (!to.isNullable()) {
      checkNoNulls(current, size, listener);
    }
    return current;
  }

  /** Tells of each unfit row of one batch once. Most batches have none, so it starts out bare. */
  private final class Refusals implements ObjIntConsumer<Unfit> {
    private final Vector input;
    private final Consumer<BadRowException> badRows;
    private @Nullable BitSet told;

    Refusals(Vector input, Consumer<BadRowException> badRows) {
      this.input = input;
      this.badRows = badRows;
    }

    @Override
    public void accept(Unfit unfit, int row) {
      told = told == null ? new BitSet() : told;
      if (!told.get(row)) {
        told.set(row);
        badRows.accept(explain(unfit, input, row));
      }
    }
  }

  /** Whether its input may hold a {@link LargeValue}, which then comes out as one. */
  public boolean carriesLargeValues() {
    return steps.stream().allMatch(Step::convertsLarge);
  }

  /** How many times so far a fraction or an offset was dropped. */
  public long truncated() {
    return steps.stream().mapToLong(Step::truncated).sum();
  }

  /** Takes a row of the last batch out of {@link #truncated}, since it is not to be written. */
  public void disregard(int row) {
    steps.forEach(step -> step.disregard(row));
  }

  private void addStep(Column source, Column target, ConversionOptions options) {
    DataType type = source.type();
    if (holdsAsItIs(target.type(), type)) {
      return;
    }
    if (type.kind() == Kind.STRING) {
      steps.add(parser(target, options));
    } else if (target.type().kind() == Kind.STRING) {
      steps.add(formatter(type, target, options));
    } else if (isNumberOrBoolean(type) && isNumberOrBoolean(target.type())) {
      steps.add(new NumberCast(type, target, options));
    } else if (areAlike(type, target.type()) || type.kind() == target.type().kind()) {
      steps.add(new TimeCast(target, options));
    } else {
      throw MillraceException.user(
          "TypeConversionNotSupported",
          ("Column '%s' is %s, which cannot be converted to the %s of column '%s'. Check the"
                  + " mapping, or convert it in the source's query.")
              .formatted(from.name(), source.physicalType(), target.physicalType(), to.name()));
    }
  }

  private static Step parser(Column target, ConversionOptions options) {
    return switch (target.type().kind()) {
      case BOOLEAN -> new BooleanParser(target, options);
      case BINARY, GUID -> new BinaryParser(target, options);
      case DATE, TIME, DATE_TIME, DATE_TIME_OFFSET -> new TimeParser(target, options);
      default -> new NumberParser(target, options);
    };
  }

  private static Step formatter(DataType type, Column target, ConversionOptions options) {
    return switch (type.kind()) {
      case BINARY, GUID -> new BinaryFormatter(type, target, options);
      case DATE, TIME, DATE_TIME, DATE_TIME_OFFSET -> {
        DotNetDateFormat format = TimePattern.of(options.writing(), type.kind());
        yield format == null
            ? new TimeFormatter(type, target, options)
            : new PatternFormatter(type, format, target, options);
      }
      default -> new NumberFormatter(type, target, options);
    };
  }

  /** Whether a vector of the source's type is one of the target's too, lengths aside. */
  private static boolean holdsAsItIs(DataType target, DataType source) {
    Kind kind = source.kind();
    return switch (target.kind()) {
      case BOOLEAN, STRING, BINARY, GUID, DATE -> kind == target.kind();
      case BYTE, INT16, INT32, INT64 -> kind.compareTo(target.kind()) <= 0;
      case SINGLE, DOUBLE -> kind == target.kind() || kind == Kind.SINGLE;
      case DECIMAL ->
          kind == Kind.DECIMAL
              && (target.scale() == DataType.ANY || target.scale() == source.scale())
              && (target.precision() == DataType.ANY
                  || (source.precision() != DataType.ANY
                      && source.precision() <= target.precision()));
      case DATE_TIME ->
          kind == Kind.DATE
              || (kind == Kind.DATE_TIME
                  && source.scale() <= target.scale()
                  && target.precision() == DataType.ANY);
      case TIME, DATE_TIME_OFFSET ->
          kind == target.kind()
              && source.scale() <= target.scale()
              && (target.isDuration() || !source.isDuration());
    };
  }

  public static boolean isNumber(DataType type) {
    return switch (type.kind()) {
      case BYTE, INT16, INT32, INT64, DECIMAL, SINGLE, DOUBLE -> true;
      default -> false;
    };
  }

  private static boolean isNumberOrBoolean(DataType type) {
    return isNumber(type) || type.kind() == Kind.BOOLEAN;
  }

  private static boolean isDate(DataType type) {
    return switch (type.kind()) {
      case DATE, DATE_TIME, DATE_TIME_OFFSET -> true;
      default -> false;
    };
  }

  private void checkLengths(BytesVector values, int size, ObjIntConsumer<Unfit> listener) {
    int limit = to.type().precision();
    for (int row = 0; row < size; row++) {
      long bytes = values.length(row);
      if (bytes > limit && !values.nulls[row]) {
        boolean isText = to.type().kind() == Kind.STRING;
        long length = isText ? codePoints(values, row) : bytes;
        if (length > limit) {
          String reason =
              "has %s %s, and %s holds %s. Shorten the value, or widen the column."
                  .formatted(length, isText ? "characters" : "bytes", to.physicalType(), limit);
          listener.accept(new Unfit(reason), row);
        }
      }
    }
  }

  private static long codePoints(BytesVector text, int row) {
    LargeValue large = text.large(row);
    if (large == null) {
      return codePoints(text.data(), text.starts[row], text.ends[row]);
    }
    long[] count = {0};
    large.forEachPiece((utf8, length) -> count[0] += codePoints(utf8, 0, length));
    return count[0];
  }

  private static int codePoints(byte[] utf8, int start, int end) {
    int count = 0;
    for (int at = start; at < end; at++) {
      count += (utf8[at] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  private void checkNoNulls(Vector values, int size, ObjIntConsumer<Unfit> listener) {
    for (int row = 0; row < size; row++) {
      if (values.nulls[row]) {
        String reason =
            "is empty or NULL, and the sink's column '%s' is NOT NULL. Supply a value, or let the column take NULL."
                .formatted(to.name());
        listener.accept(new Unfit(reason), row);
      }
    }
  }

  private BadRowException explain(Unfit unfit, Vector input, int row) {
    String value = input.nulls[row] ? "" : "'" + Messages.shorten(shown().text(input, row)) + "' ";
    return new BadRowException(
        "TypeConversionFailure", row, from.name(), "The value " + value + unfit.getMessage());
  }

  private JsonValues shown() {
    if (shown == null) {
      shown = new JsonValues(from);
    }
    return shown;
  }
}
