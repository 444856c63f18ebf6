package dev.millrace.connectors.ftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.remote.RemoteProvider;
import dev.millrace.connectors.remote.RemoteStoreContract;
import dev.millrace.spi.Json;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.testkit.FtpServer;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

@Tag("slow")
class FtpStoreTest {
  abstract static class OnServer extends RemoteStoreContract {
    private final FtpProvider provider = new FtpProvider();
    private final boolean usesTls;
    FtpServer server;

    OnServer(boolean usesTls) {
      this.usesTls = usesTls;
    }

    @BeforeEach
    void start() throws IOException {
      server = new FtpServer(top, usesTls);
    }

    @AfterEach
    void stop() {
      server.close();
    }

    @Override
    protected RemoteProvider provider() {
      return provider;
    }

    @Override
    protected LinkedService service() {
      ObjectNode properties = Json.object().put("host", "127.0.0.1").put("port", server.port());
      properties.put("userName", FtpServer.USER).put("password", FtpServer.PASSWORD);
      properties.put("enableSsl", usesTls).put("enableServerCertificateValidation", false);
      return new LinkedService("Partner", "FtpServer", "FtpServer", properties);
    }

    @Override
    protected void dropConnections() {
      server.dropConnections();
    }

    @Test
    void deleteTakesLinksAndNotTheirFiles() throws IOException {
      assertDeleteTakesLinksAndNotTheirFiles();
    }

    @Test
    void closedFolderIsNotTakenForAMissingOne() throws IOException {
      put("box/closed/deep/a.txt", "a");
      server.closeFolder("/box/closed");
      for (String path : List.of("box/closed", "box/closed/deep/a.txt")) {
        assertThatThrownBy(() -> store().find(path)).hasMessageContaining("permission denied");
      }
      assertThat(store().find("box/other/a.txt")).isEmpty();
    }

    @Test
    void folderIsListedOnceForAllThatIsMissingInIt() throws IOException {
      put("box/closed/a.txt", "a");
      server.closeFolder("/box/closed");
      FileStore store = store();
      for (String path : List.of("box/a", "box/b", "box/gone/a", "box/gone/b")) {
        assertThat(store.find(path)).isEmpty();
      }
      assertThat(Collections.frequency(server.commands(), "LIST")).isOne();
      assertThatThrownBy(() -> store.find("box/closed")).hasMessageContaining("permission denied");
    }

    @Test
    void fullServerIsSharedAndNotAskedAgainAndAgain() throws IOException {
      server.limitSessions(1);
      assertReadersTakeTurns(store());
      assertThat(Collections.frequency(server.commands(), "PASS")).isBetween(2, 8);
    }

    @Test
    void maxConcurrentConnectionsIsKeptTo() throws IOException {
      assertReadersTakeTurns(storeFor("{}", "{'maxConcurrentConnections': 2}", new Cancellation()));
      assertThat(Collections.frequency(server.commands(), "PASS")).isEqualTo(2);
    }
  }

  @Nested
  class WithTls extends OnServer {
    WithTls() {
      super(true);
    }

    @Test
    void untrustedCertificateGetsNoPassword() {
      assertThatThrownBy(() -> storeWith("{'enableServerCertificateValidation': null}").find(""))
          .hasMessageContaining("trust its certificate");
      assertThat(server.commands()).doesNotContain("USER", "PASS");
    }

    @Test
    void filesAreNotSentUnencrypted() {
      server.refuse("PROT");
      assertThatThrownBy(() -> store().find("")).hasMessageContaining("will not encrypt");
    }

    @Test
    void anonymousUserReadsButCannotDelete() throws IOException {
      put("a.txt", "a");
      FileStore anonymous = storeWith("{'authenticationType': 'Anonymous'}");
      assertThat(anonymous.list("")).hasSize(1);
      assertThatThrownBy(() -> anonymous.delete("a.txt"))
          .hasMessageContaining("cannot delete 'a.txt'");
    }
  }

  /** As vsftpd and IIS are, with no machine-readable listing; and with no restarts either. */
  @Nested
  class PlainAndOld extends OnServer {
    PlainAndOld() {
      super(false);
    }

    @BeforeEach
    void takeAwayExtensions() {
      server.refuse("FEAT", "MLSD", "MLST", "REST", "AUTH");
    }

    @Test
    void passwordIsNotSentUnencryptedByDefault() {
      assertThatThrownBy(() -> storeWith("{'enableSsl': null}").find(""))
          .hasMessageContaining("'enableSsl'");
      assertThat(server.commands()).doesNotContain("USER", "PASS");
    }

    @Test
    void fileWithNoKnownTimeIsNotTakenForAnOldOne() throws IOException {
      put("box/new.txt", "new");
      server.refuse("MDTM");
      assertThatThrownBy(() -> delete("box", "{'modifiedDatetimeEnd': '2020-01-01T00:00:00Z'}"))
          .hasMessageContaining("does not say when 'box/new.txt' was last changed");
      assertThat(top.resolve("box/new.txt")).exists();
    }

    @Test
    void fullServerIsNotWaitedForWhenNothingWillBeFreed() throws IOException {
      server.limitSessions(1);
      FileStore store = storeFor("{}", "{'operationTimeout': '00:00:01'}", new Cancellation());
      try (FileStore.Staging staging = store().stage("box", "attempt")) {
        staging.create("box/a.txt").write('a');
        assertThatThrownBy(() -> store.find("box"))
            .hasMessageContaining("maximum number of clients");
      }
    }

    @Test
    void lineBreakInAPathStartsNoCommand() {
      assertThatThrownBy(() -> store().find("a\r\nDELE b")).hasMessageContaining("line break");
      assertThat(server.commands()).doesNotContain("DELE");
    }
  }
}
