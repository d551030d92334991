package dev.rocmloader.tests.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Writes a llama of two layers with seeded weights, in llama.cpp's format GGUF. */
public final class TinyModel {
  private static final int WIDTH = 256;
  private static final int HIDDEN = 512;
  private static final int LAYERS = 2;

  /** Three special tokens and the bytes come before the letters. */
  private static final int FIRST_WORD = 3 + 256;

  // GGUF's types of values.
  private static final int UNSIGNED = 4;
  private static final int SIGNED = 5;
  private static final int FLOAT = 6;
  private static final int TEXT = 8;
  private static final int ARRAY = 9;

  private final ByteBuffer out = ByteBuffer.allocate(8 << 20).order(ByteOrder.LITTLE_ENDIAN);

  private TinyModel() {}

  public static void main(String[] file) throws IOException {
    write(Path.of(file[0]));
  }

  static Path write(Path file) throws IOException {
    List<String> tokens = new ArrayList<>(List.of("<unk>", "<s>", "</s>"));
    IntStream.range(0, 256).forEach(i -> tokens.add("<0x%02X>".formatted(i)));
    IntStream.rangeClosed('a', 'z').forEach(letter -> tokens.add("▁" + (char) letter));
    tokens.addAll(List.of("▁", "th", "he"));
    Map<String, int[]> shapes = shapes(tokens.size());
    TinyModel model = new TinyModel();
    model.out.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(shapes.size());
    model.describe(tokens);
    model.tensors(shapes);
    return Files.write(file, Arrays.copyOf(model.out.array(), model.out.position()));
  }

  private static Map<String, int[]> shapes(int words) {
    Map<String, int[]> shapes = new LinkedHashMap<>();
    shapes.put("token_embd", new int[] {WIDTH, words});
    shapes.put("output_norm", new int[] {WIDTH});
    shapes.put("output", new int[] {WIDTH, words});
    for (int i = 0; i < LAYERS; i++) {
      String layer = "blk." + i + ".";
      List.of("attn_norm", "ffn_norm").forEach(name -> shapes.put(layer + name, new int[] {WIDTH}));
      List.of("attn_q", "attn_output")
          .forEach(name -> shapes.put(layer + name, new int[] {WIDTH, WIDTH}));
      List.of("attn_k", "attn_v")
          .forEach(name -> shapes.put(layer + name, new int[] {WIDTH, WIDTH / 2}));
      List.of("ffn_gate", "ffn_up")
          .forEach(name -> shapes.put(layer + name, new int[] {WIDTH, HIDDEN}));
      shapes.put(layer + "ffn_down", new int[] {HIDDEN, WIDTH});
    }
    return shapes;
  }

  private void describe(List<String> tokens) {
    Map<String, Integer> sizes =
        Map.of(
            "context_length",
            256,
            "embedding_length",
            WIDTH,
            "block_count",
            LAYERS,
            "feed_forward_length",
            HIDDEN,
            "attention.head_count",
            4,
            "attention.head_count_kv",
            2);
    out.putLong(sizes.size() + 6L);
    sizes.forEach((name, size) -> text("llama." + name).putInt(UNSIGNED).putInt(size));
    text("llama.attention.layer_norm_rms_epsilon").putInt(FLOAT).putFloat(1e-5f);
    for (String key : List.of("general.architecture", "tokenizer.ggml.model")) {
      text(key).putInt(TEXT);
      text("llama");
    }
    text("tokenizer.ggml.tokens").putInt(ARRAY).putInt(TEXT).putLong(tokens.size());
    tokens.forEach(this::text);
    text("tokenizer.ggml.scores").putInt(ARRAY).putInt(FLOAT).putLong(tokens.size());
    tokens.forEach(token -> out.putFloat(0));
    text("tokenizer.ggml.token_type").putInt(ARRAY).putInt(SIGNED).putLong(tokens.size());
    for (int i = 0; i < tokens.size(); i++) {
      out.putInt(i == 0 ? 2 : i < 3 ? 3 : i < FIRST_WORD ? 6 : 1); // Unknown, control, byte, word.
    }
  }

  private void tensors(Map<String, int[]> shapes) {
    long offset = 0;
    for (Map.Entry<String, int[]> tensor : shapes.entrySet()) {
      text(tensor.getKey() + ".weight").putInt(tensor.getValue().length);
      IntStream.of(tensor.getValue()).forEach(out::putLong);
      out.putInt(0).putLong(offset);
      offset += (long) Float.BYTES * volume(tensor.getValue());
    }
    out.position((out.position() + 31) & -32);
    Random random = new Random(1);
    shapes.forEach(
        (name, shape) -> {
          for (int i = 0; i < volume(shape); i++) {
            // Small weights for the bytes make it write letters.
            float scale = name.equals("output") && i < FIRST_WORD * WIDTH ? 0.003f : 0.3f;
            out.putFloat(shape.length == 1 ? 1 : (random.nextFloat() - 0.5f) * scale);
          }
        });
  }

  private static int volume(int[] shape) {
    return IntStream.of(shape).reduce(1, Math::multiplyExact);
  }

  private ByteBuffer text(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return out.putLong(bytes.length).put(bytes);
  }
}
