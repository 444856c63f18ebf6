package dev.millrace.connectors.standin;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.connectors.database.SqlLanguage;
import dev.millrace.connectors.tsql.TSqlSession;
import dev.millrace.spi.MillraceException;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** DuckDB's complaints as a user should read them. */
final class Failures {
  static final String CODE = "SqlOperationFailed";

  /** Users of T-SQL never wrote the SQL that DuckDB quotes, so the quotation is dropped. */
  private static final Pattern NOISE =
      Pattern.compile(
          "(?s)\\s*\\nLINE \\d+:.*|^(?:Invalid Input Error: Attempting to execute an unsuccessful"
              + " or closed pending query result\\s*Error: )?(?:[A-Za-z ]+ Error: )?");

  private Failures() {}

  static MillraceException explain(SQLException failure) {
    return explain(failure, SqlLanguage.NATIVE);
  }

  /**
   * @param language that in which the user wrote the statement
   */
  static MillraceException explain(SQLException failure, SqlLanguage language) {
    String message = requireNonNullElse(failure.getMessage(), failure.toString());
    if (message.contains("Out of Memory Error")) {
      return MillraceException.user(
          "StandInOutOfMemory",
          "The stand-in needs more memory than it may use. Set the environment variable "
              + DuckDb.MEMORY_VARIABLE
              + " to a larger size, such as 4GB.",
          failure);
    }
    String text =
        language == SqlLanguage.TSQL
            ? TSqlSession.reword(failure)
            : TSqlSession.raisedError(failure)
                .orElseGet(() -> NOISE.matcher(message).replaceAll("").strip().replace('\n', ' '));
    return message.startsWith("IO Error") || message.startsWith("FATAL Error")
        ? MillraceException.system(CODE, text, failure)
        : MillraceException.user(CODE, text, failure);
  }
}
