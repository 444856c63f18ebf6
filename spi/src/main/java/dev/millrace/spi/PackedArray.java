package dev.millrace.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.UTF8JsonGenerator;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An array that stays JSON text until somebody looks inside, and is an ordinary one from then on.
 * Rows take five times the memory as a tree, and most of what handles an output only passes it on.
 * As a property of an output, it is within the limits of {@link Recordable}.
 */
@SuppressWarnings("serial") // Jackson serialises every node as its JSON.
public final class PackedArray extends ArrayNode {
  /** Less text than this is parsed at once, which saves going through it twice. */
  private static final int WORTH_PACKING = 64 << 10;

  /** More text than this is for a program to read, and indenting it would only slow both. */
  private static final int MOST_INDENTED = 1 << 20;

  private final Elements elements;

  private PackedArray(Elements elements) {
    super(Json.NODES, elements);
    this.elements = elements;
  }

  /** Reads UTF-8 that was written from a {@link Recordable} value, with its arrays left packed. */
  public static JsonNode readRecord(byte[] json) {
    return read(Json.MAPPER.reader(), json, parser -> parser.skipChildren() != null);
  }

  /** Reads what anyone may have written. Only an array that is surely recordable stays packed. */
  public static JsonNode readUnchecked(ObjectReader reader, byte[] json) {
    return read(reader, json, Recordable::skipArray);
  }

  /**
   * @param skipper goes to the end of an array, and says whether it may stay packed
   */
  private static JsonNode read(ObjectReader reader, byte[] json, Predicate<JsonParser> skipper) {
    if (json.length >= WORTH_PACKING) {
      try (JsonParser parser = reader.createParser(json)) {
        // Only a parser of UTF-8 counts bytes.
        if (parser.nextToken() == JsonToken.START_OBJECT
            && parser.currentLocation().getByteOffset() > 0) {
          ObjectNode object = readObject(parser, json, skipper);
          if (parser.nextToken() == null) {
            return object;
          }
        }
      }
    }
    return reader.readTree(json);
  }

  private static ObjectNode readObject(
      JsonParser parser, byte[] json, Predicate<JsonParser> skipper) {
    ObjectNode object = Json.object();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      object.set(
          name,
          switch (parser.nextToken()) {
            case START_OBJECT -> readObject(parser, json, skipper);
            case START_ARRAY -> skipArray(parser, json, skipper);
            case VALUE_NULL -> Json.NODES.nullNode();
            default -> parser.<JsonNode>readValueAsTree();
          });
    }
    return object;
  }

  private static JsonNode skipArray(JsonParser parser, byte[] json, Predicate<JsonParser> skipper) {
    int start = (int) parser.currentLocation().getByteOffset() - 1;
    boolean mayStayPacked = skipper.test(parser);
    int length = (int) parser.currentLocation().getByteOffset() - start;
    // A short one must not keep the whole record in memory.
    return mayStayPacked && length >= WORTH_PACKING
        ? new PackedArray(new Elements(new Text(json, start, length)))
        : Json.MAPPER.readTree(json, start, length);
  }

  /** Whether it is an array that nobody has looked into. */
  public static boolean isPacked(JsonNode value) {
    return value instanceof PackedArray array && array.elements.text != null;
  }

  @Override
  public void serialize(JsonGenerator out, SerializationContext context) {
    Text text = elements.text;
    if (text == null) {
      super.serialize(out, context);
    } else if (out instanceof UTF8JsonGenerator && out.getPrettyPrinter() == null) {
      text.splice(out);
    } else if (out.getPrettyPrinter() != null && text.length > MOST_INDENTED) {
      out.writeRawValue(new String(text.json, text.start, text.length, UTF_8));
    } else {
      text.respell(out);
    }
  }

  /** Packs the elements of an output's array as they come. */
  public static final class Builder {
    /** An element lies inside the array, and that inside the output. */
    private static final int DEPTH = 2;

    private final ByteArrayBuilder bytes = new ByteArrayBuilder();
    private final JsonGenerator out = Json.MAPPER.createGenerator(bytes).writeStartArray();

    /**
     * @throws MillraceException if it is not {@link Recordable}
     */
    public void add(JsonNode element) {
      try {
        Recordable.check(element, DEPTH);
      } catch (MillraceException tooLarge) {
        throw tooLarge.at(Recordable.OUTPUT);
      }
      out.writeTree(element);
    }

    public ArrayNode build() {
      out.writeEndArray().flush();
      byte[] json = bytes.toByteArray();
      out.close();
      return new PackedArray(new Elements(new Text(json, 0, json.length)));
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Text(byte[] json, int start, int length) {
    /** The generator takes raw text only as characters, so this goes past it. */
    void splice(JsonGenerator out) {
      out.writeRawValue("").flush();
      try {
        ((OutputStream) out.streamWriteOutputTarget()).write(json, start, length);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    void respell(JsonGenerator out) {
      try (JsonParser parser = Json.MAPPER.createParser(json, start, length)) {
        while (parser.nextToken() != null) {
          out.copyCurrentEventExact(parser);
        }
      }
    }
  }

  /** Many threads may read it at once, as they may any array. */
  private static final class Elements extends AbstractList<JsonNode> implements RandomAccess {
    private final List<JsonNode> nodes = new ArrayList<>();
    private volatile @Nullable Text text;

    Elements(Text text) {
      this.text = text;
    }

    private List<JsonNode> nodes() {
      if (text != null) {
        unpack();
      }
      return nodes;
    }

    private synchronized void unpack() {
      Text packed = text;
      if (packed != null) {
        nodes.addAll(Json.MAPPER.readTree(packed.json, packed.start, packed.length).values());
        text = null;
      }
    }

    @Override
    public int size() {
      return nodes().size();
    }

    @Override
    public JsonNode get(int index) {
      return nodes().get(index);
    }

    @Override
    public JsonNode set(int index, JsonNode element) {
      return nodes().set(index, element);
    }

    @Override
    public void add(int index, JsonNode element) {
      nodes().add(index, element);
    }

    @Override
    public JsonNode remove(int index) {
      return nodes().remove(index);
    }

    @Override
    public void clear() {
      nodes().clear();
    }
  }
}
