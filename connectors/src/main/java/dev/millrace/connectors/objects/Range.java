package dev.millrace.connectors.objects;

import dev.millrace.spi.file.FileEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * A stretch of a file that has been asked for. A format opens a file many times, for its header, to
 * find where its splits end and for each split, and those streams share what any of them fetches.
 */
final class Range {
  private static final int SMALLEST = 1 << 20;
  private static final int LARGEST = 4 << 20;
  private static final int MOST_AHEAD = 4;

  /** After so many bytes without a gap, ranges are as large and as far ahead as they get. */
  static final long FULL_RUN = (long) MOST_AHEAD * LARGEST;

  /** For the whole process: what one file has on its way, and what its readers are between. */
  private static final long MOST_IDLE_BYTES =
      Math.min(
          Runtime.getRuntime().maxMemory() / 8,
          (long) LARGEST
              * Math.min(MOST_AHEAD + 2 + Runtime.getRuntime().availableProcessors(), 24));

  /** The oldest first. Its lock also guards each one's count of readers. */
  private static final List<Range> HELD = new ArrayList<>();

  /**
   * One version of a file, as one activity reads it.
   *
   * @param requests told apart by identity, so nothing is shared between two sign-ins
   */
  record Of(Requests requests, FileEntry file) {}

  final long start;
  final long end;
  final CompletableFuture<Payload> bytes;
  private final Of origin;
  private int readers;

  private Range(Of origin, long start, long end, CompletableFuture<Payload> bytes) {
    this.origin = origin;
    this.start = start;
    this.end = end;
    this.bytes = bytes;
  }

  /**
   * The range that holds a position, which the caller gives back.
   *
   * @param read how much the caller has read up to there
   * @param fetch starts a request, given its offset and length
   */
  static Range take(
      Of origin,
      long position,
      long read,
      BiFunction<Long, Integer, CompletableFuture<Payload>> fetch) {
    synchronized (HELD) {
      long limit = origin.file().size();
      for (Range held : sound(origin)) {
        if (held.start > position) {
          limit = Math.min(limit, held.start);
        } else if (held.end > position) {
          held.readers++;
          return held;
        }
      }
      long wanted = Math.min(LARGEST, SMALLEST + run(origin, position, read));
      int length = (int) Math.min(limit - position, wanted);
      Range range = new Range(origin, position, position + length, fetch.apply(position, length));
      range.readers++;
      HELD.add(range);
      return range;
    }
  }

  /** How many ranges are worth having from a position on. */
  static int reach(Of origin, long position, long read) {
    synchronized (HELD) {
      return (int) Math.min(MOST_AHEAD, 1 + run(origin, position, read) / LARGEST);
    }
  }

  void giveBack() {
    synchronized (HELD) {
      readers--;
      long idle = HELD.stream().filter(held -> held.readers == 0).mapToLong(Range::weight).sum();
      for (Iterator<Range> oldest = HELD.iterator(); idle > MOST_IDLE_BYTES; ) {
        Range held = oldest.next();
        if (held.readers == 0) {
          oldest.remove();
          idle -= held.weight();
          held.free();
        }
      }
    }
  }

  /** Forgets what an activity has fetched. What a stream still reads is left to the collector. */
  static void dropAll(Requests requests) {
    synchronized (HELD) {
      List<Range> own =
          HELD.stream().filter(held -> held.origin.requests().equals(requests)).toList();
      HELD.removeAll(own);
      own.stream().filter(held -> held.readers == 0).forEach(Range::free);
    }
  }

  private void free() {
    var unused = bytes.thenAccept(Payload::release);
  }

  /** How long the reading has gone on without a gap, in the caller's stream or in all together. */
  private static long run(Of origin, long position, long read) {
    long from = position - read;
    for (Range held : sound(origin).reversed()) {
      if (held.start < from && held.end >= from) {
        from = held.start;
      }
    }
    return position - from;
  }

  /** In the file's order. One that has failed is asked for anew. */
  private static List<Range> sound(Of origin) {
    return HELD.stream()
        .filter(held -> held.origin.equals(origin) && !held.bytes.isCompletedExceptionally())
        .sorted((one, other) -> Long.compare(one.start, other.start))
        .toList();
  }

  /** A small one counts for more, which keeps the list short. */
  private long weight() {
    return Math.max(SMALLEST, end - start);
  }
}
