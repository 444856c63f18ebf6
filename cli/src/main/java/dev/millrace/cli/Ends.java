package dev.millrace.cli;

import dev.millrace.cli.migrate.Address;
import dev.millrace.cli.migrate.Choice;
import dev.millrace.definition.resolve.Secrets;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.setting.Catalog;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The two addresses of a {@code copy} or a {@code verify}, and the secrets that they hold. */
record Ends(Address from, Address to) {

  static Ends of(Choice choice, Catalog catalog, Terminal terminal) {
    return new Ends(
        new Address("FROM", choice.from.get(), catalog, terminal.variables()),
        new Address("TO", choice.to.get(), catalog, terminal.variables()));
  }

  Map<String, String> secrets() {
    Map<String, String> secrets = new TreeMap<>(from.variables());
    secrets.putAll(to.variables());
    return secrets;
  }

  /** For a run's {@code --env} file to read the secrets from. */
  Terminal around(Terminal terminal) {
    Map<String, String> variables = new HashMap<>(terminal.variables());
    variables.putAll(secrets());
    return new Terminal(
        terminal.in(), terminal.out(), terminal.err(), terminal.isInteractive(), variables);
  }

  MillraceException masked(MillraceException failure) {
    Secrets known = new Secrets();
    secrets().values().forEach(known::add);
    return known.mask(failure);
  }
}
