package dev.millrace.cli;

import picocli.AutoComplete;

final class CompletionCommand extends Command {

  CompletionCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Print the script that completes commands and options in Bash and Zsh.")
        .footer("Example, for ~/.bashrc or ~/.zshrc:", "  source <(millrace completion)");
  }

  @Override
  public Integer call() {
    terminal.out().print(AutoComplete.bash("millrace", Main.describe(terminal, "")));
    return Main.SUCCESS;
  }
}
