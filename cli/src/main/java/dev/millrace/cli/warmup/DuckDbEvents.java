package dev.millrace.cli.warmup;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodTransform;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * DuckDB's driver sets up the JDK's flight recorder for an event that Millrace never turns on. That
 * takes an eighth of a start, and no setting prevents it, so the launcher's copy leaves it out.
 */
final class DuckDbEvents {
  private static final String MONITOR = "org/duckdb/DuckDBMemoryMonitor.class";

  private DuckDbEvents() {}

  static void removeFromJarsIn(Path folder) throws IOException {
    try (DirectoryStream<Path> drivers = Files.newDirectoryStream(folder, "duckdb_jdbc-*.jar")) {
      for (Path driver : drivers) {
        try (FileSystem archive = FileSystems.newFileSystem(driver)) {
          Path monitor = archive.getPath(MONITOR);
          Files.write(
              monitor, ClassFile.of().transformClass(ClassFile.of().parse(monitor), idleInit()));
        }
      }
    }
  }

  private static ClassTransform idleInit() {
    MethodTransform emptied =
        MethodTransform.dropping(CodeModel.class::isInstance)
            .andThen(MethodTransform.endHandler(method -> method.withCode(CodeBuilder::return_)));
    return ClassTransform.transformingMethods(
        method -> method.methodName().equalsString("init"), emptied);
  }
}
