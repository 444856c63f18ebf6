package dev.millrace.cli;

import dev.millrace.definition.expression.Scope;
import dev.millrace.definition.resolve.LinkedServices;
import dev.millrace.definition.resolve.Secrets;
import dev.millrace.engine.store.Home;
import dev.millrace.runtime.query.SqlText;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

final class SqlCommand extends Command {

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);

  private final Supplier<String> linkedService =
      syntax.argument("LINKED_SERVICE", String.class, "The database's linked service.");

  private final Supplier<String> query =
      syntax.argument(
          "QUERY", String.class, "SQL in the dialect of the linked service's own type.");

  private final ParameterOptions parameters = new ParameterOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  SqlCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Run a query or statement on a linked service.")
        .footer(
            "Example:",
            "  millrace sql examples/export-all-tables Database \"SELECT TOP 5 * FROM"
                + " Sales.Product\" --local");
  }

  @Override
  public Integer call() {
    Home home = options.home(terminal);
    OpenFactory factory = factoryOptions.open(home, terminal);
    Secrets secrets = new Secrets();
    ObjectNode reference =
        Json.object()
            .put("referenceName", linkedService.get())
            .set("parameters", parameters.asText());
    LinkedService service =
        new LinkedServices(factory.factory(), factory.environment(), secrets)
            .resolve(reference, Scope.EMPTY);
    if (service.type().equals(LinkedService.LOCAL_DATABASE)) {
      home.prepare();
    }
    Cancellation cancellation = new Cancellation();
    try (Wiring wiring = new Wiring();
        Interruption _ = new Interruption(cancellation::cancel)) {
      wiring
          .catalog()
          .enforce(Declaration.Category.LINKED_SERVICE, service.type(), service.settings());
      SqlOutput output =
          options.json() ? new SqlOutput.AsJson(terminal) : new SqlOutput.AsTables(terminal);
      try {
        SqlText.run(wiring.connectors(), service, query.get(), cancellation, output);
        output.finish();
        return Main.SUCCESS;
      } catch (MillraceException failure) {
        output.fail(secrets.mask(failure));
        return Main.FAILURE;
      }
    }
  }
}
