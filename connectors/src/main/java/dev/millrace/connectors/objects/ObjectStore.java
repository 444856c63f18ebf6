package dev.millrace.connectors.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.database.Staging;
import dev.millrace.connectors.file.StoreSettings;
import dev.millrace.connectors.objects.ObjectClient.Page;
import dev.millrace.connectors.objects.ObjectClient.Query;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.Listing;
import dev.millrace.spi.file.SideBySide;
import dev.millrace.spi.file.TransferWatch;
import dev.millrace.spi.setting.Settings;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A cloud store's files, by way of its {@link ObjectClient}. */
final class ObjectStore implements FileStore {
  /** Starts the names under which files are written aside. */
  static final String STAGING_PREFIX = ".millrace-staging-";

  static final int PARALLEL_REQUESTS = 16;

  private final ObjectClient client;
  private final Requests requests;
  private final Settings storeSettings;
  private final int pageSize;
  private volatile @Nullable FileEntry wantedWhole;

  /** The folders that the last listing of every key showed to have no marker. */
  private volatile Set<String> unmarked = Set.of();

  ObjectStore(ObjectClient client, Requests requests, Settings storeSettings, int pageSize) {
    this.client = client;
    this.requests = requests;
    this.storeSettings = storeSettings;
    this.pageSize = pageSize;
  }

  @Override
  public Optional<FileEntry> find(String path) {
    ObjectPath place = ObjectPath.of(path);
    if (path.isEmpty()) {
      return Optional.of(place.folder(null));
    }
    if (client.isFileSystem()) {
      return requests.find("find", path, () -> client.describe(place));
    }
    if (place.key().isEmpty()) {
      return requests
          .find("find", path, () -> client.list(new Query(place, "", false, 1), null))
          .map(page -> place.folder(null));
    }
    try {
      return requests.find("find", path, () -> client.describe(place)).or(() -> implied(place));
    } catch (MillraceException failure) {
      // Rights to "folder/*" do not cover the key "folder". A listing's refusal also says more.
      if (failure.code().equals(TransferWatch.Fault.FORBIDDEN.code())) {
        return Optional.of(implied(place).orElseThrow(() -> failure));
      }
      throw failure;
    }
  }

  /** A folder that is there because keys start with it. */
  private Optional<FileEntry> implied(ObjectPath folder) {
    Query query = new Query(folder, "", false, 1);
    String next = null;
    do {
      String token = next;
      Optional<Page> page = requests.find("find", folder, () -> client.list(query, token));
      if (page.isPresent() && !page.get().entries().isEmpty()) {
        return Optional.of(folder.folder(null));
      }
      next = page.map(Page::next).orElse(null);
    } while (next != null);
    return Optional.empty();
  }

  @Override
  public List<FileEntry> list(String folder) {
    FolderTree tree = new FolderTree(folder);
    forEach(new Query(ObjectPath.of(folder), "", false, pageSize), tree::add);
    return checked(tree.children(folder));
  }

  @Override
  public List<FileEntry> listFirst(String folder, String start, int most) {
    FolderTree tree = new FolderTree(folder);
    // The root and a file system are listed whole, whatever the names are to start with.
    Supplier<Stream<FileEntry>> wanted =
        () -> tree.children(folder).stream().filter(entry -> entry.name().startsWith(start));
    forEach(
        new Query(ObjectPath.of(folder), client.isFileSystem() ? "" : start, false, pageSize),
        tree::add,
        () -> wanted.get().count() < most);
    return wanted.get().limit(most).toList();
  }

  @Override
  public void makeFolder(String path) {
    requests.run("make", path, () -> client.makeFolder(ObjectPath.of(path)));
  }

  @Override
  public Listing listBelow(String folder, String start, Predicate<String> wantsName) {
    return client.isFileSystem()
        ? listing()
        : new Listing(contentsBelow(folder, start, wantsName), SideBySide.ONE_AT_A_TIME);
  }

  /** For one thread. */
  private Function<String, List<FileEntry>> contentsBelow(
      String folder, String start, Predicate<String> wantsName) {
    if (folder.isEmpty()) {
      Map<String, Function<String, List<FileEntry>>> containers = new HashMap<>();
      return inner ->
          inner.isEmpty()
              ? list(inner)
              : containers
                  .computeIfAbsent(
                      ObjectPath.of(inner).container(), name -> contentsBelow(name, "", wantsName))
                  .apply(inner);
    }
    FolderTree tree = new FolderTree(folder);
    forEach(
        new Query(ObjectPath.of(folder), start, true, pageSize),
        entry -> {
          if (entry.isFolder() || wantsName.test(entry.name())) {
            tree.add(entry);
          } else {
            tree.addFoldersAbove(entry);
          }
        });
    unmarked = tree.onlyImplied();
    return inner -> checked(tree.children(inner));
  }

  private void forEach(Query query, Consumer<FileEntry> action) {
    forEach(query, action, () -> true);
  }

  private void forEach(Query query, Consumer<FileEntry> action, BooleanSupplier wantsMore) {
    boolean wantsPieces = query.folder().toString().contains(PIECES_PREFIX);
    String next = null;
    do {
      requests.checkCancellation();
      String token = next;
      Page page = requests.get("list", query.folder(), () -> client.list(query, token));
      for (FileEntry entry : page.entries()) {
        if (!("/" + entry.path()).contains("/" + STAGING_PREFIX)
            && (wantsPieces || !("/" + entry.path()).contains("/" + PIECES_PREFIX))) {
          action.accept(entry);
        }
      }
      next = page.next();
    } while (next != null && wantsMore.getAsBoolean());
  }

  /** A key is any text, but as a path in another store such a name would lead elsewhere. */
  private List<FileEntry> checked(List<FileEntry> entries) {
    for (FileEntry entry : entries) {
      if (entry.name().equals("..") || entry.name().equals(".")) {
        throw requests.invalidPath(
            "A key starts with '%s', which as a path would lead to another folder. Rename it."
                .formatted(entry.path()));
      }
    }
    return entries;
  }

  @Override
  public int parallelRequests() {
    return PARALLEL_REQUESTS;
  }

  @Override
  public SideBySide sideBySide() {
    return new SideBySide(PARALLEL_REQUESTS, 1);
  }

  @Override
  public void expectOneRead(FileEntry file) {
    wantedWhole = file;
  }

  @Override
  public InputStream read(FileEntry file, long offset) {
    return new RangedStream(client, requests, file, offset, file.equals(wantedWhole));
  }

  @Override
  public void release() {
    Range.dropAll(requests);
  }

  @Override
  public Staging stage(String folder, String id) {
    if (folder.isEmpty() && !client.isFileSystem()) {
      throw requests.invalidPath(
          "Files are written into a container or bucket, and the sink names none. Give its"
              + " dataset's location one.");
    }
    String name = STAGING_PREFIX + UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
    return new ObjectStaging(
        new Destination(
            this,
            client,
            requests,
            ObjectPath.of(folder),
            name,
            new Metadata(StoreSettings.metadata(storeSettings))),
        storeSettings.get(StoreSettings.BLOCK_SIZE).intValue() << 20);
  }

  @Override
  public boolean ignoresCase() {
    return client.isFileSystem();
  }

  @Override
  public boolean keepsMetadata() {
    return true;
  }

  @Override
  public boolean settle(JsonNode prepared) {
    return Publication.settle(this, client, requests, prepared);
  }

  @Override
  public boolean delete(String path) {
    if (client.isFileSystem() ? path.isEmpty() : ObjectPath.of(path).key().isEmpty()) {
      return false;
    }
    return find(path)
        .filter(entry -> !entry.isFolder() || list(path).isEmpty())
        .map(this::remove)
        .orElse(false);
  }

  @Override
  public boolean delete(FileEntry seen) {
    if (seen.isFolder()) {
      // One without a marker goes with its last file.
      return !unmarked.contains(seen.path()) && delete(seen.path());
    }
    return client.noticesMissing() ? remove(seen) : delete(seen.path());
  }

  private boolean remove(FileEntry entry) {
    return requests.find("delete", entry.path(), () -> client.delete(entry)).orElse(false);
  }
}
