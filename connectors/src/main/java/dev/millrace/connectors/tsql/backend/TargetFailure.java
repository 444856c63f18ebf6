package dev.millrace.connectors.tsql.backend;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.connectors.tsql.syntax.SqlError;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A statement that the target refused, in words that do not show the translated SQL. */
public final class TargetFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Enclose a message that translated SQL raises, which the target then quotes in its own. */
  static final String OPEN = "<T-SQL: ";

  static final String CLOSE = " :T-SQL>";

  /** A phrase of either target's, with the number and the words that SQL Server has for it. */
  private record Known(int number, String summary, List<String> phrases) {}

  private static final List<Known> KNOWN =
      List.of(
          new Known(8152, "", List.of("would be truncated")),
          new Known(245, "", List.of("conversion failed when")),
          new Known(8134, "Divide by zero error encountered.", List.of("division by zero")),
          new Known(
              512, "Subquery returned more than 1 value.", List.of("more than one row returned")),
          new Known(
              2627,
              "Cannot insert duplicate key. %s",
              List.of("duplicate key", "contains duplicates", "could not create unique index")),
          new Known(
              515,
              "Cannot insert the value NULL. %s",
              List.of("not-null constraint", "not null constraint")),
          new Known(
              547,
              "The statement conflicted with a constraint. %s",
              List.of("check constraint", "foreign key constraint")),
          new Known(
              8152, "String or binary data would be truncated. %s", List.of("value too long")),
          new Known(
              SqlError.USER_NUMBER,
              "PostgreSQL cannot store this computed column. Join text with + rather than CONCAT,"
                  + " or compute it in a view. %s",
              List.of("generation expression is not immutable")),
          new Known(
              SqlError.USER_NUMBER,
              "The stand-in cannot check a computed column. Write its formula in the CHECK"
                  + " instead.",
              List.of("constraints on generated columns")),
          new Known(
              8120,
              "A column is neither in the GROUP BY clause nor in an aggregate function. %s",
              List.of("must appear in the group by")),
          new Known(
              8115,
              "Arithmetic overflow error. %s",
              List.of("out of range", "overflow", "could not cast value", "to decimal(")));

  public TargetFailure(SQLException cause) {
    super(
        raised(String.valueOf(cause.getMessage()))
            .orElseGet(() -> reword(String.valueOf(cause.getMessage()))),
        cause);
  }

  /** The message that translated SQL raised, if a target's message quotes one. */
  public static Optional<String> raised(String message) {
    int open = message.indexOf(OPEN);
    int close = message.indexOf(CLOSE, open);
    int firstLineEnd = (message + "\n").indexOf('\n');
    return open >= 0 && open < firstLineEnd && close > open
        ? Optional.of(message.substring(open + OPEN.length(), close))
        : Optional.empty();
  }

  /** A target's own message, without its quotation of the translated SQL. */
  private static String reword(String message) {
    int firstLineEnd = (message + "\n").indexOf('\n');
    int expression = message.indexOf(" with expression CHECK");
    String first =
        message.substring(0, expression < 0 ? firstLineEnd : Math.min(expression, firstLineEnd));
    int label = first.toLowerCase(Locale.ROOT).lastIndexOf("error: ");
    String plain = label < 0 ? first : first.substring(label + "error: ".length());
    String detail =
        message
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("Detail: ") && !line.contains("Failing row"))
            .map(line -> ". " + line.substring("Detail: ".length()))
            .collect(joining());
    return known(first)
        .filter(known -> !known.summary().isEmpty())
        .map(known -> known.summary().replace("%s", "(" + plain + detail + ")"))
        .orElse(plain + detail);
  }

  /** What {@code ERROR_NUMBER()} gives. */
  public int number() {
    return known(String.valueOf(sqlException().getMessage()).lines().findFirst().orElse(""))
        .map(Known::number)
        .orElse(SqlError.USER_NUMBER);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public boolean isConnectionLost() {
    String state = String.valueOf(sqlException().getSQLState());
    return state.startsWith("08") || state.startsWith("57P");
  }

  public SQLException sqlException() {
    return (SQLException) requireNonNull(getCause());
  }

  private static Optional<Known> known(String message) {
    String lower = message.toLowerCase(Locale.ROOT);
    return KNOWN.stream()
        .filter(known -> known.phrases().stream().anyMatch(lower::contains))
        .findFirst();
  }
}
