package dev.millrace.connectors.remote;

import dev.millrace.connectors.file.FilePaths;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.file.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import tools.jackson.databind.JsonNode;

/**
 * For a server that allows no renaming. Files wait on the local disk, and are uploaded under their
 * own names to be published, so a failed copy has sent nothing. After a crash they are written
 * again.
 */
final class UploadingStaging implements FileStore.Staging {
  private static final int BUFFER_SIZE = 1 << 18;

  private final RemoteStore store;
  private final Server server;
  private final ScratchFile contents = new ScratchFile("the files to upload");
  private final List<File> files = new ArrayList<>();

  UploadingStaging(RemoteStore store, Server server) {
    this.store = store;
    this.server = server;
  }

  @Override
  public OutputStream create(String path) {
    files.add(new File(path));
    return files.getLast();
  }

  @Override
  public void discardLast() {
    files.removeLast();
  }

  @Override
  public JsonNode prepare() {
    store
        .sideBySide()
        .forEach(
            files.stream().map(file -> file.path).toList(),
            path ->
                server.run("write", path, connection -> store.checkDestination(connection, path)));
    return Json.object();
  }

  @Override
  public void publish() {
    for (File file : files) {
      AtomicBoolean isStarted = new AtomicBoolean();
      try {
        server.run("write", file.path, connection -> upload(connection, file, isStarted));
      } catch (MillraceException failure) {
        throw isStarted.get() ? removePartial(file.path, failure) : failure;
      }
    }
  }

  @Override
  public void close() {
    contents.close();
  }

  private void upload(Connection connection, File file, AtomicBoolean isStarted)
      throws IOException {
    store.makeFolders(connection, FilePaths.parent(file.path));
    InputStream source = contents.open(file.start, file.end);
    try (OutputStream target = server.write(connection, store.locate(connection, file.path))) {
      isStarted.set(true);
      byte[] buffer = new byte[BUFFER_SIZE];
      for (int count; (count = source.read(buffer)) >= 0; ) {
        target.write(buffer, 0, count);
      }
    }
  }

  private MillraceException removePartial(String path, MillraceException failure) {
    try {
      new RemoteStore(server.tidying(), store.startsAtTop(), false).delete(path);
      return failure;
    } catch (MillraceException alsoFailed) {
      return failure.at("Part of '" + path + "' may be left on the server");
    }
  }

  private final class File extends OutputStream {
    private final String path;
    private final long start = contents.size();
    private long end = start;

    File(String path) {
      this.path = path;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      contents.append(bytes, offset, length);
      end += length;
    }
  }
}
