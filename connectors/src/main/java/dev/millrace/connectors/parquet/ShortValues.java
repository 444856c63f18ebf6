package dev.millrace.connectors.parquet;

import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.Batch;
import java.util.Arrays;

/**
 * The ids of a dictionary's short text and bytes, found with no loop over a value and in at most
 * two tries. A value is held as its length plus one and then six words, with zeros past its end.
 */
final class ShortValues {
  private static final int LONGEST = 6 * Long.BYTES;
  private static final int ENTRY = 7;
  private static final int STAYS_IN_CACHE = 1 << 14;

  /** By the bytes that are left of a value, plus {@link #LONGEST}: those of a word that count. */
  private static final long[] MASKS = new long[2 * LONGEST + 1];

  static {
    for (int left = 1; left <= LONGEST; left++) {
      MASKS[LONGEST + left] = -1L >>> (Long.SIZE - Byte.SIZE * Math.min(left, Long.BYTES));
    }
  }

  /** By a value's hash, the ids of the last two that had it, side by side. */
  private final char[] guesses;

  private final int hashShift;

  /** By id. */
  private long[] known = new long[ENTRY];

  private int longest;

  private final Spread spread;

  /** Whether it has the cells in hand. */
  private boolean isSpread;

  /** Room for one column's cells as entries. A thread's columns take turns with it. */
  static final class Spread {
    private final long[] entries = new long[Batch.CAPACITY * ENTRY];
    private final int[] slots = new int[Batch.CAPACITY];

    /** Keeps the compiler from dropping the reads of {@link #fetch}. */
    @SuppressWarnings("UnusedVariable")
    private long fetched;
  }

  ShortValues(int mostEntries, Spread spread) {
    this.guesses = new char[Integer.highestOneBit(4 * mostEntries)];
    this.hashShift = Long.numberOfLeadingZeros(guesses.length - 1);
    this.spread = spread;
  }

  void clear() {
    Arrays.fill(guesses, (char) 0);
    known = new long[ENTRY];
  }

  /** Comes before the cells are looked up. */
  void begin(Cells cells) {
    isSpread = longest > Long.BYTES;
    if (isSpread) {
      spread(cells, 0, cells.count);
      if (known.length > STAYS_IN_CACHE) {
        fetch(cells.count);
      }
    }
  }

  /**
   * Puts the ids of cells, with that of the first at {@code at}.
   *
   * @return the index of the first, from {@code from} on, that it does not find
   */
  int find(Cells cells, int from, char[] ids, int at) {
    return isSpread ? findSpread(from, cells.count, ids, at) : findOneWord(cells, from, ids, at);
  }

  void remember(Cells cells, int index, int id) {
    if (!isSpread) {
      spread(cells, index, index + 1);
    }
    if (spread.entries[index * ENTRY] > 0) {
      if (id * ENTRY >= known.length) {
        known = Arrays.copyOf(known, 2 * id * ENTRY);
      }
      System.arraycopy(spread.entries, index * ENTRY, known, id * ENTRY, ENTRY);
      int slot = spread.slots[index];
      guesses[slot + 1] = guesses[slot];
      guesses[slot] = (char) id;
      longest = Math.max(longest, cells.ends[index] - cells.starts[index]);
    }
  }

  private int findOneWord(Cells cells, int from, char[] ids, int at) {
    byte[] bytes = cells.bytes;
    for (int i = from; i < cells.count; i++) {
      int start = cells.starts[i];
      int length = cells.ends[i] - start;
      if (length > Long.BYTES || start > bytes.length - Long.BYTES) {
        return i;
      }
      long word = word(bytes, start, length, 0);
      char id = guesses[slotOf(word)];
      if (known[id * ENTRY] != length + 1 || known[id * ENTRY + 1] != word) {
        return i;
      }
      ids[at + i] = id;
    }
    return cells.count;
  }

  private void spread(Cells cells, int from, int to) {
    long[] entries = spread.entries;
    for (int i = from; i < to; i++) {
      int start = cells.starts[i];
      int length = cells.ends[i] - start;
      if (length > LONGEST || start > cells.bytes.length - LONGEST) {
        entries[i * ENTRY] = -1;
        spread.slots[i] = 0;
      } else {
        spread.slots[i] = slotOf(spreadOne(cells.bytes, start, length, entries, i * ENTRY));
      }
    }
  }

  /** Returns its hash. */
  private static long spreadOne(byte[] bytes, int start, int length, long[] entries, int at) {
    entries[at] = length + 1L;
    long hash = 0;
    for (int index = 0; index < ENTRY - 1; index++) {
      long word = word(bytes, start, length, index);
      entries[at + 1 + index] = word;
      hash += Long.rotateLeft(word, 11 * index);
    }
    return hash;
  }

  /** In so short a loop, the processor waits for dozens of entries at once. */
  private void fetch(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      int at = guesses[spread.slots[i]] * ENTRY;
      sum += known[at] + known[at + ENTRY - 1];
    }
    spread.fetched = sum;
  }

  private int findSpread(int from, int count, char[] ids, int at) {
    for (int i = from; i < count; i++) {
      char id = guesses[spread.slots[i]];
      if (!isSpreadAt(id, i)) {
        id = guesses[spread.slots[i] + 1];
        if (!isSpreadAt(id, i)) {
          return i;
        }
      }
      ids[at + i] = id;
    }
    return count;
  }

  private boolean isSpreadAt(int id, int cell) {
    long difference = 0;
    for (int index = 0; index < ENTRY; index++) {
      difference |= known[id * ENTRY + index] ^ spread.entries[cell * ENTRY + index];
    }
    return difference == 0;
  }

  private int slotOf(long hash) {
    return (int) ((hash * Dictionary.MIXER) >>> hashShift) & ~1;
  }

  private static long word(byte[] bytes, int start, int length, int index) {
    return Words.get(bytes, start + index * Long.BYTES)
        & MASKS[length + LONGEST - index * Long.BYTES];
  }
}
