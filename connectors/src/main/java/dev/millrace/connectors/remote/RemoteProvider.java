package dev.millrace.connectors.remote;

import dev.millrace.connectors.file.StoreSettings;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What SFTP and FTP share: everything but the protocol. */
public abstract class RemoteProvider implements FileStore.Provider {
  public static final Setting<String> HOST =
      Setting.text("host", "The server's name or address.").required();
  public static final Setting<String> PASSWORD = Setting.secret("password", "The user's password.");
  public static final Setting<JsonNode> ENCRYPTED =
      Setting.json("encryptedCredential", "Only Azure can read it: give the secret with --env.");

  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(2);
  private static final Pattern HOST_NAME =
      Pattern.compile(
          "(?i)(?:s?ftps?://)?([\\w.-]+|\\[?\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*]?)/?");

  private final Pool pool = new Pool();

  /** Reads the linked service, and connects to nothing. */
  protected abstract Connection.Login login(Settings service);

  @Override
  public final FileStore open(LinkedService service, FileStore.Access access) {
    Settings settings = access.storeSettings();
    Duration timeout =
        settings
            .find(StoreSettings.OPERATION_TIMEOUT)
            .filter(Duration::isPositive)
            .orElse(USUAL_TIMEOUT);
    int mostConnections =
        settings
            .find(ReadSettings.MOST_CONNECTIONS)
            .filter(most -> most > 0)
            .map(Long::intValue)
            .orElse(Integer.MAX_VALUE);
    Server server =
        new Server(
            service.toString(),
            pool,
            login(service.settings()),
            mostConnections,
            timeout,
            access.cancellation());
    return new RemoteStore(
        server, startsAtTop(service, access), settings.get(StoreSettings.RENAMES));
  }

  @Override
  public final void check(LinkedService service, Cancellation cancellation) {
    open(service, FileStore.Access.plain(service, cancellation)).find("");
  }

  @Override
  public void close() {
    pool.close();
  }

  /** People paste a server's URL for its name. */
  protected static String host(Settings service) {
    Matcher name = HOST_NAME.matcher(service.get(HOST).strip());
    if (!name.matches()) {
      throw service.invalid(
          "'host' must be a server's name or address alone. Give the port as 'port', and a folder"
              + " in the dataset.");
    }
    return name.group(1);
  }

  protected static MillraceException missingSecret(Settings service, String name) {
    return MillraceException.user(
            "SecretNotSupplied",
            "Its '"
                + name
                + "' is needed. Supply it in the linked service's entry in an --env file.")
        .at(service.place());
  }

  /** In a path that was written for another kind of store, a leading slash means nothing. */
  private static boolean startsAtTop(LinkedService service, FileStore.Access access) {
    return service.declaredType().matches("(?i)Sftp|FtpServer")
        && Stream.of(
                access.storeSettings().find(ReadSettings.WILDCARD_FOLDER).orElse(""),
                Json.text(access.location().json(), "folderPath"),
                Json.text(access.location().json(), "fileName"))
            .filter(path -> !path.isEmpty())
            .findFirst()
            .filter(path -> path.startsWith("/"))
            .isPresent();
  }
}
