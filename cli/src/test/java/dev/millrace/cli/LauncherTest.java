package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.Json;
import dev.millrace.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher, on a copy of the checkout, called through a link from another folder. */
@Tag("slow")
class LauncherTest {
  @TempDir Path scratch;

  @Test
  void buildsOnFirstUseAndAgainWhenASourceChanges() throws Exception {
    Path clone = Files.createDirectory(scratch.resolve("a clone"));
    shell(
        "tar -C \"$1\" -cf - --exclude=./.git --exclude=./.build --exclude=node_modules"
            + " --exclude='./*/src/test' --no-wildcards-match-slash --exclude='./*/target' . | tar"
            + " -C \"$2\" -xf -",
        Checkout.root(),
        clone);
    Path link = Files.createSymbolicLink(scratch.resolve("link"), clone.resolve("millrace"));

    Call first =
        shell(
            "\"$1\" run \"$2\" ExportAsCsv --local --json",
            link,
            clone.resolve("examples/export-all-tables"));
    assertThat(first.err()).contains("Building Millrace");
    assertThat(Json.text(first.json(), "status")).isEqualTo("Succeeded");
    assertThat(scratch.resolve(".millrace/local/Lake/destination/Product.csv")).exists();

    assertThat(clone.resolve(".build/log")).content().doesNotContain("A practice failed");

    Call second = shell("MILLRACE_JAVA_OPTS=-Xlog:class+load:file=loaded \"$1\" --help", link);
    assertThat(second.err()).isEmpty();
    assertThat(scratch.resolve("loaded"))
        .content()
        .contains("dev.millrace.cli.RunCommand source: shared objects file\n")
        .contains("dev.millrace.cli.ServeCommand source: shared objects file (top)");

    // The same length and time, so that only the contents tell.
    Path source = clone.resolve("cli/src/main/java/dev/millrace/cli/Main.java");
    FileTime time = Files.getLastModifiedTime(source);
    Files.writeString(
        source, Files.readString(source).replace("on your own machine", "on your own MACHINE"));
    Files.setLastModifiedTime(source, time);
    assertThat(second.out()).contains("on your own machine");
    assertThat(shell("\"$1\" --help", link).out()).contains("on your own MACHINE");
  }

  @Test
  void saysSoWhenTheChosenJavaIsNotRecentEnough() throws Exception {
    Call call =
        shell(
            "MILLRACE_JAVA_HOME=\"$2\" \"$1\" --help; test $? = 2",
            Checkout.root().resolve("millrace"),
            scratch);

    assertThat(call.err()).contains("not a JDK 25");
  }

  private Call shell(String script, Path... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
    Stream.of(arguments).map(Path::toString).forEach(command::add);
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().remove("MILLRACE_HOME");
    return new Call(builder.start().waitFor(), Files.readString(out), Files.readString(err))
        .succeeded();
  }
}
