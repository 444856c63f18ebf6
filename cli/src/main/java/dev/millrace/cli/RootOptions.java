package dev.millrace.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The folders of its machine that a server's linked services may use. */
final class RootOptions extends OptionGroup {
  private final Supplier<List<Path>> roots =
      syntax.list(
          "--file-root",
          "DIR",
          Path.class,
          "A folder that linked services may use. Default: only what --env names.");

  RootOptions(Syntax syntax) {
    super(syntax);
  }

  List<Path> roots() {
    for (Path root : roots.get()) {
      if (!Files.isDirectory(root)) {
        throw InvalidCall.because(
            "--file-root: there is no folder '" + root + "'. Make or mount it.");
      }
    }
    return roots.get().stream().map(Path::toAbsolutePath).toList();
  }
}
