package dev.millrace.spi;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/** A temporary file that only this process can read, and that no crash leaves behind. */
public final class ScratchFile implements AutoCloseable {
  /** The JDK keeps, for each thread, a native buffer as large as its largest transfer. */
  private static final int LARGEST_TRANSFER = 1 << 18;

  private final String contents;
  private final FileChannel channel;
  private long size;

  /**
   * @param contents for messages, as in "a large value"
   */
  public ScratchFile(String contents) {
    this.contents = contents;
    try {
      channel = newChannel();
    } catch (IOException failure) {
      throw explain(failure);
    }
  }

  /** Made and unlinked in one call, where the system allows that. */
  public static FileChannel newChannel() throws IOException {
    Path file = Path.of(System.getProperty("java.io.tmpdir"), "millrace-" + UUID.randomUUID());
    var options =
        Set.of(
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? FileChannel.open(
            file,
            options,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
        : FileChannel.open(file, options);
  }

  /** A stream's contents, for a library that reads back and forth. It closes the stream. */
  public static ScratchFile copyOf(InputStream stream, String contents) throws IOException {
    try (stream) {
      ScratchFile copy = new ScratchFile(contents);
      try {
        copy.append(stream);
        return copy;
      } catch (IOException | RuntimeException failure) {
        copy.close();
        throw failure;
      }
    }
  }

  /** For a library to read through, once nothing more is to be appended. */
  public FileChannel channel() throws IOException {
    return channel.position(0);
  }

  public long size() {
    return size;
  }

  /** Forgets its contents, and keeps their room for the next. */
  public void clear() {
    try {
      channel.position(0);
      size = 0;
    } catch (IOException failure) {
      throw explain(failure);
    }
  }

  /** Unbuffered. One thread calls it at a time. */
  public void append(byte[] bytes, int offset, int length) {
    try {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, LARGEST_TRANSFER);
        done += channel.write(ByteBuffer.wrap(bytes, offset + done, count));
      }
      size += length;
    } catch (IOException failure) {
      throw explain(failure);
    }
  }

  /** Appends the rest of a stream. */
  public void append(InputStream stream) throws IOException {
    byte[] buffer = new byte[LARGEST_TRANSFER];
    for (int count; (count = stream.read(buffer)) >= 0; ) {
      append(buffer, 0, count);
    }
  }

  /** Fills a range of an array from a place in the file. Thread-safe. */
  public void read(long position, byte[] into, int offset, int length) {
    try {
      for (int done = 0; done < length; ) {
        ByteBuffer room =
            ByteBuffer.wrap(into, offset + done, Math.min(length - done, LARGEST_TRANSFER));
        int count = channel.read(room, position + done);
        if (count < 0) {
          throw new IOException("the file was cut short");
        }
        done += count;
      }
    } catch (IOException failure) {
      throw explain(failure);
    }
  }

  /** An unbuffered stream of the whole file, which needs no closing. */
  public InputStream open() {
    return open(0, Long.MAX_VALUE);
  }

  /** The same for a range of it. */
  public InputStream open(long start, long end) {
    return new BulkInput() {
      private long position = start;

      @Override
      protected int readSome(byte[] into, int offset, int length) {
        int count = Math.clamp(Math.min(size, end) - position, 0, length);
        ScratchFile.this.read(position, into, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw explain(failure);
    }
  }

  private MillraceException explain(IOException failure) {
    return MillraceException.system(
        "TemporaryFileFailed",
        ("Cannot set %s aside in '%s': %s. Make room there, or name another folder with"
                + " MILLRACE_JAVA_OPTS=-Djava.io.tmpdir=FOLDER.")
            .formatted(contents, System.getProperty("java.io.tmpdir"), failure.getMessage()),
        failure);
  }
}
