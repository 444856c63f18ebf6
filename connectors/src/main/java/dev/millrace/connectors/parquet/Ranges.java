package dev.millrace.connectors.parquet;

import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.file.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file's bytes at any place. One that cannot be read from the middle is first copied to disk. */
final class Ranges implements AutoCloseable {
  /** Bytes that are too many to read at once. */
  record Range(Ranges file, long start, int length) {
    private static final int PIECE = 4 << 20;

    void forEachPiece(Consumer<byte[]> pieces) {
      for (long done = 0; done < length; done += PIECE) {
        pieces.accept(file.read(start + done, (int) Math.min(PIECE, length - done)));
      }
    }
  }

  /** The JDK keeps for each thread a native buffer as large as its largest read. */
  static final int LARGEST_READ = 1 << 18;

  /** A cloud store keeps a stretch at hand for each of so many columns. */
  private static final int MOST_CHUNKS_IN_TURN = 24;

  final Rooms rooms;

  private final InputFile file;
  private final @Nullable ScratchFile copy;
  private @Nullable ChunkCopy chunks;

  // A stretch that was fetched at one go.
  private byte[] held = {};
  private long heldStart;
  private int heldLength;

  Ranges(InputFile file) {
    this(file, new Rooms());
  }

  Ranges(InputFile file, Rooms rooms) {
    this.file = file;
    this.rooms = rooms;
    this.copy = file.isSeekable() ? null : spool(file);
  }

  long length() {
    return copy == null ? file.storedSize() : copy.size();
  }

  /** Fetches a stretch, from which later reads are served without asking the store. */
  void hold(long start, int length) {
    if (!holds(start, length)) {
      heldLength = 0;
      held = read(start, length, rooms.group);
      heldStart = start;
      heldLength = length;
    }
  }

  /** Says that these are about to be read in turns, a little of each at a time. */
  void expect(List<Footer.Chunk> wanted) {
    boolean isNear = copy != null || file.localPath().isPresent();
    if (isNear || !(file.prefersOnePass() || wanted.size() > MOST_CHUNKS_IN_TURN)) {
      return;
    }
    wanted.forEach(chunk -> check(chunk.start(), chunk.length()));
    if (chunks == null) {
      chunks = new ChunkCopy();
    }
    chunks.fill(file, wanted);
  }

  byte[] read(long start, int length) {
    check(start, length);
    return readInto(new byte[length], start, length);
  }

  byte[] read(long start, int length, Rooms.Room room) {
    check(start, length);
    return readInto(room.fit(length), start, length);
  }

  private void check(long start, long length) {
    if (start < 0 || length < 0 || start > length() - length) {
      throw new Malformed("it points past its own end");
    }
  }

  private boolean holds(long start, int length) {
    return length >= 0 && start >= heldStart && start <= heldStart + heldLength - length;
  }

  private byte[] readInto(byte[] bytes, long start, int length) {
    if (holds(start, length)) {
      System.arraycopy(held, (int) (start - heldStart), bytes, 0, length);
    } else if (copy != null) {
      copy.read(start, bytes, 0, length);
    } else if (chunks == null || !chunks.read(start, bytes, length)) {
      try (InputStream stream = file.open(start)) {
        fill(stream, bytes, length);
      } catch (IOException failure) {
        throw file.unreadable(failure);
      }
    }
    return bytes;
  }

  @Override
  public void close() {
    if (copy != null) {
      copy.close();
    }
    if (chunks != null) {
      chunks.close();
    }
  }

  static void fill(InputStream stream, byte[] bytes, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = stream.read(bytes, done, Math.min(length - done, LARGEST_READ));
      if (count < 0) {
        throw new EOFException("it has become shorter while being read");
      }
      done += count;
    }
  }

  private static ScratchFile spool(InputFile file) {
    try {
      return ScratchFile.copyOf(file.open(0), file.description());
    } catch (IOException failure) {
      throw file.unreadable(failure);
    }
  }
}
