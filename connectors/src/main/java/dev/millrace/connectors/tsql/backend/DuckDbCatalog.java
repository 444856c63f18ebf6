package dev.millrace.connectors.tsql.backend;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.standin.storage.ColumnCatalog;
import dev.millrace.connectors.standin.storage.Identity;
import dev.millrace.connectors.standin.storage.KeyCatalog;
import dev.millrace.connectors.standin.storage.StorageFormat;
import dev.millrace.connectors.standin.storage.StoredColumn;
import dev.millrace.connectors.standin.storage.StoredKey;
import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.connectors.tsql.syntax.Definition;
import dev.millrace.connectors.tsql.syntax.Definition.UniqueKey;
import dev.millrace.connectors.tsql.syntax.TSqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stand-in's tables, kept as {@link ColumnCatalog} and {@link KeyCatalog} lay down. */
public final class DuckDbCatalog implements Catalog {
  private static final String TEMPORARY = "temp";
  private static final String HOME = "dbo";
  private static final String RELATIONS =
      """
      SELECT * FROM (
        SELECT CASE WHEN temporary THEN 'temp' ELSE schema_name END AS schema, table_name AS name,
          table_oid AS id, false AS is_view FROM duckdb_tables() WHERE NOT internal
        UNION ALL
        SELECT schema_name, view_name, view_oid, true FROM duckdb_views() WHERE NOT internal)
      """;

  private final Database database;
  private final Spelling spelling;
  private @Nullable String adoptedName;

  public DuckDbCatalog(Database database, Spelling spelling) {
    this.database = database;
    this.spelling = spelling;
  }

  @Override
  public String databaseName() {
    return adoptedName != null
        ? adoptedName
        : database.texts("SELECT current_database()").getFirst();
  }

  @Override
  public void adoptName(String name) {
    adoptedName = requireNonNullElse(adoptedName, name);
  }

  @Override
  public List<String> schemas() {
    String sql =
        """
        SELECT schema_name FROM duckdb_schemas()
        WHERE database_name = current_database() AND schema_name NOT IN ('main', '%s') ORDER BY 1\
        """
            .formatted(StorageFormat.HIDDEN_SCHEMA);
    return database.texts(sql);
  }

  @Override
  public void checkNewSchema(String name) {
    StorageFormat.checkNewSchema(name);
  }

  @Override
  public List<String> searchPath() {
    return List.of(HOME, "main");
  }

  @Override
  public String homeSchema() {
    database.execute("CREATE SCHEMA IF NOT EXISTS " + HOME);
    return HOME;
  }

  @Override
  public String temporarySchema() {
    return TEMPORARY;
  }

  @Override
  public TableName procedureTable() {
    return new TableName(StorageFormat.HIDDEN_SCHEMA, "procedures");
  }

  @Override
  public List<TableName> namesLike(String name) {
    return usersRelations().stream().map(Relation::name).toList();
  }

  @Override
  public Optional<Relation> describe(TableName name) {
    return bareRelations(
            "schema = "
                + spelling.literal(name.schema())
                + " AND name = "
                + spelling.literal(name.table()))
        .stream()
        .findFirst()
        .map(bare -> withFields(bare, storedColumns(bare)));
  }

  @Override
  public List<Relation> relations() {
    Map<TableName, List<StoredColumn>> columns = database.use(ColumnCatalog::all);
    return usersRelations().stream()
        .map(bare -> withFields(bare, columns.getOrDefault(bare.name(), List.of())))
        .toList();
  }

  private List<Relation> usersRelations() {
    return bareRelations("schema NOT IN ('temp', '" + StorageFormat.HIDDEN_SCHEMA + "')");
  }

  private List<Relation> bareRelations(String condition) {
    return database.list(
        RELATIONS + "WHERE " + condition + " ORDER BY id",
        row ->
            new Relation(
                new TableName(row.getString(1), row.getString(2)),
                row.getInt(3),
                row.getBoolean(4),
                List.of()));
  }

  private static Relation withFields(Relation bare, List<StoredColumn> columns) {
    List<Field> fields = columns.stream().map(DuckDbCatalog::field).toList();
    return new Relation(bare.name(), bare.id(), bare.isView(), fields);
  }

  private static Field field(StoredColumn column) {
    Optional<TSqlType> type =
        column.declaredType() != null
            ? Optional.of(TSqlType.parse(column.declaredType()))
            : StoredTypes.of(column.storedType()).map(TSqlType::holding);
    Identity identity = column.identity();
    return new Field(
        column.name(),
        type.orElse(TSqlType.NVARCHAR_MAX),
        column.isNullable(),
        identity == null ? null : new Definition.Identity(identity.seed(), identity.increment()),
        requireNonNullElse(column.defaultValue(), ""),
        type.isPresent() ? "" : column.storedType(),
        column.isComputed());
  }

  List<StoredColumn> storedColumns(Relation table) {
    return database.use(connection -> ColumnCatalog.columns(connection, table.name()));
  }

  List<StoredKey> storedKeys(Relation table) {
    return database.use(connection -> KeyCatalog.keys(connection, table.name()));
  }

  @Override
  public List<TableKey> keys() {
    Map<TableName, List<StoredKey>> keys = database.use(KeyCatalog::all);
    return usersRelations().stream()
        .map(Relation::name)
        .flatMap(table ->
            keys.getOrDefault(table, List.of()).stream().map(key -> new TableKey(table, key(key))))
        .toList();
  }

  static UniqueKey key(StoredKey stored) {
    return new UniqueKey(stored.name(), stored.isPrimary(), stored.columns());
  }

  @Override
  public List<Routine> routinesLike(String name) {
    return List.of();
  }

  @Override
  public TableEditor editor() {
    return new DuckDbTableEditor(database, this);
  }
}
