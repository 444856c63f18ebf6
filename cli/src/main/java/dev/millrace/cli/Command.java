package dev.millrace.cli;

import java.util.concurrent.Callable;

/** A command, whose fields declare its options. Calling it gives the exit status. */
abstract class Command implements Callable<Integer> {
  final Syntax syntax = new Syntax(this);
  final Terminal terminal;

  Command(Terminal terminal) {
    this.terminal = terminal;
  }
}
