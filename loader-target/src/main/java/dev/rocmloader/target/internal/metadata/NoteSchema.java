package dev.rocmloader.target.internal.metadata;

import dev.rocmloader.target.internal.bytes.ByteRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds metadata notes to what HIP can take, which is far less than {@link MetadataNote} can. Over
 * one word of an argument that it does not know, HIP leaves the kernel half made, and then uses it.
 */
public final class NoteSchema {
  /** What the runtime needs of a kernel beyond its {@link KernelNote}. */
  public record Kernel(String symbol, int argumentAlignment) {}

  private static final int DEEPEST = 8;
  private static final int ANY_SIZE = -1;
  private static final Set<String> SPACES =
      Set.of("private", "global", "constant", "local", "generic", "region");
  private static final Set<String> ACCESSES =
      Set.of("default", "read_only", "write_only", "read_write");

  /** HIP writes each hidden argument at the size that it knows, whatever the note says. */
  private static final Map<String, Integer> SIZES = new HashMap<>();

  /** An id, a count, that many sizes and a format. HIP throws on a number that is none. */
  private static final Pattern PRINTF = Pattern.compile("(?s)\\d{1,9}:(\\d{1,4}):(.*)");

  static {
    sizes(ANY_SIZE, "", "by_value dynamic_shared_pointer image sampler pipe queue hidden_none");
    sizes(8, "", "global_buffer");
    sizes(8, "hidden_", "global_offset_x global_offset_y global_offset_z printf_buffer heap_v1");
    sizes(8, "hidden_", "hostcall_buffer default_queue completion_action multigrid_sync_arg");
    sizes(8, "hidden_", "queue_ptr");
    sizes(4, "hidden_", "block_count_x block_count_y block_count_z dynamic_lds_size");
    sizes(4, "hidden_", "private_base shared_base");
    sizes(2, "hidden_", "group_size_x group_size_y group_size_z grid_dims");
    sizes(2, "hidden_", "remainder_x remainder_y remainder_z");
  }

  private final boolean newWords;
  private final Map<String, Kernel> kernels = new HashMap<>();
  private boolean found;

  // Where the last list of arguments is in the current note.
  private int lastStart;
  private int lastEnd;

  /** With {@code newWords}, keys and kinds that this library does not know are let through. */
  public NoteSchema(boolean newWords) {
    this.newWords = newWords;
  }

  private static void sizes(int size, String prefix, String kinds) {
    for (String kind : kinds.split(" ", -1)) {
      SIZES.put(prefix + kind, size);
    }
  }

  public boolean found() {
    return found;
  }

  /** By name. */
  public Map<String, Kernel> kernels() {
    return kernels;
  }

  public void check(ByteRange note) {
    found = true;
    lastEnd = 0;
    MessagePack in = new MessagePack(note);
    Set<String> seen = new HashSet<>();
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (newKey(in, seen)) {
        case "amdhsa.kernels" -> each(in, () -> checkKernel(in));
        case "amdhsa.version" -> each(in, in::natural);
        case "amdhsa.printf" -> each(in, () -> checkFormat(in));
        case "amdhsa.target" -> in.string();
        default -> checkValue(in, 0);
      }
    }
    require(
        in,
        seen.contains("amdhsa.version") && seen.contains("amdhsa.kernels"),
        "the version or the list of kernels is missing");
  }

  private void checkKernel(MessagePack in) {
    Set<String> seen = new HashSet<>();
    String name = "";
    String symbol = "";
    int alignment = 0;
    for (int keys = in.mapSize(); keys > 0; keys--) {
      switch (newKey(in, seen)) {
        case ".name" -> name = in.string();
        case ".symbol" -> symbol = in.string();
        case ".kernarg_segment_align" -> alignment = in.natural();
        case ".max_flat_workgroup_size" -> require(in, in.natural() > 0, "a block has no threads");
        case ".args" -> checkArguments(in);
        default -> checkValue(in, 0);
      }
    }
    require(in, Integer.bitCount(alignment) == 1, "the arguments' alignment is no power of 2");
    require(in, name.indexOf(0) < 0, "a kernel's name has a NUL");
    Kernel kernel = new Kernel(symbol, alignment);
    Kernel same = kernels.put(name, kernel); // Each linked file describes a template's instance.
    require(in, same == null || same.equals(kernel), "two kernels have one name");
  }

  /** Arguments are most of a note, and the instances of a template repeat them exactly. */
  private void checkArguments(MessagePack in) {
    if (lastEnd == 0 || !in.skipIfSame(lastStart, lastEnd)) {
      lastStart = in.position();
      each(in, () -> checkArgument(in));
      lastEnd = in.position();
    }
  }

  private void checkArgument(MessagePack in) {
    int wanted = ANY_SIZE;
    int size = 0;
    for (int keys = in.mapSize(); keys > 0; keys--) {
      String key = in.word().text();
      switch (key) {
        case ".size" -> size = in.natural();
        case ".value_kind" -> wanted = SIZES.getOrDefault(oneOf(in, SIZES.keySet()), ANY_SIZE);
        case ".address_space" -> oneOf(in, SPACES);
        case ".access", ".actual_access" -> oneOf(in, ACCESSES);
        case ".name", ".type_name", ".value_type" -> in.word();
        case ".offset", ".pointee_align", ".is_const", ".is_restrict", ".is_volatile", ".is_pipe" ->
            in.natural();
        default -> {
          checkKnown(in, key, false);
          checkValue(in, 0);
        }
      }
    }
    require(in, wanted == ANY_SIZE || wanted == size, "an argument's size does not fit its kind");
  }

  private String oneOf(MessagePack in, Set<String> words) {
    String word = in.word().text();
    checkKnown(in, word, words.contains(word));
    return word;
  }

  private void checkKnown(MessagePack in, String word, boolean known) {
    if (!known && !newWords) {
      throw in.fault(
          "an argument has \"%s\", so the code object is damaged or too new for this ROCm"
              .formatted(word));
    }
  }

  private static void checkFormat(MessagePack in) {
    Matcher format = PRINTF.matcher(in.string());
    require(
        in,
        format.matches() && format.group(2).matches("(?s)(\\d{1,9}:){" + format.group(1) + "}+.*"),
        "a format of printf is malformed");
  }

  /** LLVM's reader aborts over a key that is no scalar, and recurses over nested values. */
  private static void checkValue(MessagePack in, int depth) {
    require(in, depth < DEEPEST, "values are nested too deeply");
    switch (in.nextKind()) {
      case ARRAY -> each(in, () -> checkValue(in, depth + 1));
      case MAP -> {
        Set<Object> seen = new HashSet<>();
        for (int keys = in.mapSize(); keys > 0; keys--) {
          // Some of rocBLAS's kernels have numbers as keys.
          Object key = in.nextKind() == MessagePack.Kind.STRING ? in.word().text() : in.natural();
          require(in, seen.add(key), "a key is there twice");
          checkValue(in, depth + 1);
        }
      }
      case STRING, SCALAR -> in.skip();
      case RAW -> throw in.fault("a value is of a type that LLVM does not read");
    }
  }

  private static String newKey(MessagePack in, Set<String> seen) {
    String key = in.word().text();
    require(in, seen.add(key), "a key is there twice");
    return key;
  }

  private static void each(MessagePack in, Runnable element) {
    for (int left = in.arraySize(); left > 0; left--) {
      element.run();
    }
  }

  private static void require(MessagePack in, boolean holds, String otherwise) {
    if (!holds) {
      throw in.fault(otherwise);
    }
  }
}
