package dev.millrace.cli.warmup;

import dev.millrace.cli.Main;
import dev.millrace.connectors.parquet.SnappyLibrary;
import dev.millrace.connectors.standin.NativeLibrary;
import dev.millrace.engine.store.RunStore;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import picocli.CommandLine;

/**
 * Prepares a new build for starting quickly. The launcher runs it to unpack the native libraries,
 * and then once for each of the two layers of the JVM's cache. Every start loads all of the lower
 * layer, and takes from the upper one only what it needs.
 */
public final class Warmup {
  private Warmup() {}

  /** Arguments: {@code unpack BUILD}, or {@code lower|upper WORK EXAMPLES}. */
  public static void main(String[] arguments) throws IOException, GeneralSecurityException {
    Path folder = Path.of(arguments[1]);
    if (arguments[0].equals("unpack")) {
      RunStore.unpackNativeLibrary(folder);
      NativeLibrary.unpack(folder.resolve("lib"));
      DuckDbEvents.removeFromJarsIn(folder.resolve("lib"));
      SnappyLibrary.unpack(folder);
      OldClasses.upgradeJarOf(CommandLine.class);
      Signatures.removeFromJarsIn(folder.resolve("lib"));
    } else {
      Main.prepareProcess("run");
      Practice practice = new Practice(folder.resolve(arguments[0]), Path.of(arguments[2]));
      if (arguments[0].equals("lower")) {
        practice.everyday();
      } else {
        practice.occasional();
        Packages.load();
      }
    }
    Main.exit(0);
  }
}
