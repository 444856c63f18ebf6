package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.dataflow.run.EmbeddedEngine;
import dev.millrace.definition.Entity;
import dev.millrace.definition.expression.Scope;
import dev.millrace.definition.resolve.Secrets;
import dev.millrace.definition.resolve.TaskResolver;
import dev.millrace.engine.store.Home;
import dev.millrace.runtime.query.Preview;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.FlowInspector;
import dev.millrace.spi.task.Task;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

final class PreviewCommand extends Command {
  private static final int MOST_ROWS = 10_000;

  private final Secrets inData = new Secrets();
  private final Secrets ofConnections = new Secrets();

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);

  private final Supplier<String> name =
      syntax.argument("NAME", String.class, "The dataset, or with --step the data flow.");

  private final Supplier<String> step =
      syntax.text("--step", "STEP", "The transformation to show, or split@branch.");

  private final Supplier<Long> sampleRows =
      syntax.option(
          "--sample",
          "N",
          Long.class,
          10_000L,
          "How many rows of each source a flow reads; 0 for all. Default: 10,000.");

  private final Supplier<Integer> rows =
      syntax.option("--rows", "N", Integer.class, 10, "How many rows to show. Default: 10.");

  private final ParameterOptions parameters = new ParameterOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  PreviewCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Show the columns and first rows of a dataset, or of a data flow's step.")
        .footer(
            "Examples:",
            "  millrace preview examples/scheduled-upsert UsersFile --local",
            "  millrace preview examples/slowly-changing-dimension TrackCustomers --step Changes"
                + " --local");
  }

  @Override
  public Integer call() {
    if (rows.get() < 0 || rows.get() > MOST_ROWS) {
      throw InvalidCall.because(
          "--rows must be from 0 to " + Units.count(MOST_ROWS) + ", not " + rows.get() + ".");
    }
    if (sampleRows.get() < 0) {
      throw InvalidCall.because("--sample must be 0 or more, not " + sampleRows.get() + ".");
    }
    if (!step.get().isEmpty()) {
      EmbeddedEngine.loadAhead();
    }
    Home home = options.home(terminal);
    OpenFactory factory = factoryOptions.open(home, terminal);
    Dataset dataset = step.get().isEmpty() ? resolve(factory) : null;
    Entity flow =
        step.get().isEmpty() ? null : factory.factory().get(Entity.Kind.DATA_FLOW, name.get());
    if (factory.environment().choices().isLocal()) {
      home.prepare();
    }
    Cancellation cancellation = new Cancellation();
    try (Wiring wiring = new Wiring();
        Interruption _ = new Interruption(cancellation::cancel)) {
      if (flow != null) {
        showStep(factory, flow, wiring.flows(), cancellation);
        return Main.SUCCESS;
      }
      Preview preview =
          Preview.of(wiring.connectors(), requireNonNull(dataset), rows.get(), cancellation);
      if (options.json()) {
        terminal.printJson(inData.mask(preview.toJson()));
      } else {
        print(preview);
      }
      return Main.SUCCESS;
    } catch (MillraceException failure) {
      MillraceException shown = masked(failure);
      terminal.note(shown.getMessage());
      if (options.json()) {
        terminal.printJson(Main.errorJson(shown));
      }
      return Main.FAILURE;
    }
  }

  private void showStep(
      OpenFactory factory, Entity flow, FlowInspector flows, Cancellation cancellation) {
    Task task =
        new TaskResolver(factory.factory(), factory.environment(), inData, ofConnections)
            .flowPreview(
                flow, FlowPreview.arguments(factory.factory(), flow, flows, parameters.asText()));
    JsonNode preview =
        inData.mask(flows.preview(task, step.get(), rows.get(), sampleRows.get(), cancellation));
    if (options.json()) {
      terminal.printJson(preview);
    } else {
      FlowPreview.print(preview, sampleRows.get(), terminal);
    }
  }

  private Dataset resolve(OpenFactory factory) {
    if (factory.factory().find(Entity.Kind.DATASET, name.get()).isEmpty()
        && factory.factory().find(Entity.Kind.DATA_FLOW, name.get()).isPresent()) {
      throw InvalidCall.because(
          "'" + name.get() + "' is a data flow. Say which transformation to show with --step.");
    }
    Entity entity = factory.factory().get(Entity.Kind.DATASET, name.get());
    JsonNode reference = ParameterOptions.reference(entity, parameters.asText());
    try {
      return new TaskResolver(factory.factory(), factory.environment(), inData, ofConnections)
          .dataset(reference, Scope.EMPTY);
    } catch (MillraceException failure) {
      throw parameters
          .lacking(entity)
          .map(why -> MillraceException.user("InvalidParameter", why).at(entity.toString()))
          .orElse(masked(failure));
    }
  }

  private MillraceException masked(MillraceException failure) {
    return inData.mask(ofConnections.mask(failure));
  }

  private void print(Preview preview) {
    if (preview.columns().isEmpty()) {
      terminal.print("Dataset '" + name.get() + "' has no file with anything in it.");
      return;
    }
    terminal.print(inData.mask(Messages.capitalize(preview.source())));
    terminal.print("");
    TextTable columns = new TextTable(List.of("Column", "Type", "In the store"));
    for (Preview.Heading column : preview.columns()) {
      String stored = column.physicalType().equals(column.type()) ? "" : column.physicalType();
      columns.add(
          List.of(column.name(), column.type(), stored + (column.isNullable() ? "" : " NOT NULL")));
    }
    columns.print(terminal);
    terminal.print("");
    List<String> names = preview.columns().stream().map(Preview.Heading::name).toList();
    printRows(names, inData.mask(preview.rows()), terminal);
  }

  static void printRows(List<String> names, JsonNode rows, Terminal terminal) {
    TextTable values = new TextTable(names);
    for (JsonNode row : rows) {
      values.add(
          names.stream()
              .map(column -> Messages.shorten(SqlOutput.cell(row.path(column))))
              .toList());
    }
    values.print(terminal);
    terminal.print("(" + Units.rows(rows.size()) + " shown)");
  }
}
