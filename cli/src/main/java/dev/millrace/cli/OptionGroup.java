package dev.millrace.cli;

/** Options that belong together, which a subclass's fields add to a command's syntax. */
public abstract class OptionGroup {
  protected final Syntax syntax;

  protected OptionGroup(Syntax syntax) {
    this.syntax = syntax;
  }
}
