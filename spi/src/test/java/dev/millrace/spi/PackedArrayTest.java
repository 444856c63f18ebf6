package dev.millrace.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class PackedArrayTest {
  private static final String ROW =
      """
      {"text":"é頭\\"]}\\u0000😀\\uD800x","exact":1.50,"long":12345678901234567890,"none":null,"inner":[[],{}]}\
      """;
  private static final String ROWS = "[" + (ROW + ",").repeat(2_000) + "7]";
  private static final String RECORD =
      """
      {"n":1,"none":null,"few":[1],"output":{"a":%1$s,"b":%1$s,"price":0.10},"last":%1$s}\
      """
          .formatted(ROWS);

  private final JsonNode tree = Json.parse(RECORD);
  private final JsonNode read = PackedArray.readRecord(RECORD.getBytes(UTF_8));

  @Test
  void aRecordIsCheckedAndWrittenAsItsTreeIsWithoutBeingUnpacked() {
    ObjectWriter pretty = Json.MAPPER.writerWithDefaultPrettyPrinter();

    Recordable.check(read.path("output"));

    assertThat(Json.MAPPER.readTree(Json.MAPPER.writeValueAsBytes(read))).isEqualTo(tree);
    assertThat(Json.write(read)).isEqualTo(Json.write(tree));
    assertThat(pretty.writeValueAsBytes(read)).isEqualTo(pretty.writeValueAsBytes(tree));
    assertThat(List.of(read.at("/output/a"), read.at("/output/b"), read.path("last")))
        .allMatch(PackedArray::isPacked);
    assertThat(read).isEqualTo(tree);
    assertThat(tree).isEqualTo(read).hasSameHashCodeAs(read);
  }

  @Test
  void aVeryLargeArrayIsNotIndented() {
    String rows = "[" + (ROW + ",").repeat(20_000) + "7]";
    String record = "{\"rows\":" + rows + ",\"after\":1}";

    String printed =
        Json.MAPPER
            .writerWithDefaultPrettyPrinter()
            .writeValueAsString(PackedArray.readRecord(record.getBytes(UTF_8)));

    assertThat(printed.lines()).hasSize(4);
    assertThat(Json.parse(printed).equals(Json.parse(record))).isTrue();
  }

  @Test
  void anUncheckedArrayStaysPackedOnlyIfItCanBeRecorded() {
    assertThat(PackedArray.isPacked(unchecked("1.5e10").path("rows"))).isTrue();
    for (String unfit : List.of("1e1000", "9".repeat(901), "[".repeat(200) + "]".repeat(200))) {
      JsonNode output = unchecked(unfit);

      assertThatThrownBy(() -> Recordable.check(output)).hasMessageContaining("the limit");
    }
  }

  @Test
  void uncheckedTextThatIsCutShortOrGoesOnIsRefused() {
    for (String text : List.of(RECORD + "{}", RECORD.substring(0, RECORD.length() - 3))) {
      assertThatThrownBy(
              () -> PackedArray.readUnchecked(Json.MAPPER.reader(), text.getBytes(UTF_8)))
          .isInstanceOf(JacksonException.class);
    }
  }

  private static JsonNode unchecked(String lastElement) {
    String text = "{\"rows\":" + ROWS.replaceFirst("7]$", lastElement + "]") + "}";
    return PackedArray.readUnchecked(Json.MAPPER.reader(), text.getBytes(UTF_8));
  }

  @Test
  void aChangeToItOrToAnElementIsKept() {
    for (JsonNode record : List.of(tree, read)) {
      ((ObjectNode) record.at("/output/a/5")).put("text", "hidden");
      ((ArrayNode) record.path("last")).add(true).remove(0);
    }

    assertThat(Json.MAPPER.writeValueAsBytes(read)).isEqualTo(Json.MAPPER.writeValueAsBytes(tree));
  }

  @Test
  void aBuiltArrayHasWhatWasAdded() {
    PackedArray.Builder rows = new PackedArray.Builder();
    tree.path("last").forEach(rows::add);

    assertThat(rows.build()).isEqualTo(tree.path("last"));
    assertThat(new PackedArray.Builder().build()).isEqualTo(Json.array());
  }

  @Test
  void packingGetsNoValuePastTheLimitsOfARecord() {
    PackedArray.Builder rows = new PackedArray.Builder();
    rows.add(Json.parse("[".repeat(199) + "]".repeat(199)));

    assertThatThrownBy(() -> rows.add(Json.parse("[".repeat(200) + "]".repeat(200))))
        .hasMessageContaining("nested more than 200 deep");
    assertThatThrownBy(() -> rows.add(Json.NODES.numberNode(new BigDecimal("1E1000"))))
        .hasMessageContainingAll(Recordable.OUTPUT, "900 digits");
    JsonNode output = Json.object().set("value", rows.build());
    assertThatThrownBy(() -> Recordable.check(Json.array().add(output)))
        .hasMessageContaining("nested more than 200 deep");
  }
}
