package dev.millrace.connectors.tsql;

import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.tsql.backend.Field;
import dev.millrace.connectors.tsql.backend.Relation;
import dev.millrace.connectors.tsql.backend.Spelling;
import dev.millrace.connectors.tsql.syntax.Definition;
import dev.millrace.connectors.tsql.syntax.Definition.AddToTable;
import dev.millrace.connectors.tsql.syntax.Definition.AlterColumn;
import dev.millrace.connectors.tsql.syntax.Definition.CreateIndex;
import dev.millrace.connectors.tsql.syntax.Definition.CreateProcedure;
import dev.millrace.connectors.tsql.syntax.Definition.CreateSchema;
import dev.millrace.connectors.tsql.syntax.Definition.CreateTable;
import dev.millrace.connectors.tsql.syntax.Definition.CreateType;
import dev.millrace.connectors.tsql.syntax.Definition.CreateView;
import dev.millrace.connectors.tsql.syntax.Definition.Drop;
import dev.millrace.connectors.tsql.syntax.Definition.DropFromTable;
import dev.millrace.connectors.tsql.syntax.Definition.Kind;
import dev.millrace.connectors.tsql.syntax.Definition.Mode;
import dev.millrace.connectors.tsql.syntax.ObjectName;
import dev.millrace.connectors.tsql.syntax.Position;
import dev.millrace.connectors.tsql.syntax.SqlError;
import dev.millrace.connectors.tsql.translate.Rows;
import dev.millrace.connectors.tsql.translate.Translator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Runs CREATE, ALTER and DROP, each all or nothing. */
record Definitions(SessionState session, Frame frame, ScriptListener listener) {

  void run(Definition definition) {
    session.transactions.checkWritable(definition.at());
    try {
      session.database.atomically(() -> apply(definition));
    } finally {
      session.tables.forget();
    }
  }

  private void apply(Definition definition) {
    Position at = definition.at();
    TableDefinitions tables = new TableDefinitions(session, frame, listener);
    switch (definition) {
      case CreateSchema create -> createSchema(create);
      case CreateTable create -> tables.createTable(create);
      case AddToTable add -> tables.addToTable(add);
      case AlterColumn alter -> tables.alterColumn(alter);
      case DropFromTable drop -> tables.dropFromTable(drop);
      case CreateIndex index -> tables.createIndex(index);
      case CreateView view -> createView(view);
      case CreateProcedure procedure -> {
        checkMode(
            procedure.mode(),
            session.procedures.source(procedure.name()).isPresent(),
            procedure.name(),
            at);
        session.procedures.save(procedure);
      }
      case CreateType type -> {
        checkMode(Mode.CREATE, session.procedures.alias(type.name()).isPresent(), type.name(), at);
        session.procedures.save(type);
      }
      case Drop drop -> {
        if (!drop(drop) && !drop.ifExists()) {
          throw at.error(
              "Cannot drop the "
                  + drop.kind().name().toLowerCase(Locale.ROOT)
                  + " '"
                  + drop.name()
                  + "', because it does not exist.");
        }
      }
    }
  }

  private void createSchema(CreateSchema create) {
    if (session.tables.findSchema(create.name()).isPresent()) {
      throw exists(create.name(), create.at());
    }
    session.tables.catalog().checkNewSchema(create.name());
    session.database.execute("CREATE SCHEMA " + Spelling.quote(create.name()));
  }

  private void createView(CreateView view) {
    Position at = view.at();
    Optional<Relation> old = session.tables.find(view.name());
    checkMode(
        old.filter(found -> !found.isView()).isPresent() ? Mode.CREATE : view.mode(),
        old.isPresent(),
        view.name(),
        at);
    Translator translator = frame.translator();
    Rows rows = translator.rows(view.query()).named(view.columns(), view.name().toString(), at);
    if (translator.hasReadCatalog()) {
      throw at.unsupported("A view that reads the system views");
    }
    List<Field> fields =
        rows.columns().stream()
            .map(column -> Field.of(column.name(), column.value().type(), true))
            .toList();
    old.ifPresent(found -> session.database.execute("DROP VIEW " + found.sql()));
    TableName name = old.map(Relation::name).orElseGet(() -> session.tables.place(view.name(), at));
    session.database.execute(
        "CREATE VIEW "
            + Spelling.quote(name)
            + " ("
            + Spelling.quote(fields.stream().map(Field::name).toList())
            + ") AS "
            + rows.sql());
    session.tables.catalog().editor().declare(name, fields);
  }

  /** Returns whether there was such an object. */
  private boolean drop(Drop drop) {
    return switch (drop.kind()) {
      case PROCEDURE -> session.procedures.drop(drop.name());
      case TYPE -> session.procedures.dropAlias(drop.name());
      case SCHEMA -> {
        Optional<String> schema = session.tables.findSchema(drop.name().name());
        schema.ifPresent(name -> session.database.execute("DROP SCHEMA " + Spelling.quote(name)));
        yield schema.isPresent();
      }
      case TABLE, VIEW -> {
        Optional<Relation> found = frame.translator().findTable(drop.name());
        found.ifPresent(
            drop.kind() == Kind.TABLE
                ? session.tables.catalog().editor()::dropTable
                : view -> session.database.execute("DROP VIEW " + view.sql()));
        yield found.isPresent();
      }
    };
  }

  private static void checkMode(Mode mode, boolean exists, ObjectName name, Position at) {
    if (mode == Mode.CREATE && exists) {
      throw exists(name.toString(), at);
    } else if (mode == Mode.ALTER && !exists) {
      throw at.error("Invalid object name '" + name + "'.");
    }
  }

  static SqlError exists(String name, Position at) {
    return at.error("There is already an object named '" + name + "' in the database.");
  }
}
