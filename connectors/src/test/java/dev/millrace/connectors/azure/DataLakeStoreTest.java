package dev.millrace.connectors.azure;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.task.LinkedService;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DataLakeStoreTest extends RealFoldersContract {
  DataLakeStoreTest() {
    super(new FakeLake(), "");
  }

  @Override
  LinkedService signingIn(String endpoint, String properties) {
    return service("AzureBlobFS", "{'url': '" + endpoint + "', " + properties + "}");
  }

  @Test
  void aKeyThatWouldClimbOutOfItsFolderIsRefused() throws IOException {
    put("box/in/a.txt", "a");
    account.nodes.put("box/in/../b.txt", new FakeAccount.Node(false));
    assertThatThrownBy(() -> store().listBelow("box", "", name -> true).contents().apply("box/in"))
        .hasMessageContainingAll("'box/in/..'", "another folder");
  }
}
