package dev.millrace.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.millrace");

  @Test
  void modulesDependOnlyDownwards() {
    var modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        List.of(
            "spi",
            "definition",
            "duckdb",
            "connectors",
            "runtime",
            "dataflow",
            "engine",
            "server",
            "cli")) {
      modules = modules.layer(module).definedBy("dev.millrace." + module + "..");
    }
    modules
        .whereLayer("spi")
        .mayNotAccessAnyLayer()
        .whereLayer("definition")
        .mayOnlyAccessLayers("spi")
        .whereLayer("duckdb")
        .mayOnlyAccessLayers("spi")
        .whereLayer("connectors")
        .mayOnlyAccessLayers("duckdb", "spi")
        .whereLayer("runtime")
        .mayOnlyAccessLayers("spi")
        .whereLayer("dataflow")
        .mayOnlyAccessLayers("runtime", "duckdb", "spi")
        .whereLayer("engine")
        .mayOnlyAccessLayers("definition", "spi")
        .whereLayer("server")
        .mayOnlyAccessLayers("engine", "definition", "spi")
        .check(PRODUCT);
  }

  @Test
  void decidingIsApartFromDoing() {
    noClasses()
        .that()
        .resideInAPackage("..engine.machine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..engine.store..", "java.sql..", "java.nio.file..", "java.util.concurrent..")
        .check(PRODUCT);
  }
}
