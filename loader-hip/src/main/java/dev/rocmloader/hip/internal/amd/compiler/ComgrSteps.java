package dev.rocmloader.hip.internal.amd.compiler;

import static dev.rocmloader.hip.internal.amd.compiler.ComgrActionApi.AMD_COMGR_DATA_KIND_LOG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.target.TargetId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Runs comgr's actions for one link or compile, and keeps their log in the user's file names. */
final class ComgrSteps {
  /** comgr makes a file of each input, so it gets a plain name in place of the user's. */
  private static final Pattern OUR_FILE = Pattern.compile("[^\\s'\"(]*rocm-piece-(\\d+)[.a-z]*");

  /** What comgr logs of its own work. */
  private static final Pattern TRACE =
      Pattern.compile("\\s*(COMGR::|Driver Job Args|Compilation Args|ReturnStatus).*|\\s*");

  private final ComgrActionApi comgr;
  private final boolean oldNumbers;
  private final TargetId ours;
  private final Function<String, CompileException> failure;
  private final Set<String> logs = new LinkedHashSet<>();

  ComgrSteps(
      ComgrActionApi comgr,
      boolean oldNumbers,
      TargetId target,
      Function<String, CompileException> failure) {
    this.comgr = comgr;
    this.oldNumbers = oldNumbers;
    ours = target;
    this.failure = failure;
  }

  /** Returns the action's one result. */
  byte[] run(ComgrAction action, List<Piece> inputs, List<String> options) {
    return run(action, inputs, options, ours);
  }

  byte[] run(ComgrAction action, List<Piece> inputs, List<String> options, TargetId target) {
    return runAll(action, inputs, options, target).get(0);
  }

  List<byte[]> runAll(
      ComgrAction action, List<Piece> inputs, List<String> options, TargetId target) {
    long info = comgr.amd_comgr_create_action_info();
    long given = comgr.amd_comgr_create_data_set();
    long results = comgr.amd_comgr_create_data_set();
    try {
      comgr.amd_comgr_action_info_set_isa_name(info, "amdgcn-amd-amdhsa--" + target);
      boolean hip =
          inputs.get(0).kind() == Piece.Kind.SOURCE || action == ComgrAction.ADD_DEVICE_LIBRARIES;
      if (hip || action.takes == ComgrActionApi.AMD_COMGR_DATA_KIND_SOURCE) {
        comgr.amd_comgr_action_info_set_language(
            info, hip ? ComgrAction.hipLanguage(oldNumbers) : ComgrAction.irLanguage(oldNumbers));
      }
      comgr.amd_comgr_action_info_set_logging(info, true);
      comgr.amd_comgr_action_info_set_option_list(
          info, options.toArray(new String[0]), options.size());
      for (int i = 0; i < inputs.size(); i++) {
        add(given, action.takes, i, inputs.get(i));
      }
      int status = comgr.amd_comgr_do_action(action.number(oldNumbers), info, given, results);
      String log =
          tidy(
              all(results, AMD_COMGR_DATA_KIND_LOG).stream()
                  .map(bytes -> new String(bytes, UTF_8))
                  .findFirst()
                  .orElse(""),
              inputs);
      List<byte[]> result = status == 0 ? all(results, action.gives) : List.of();
      if (result.isEmpty() || result.get(0).length == 0) {
        String names = inputs.stream().map(Piece::name).collect(Collectors.joining(", "));
        throw failure.apply(
            log.isEmpty()
                ? "comgr's " + action + " gave nothing for " + names + " (status " + status + ")."
                : log);
      }
      note(log);
      return result;
    } finally {
      comgr.amd_comgr_destroy_data_set(results);
      comgr.amd_comgr_destroy_data_set(given);
      comgr.amd_comgr_destroy_action_info(info);
    }
  }

  /** The symbols that bitcode has for the stubs of {@link WholeFileCompiler}; empty for none. */
  List<String> symbols(byte[] bitcode, List<String> keys) {
    long[] data = new long[1];
    comgr.amd_comgr_create_data(ComgrActionApi.AMD_COMGR_DATA_KIND_BC, data);
    try {
      comgr.amd_comgr_set_data(data[0], bitcode.length, bitcode);
      comgr.amd_comgr_populate_name_expression_map(data[0], new long[1]);
      List<String> symbols = new ArrayList<>();
      for (String key : keys) {
        long[] size = new long[1];
        comgr.amd_comgr_map_name_expression_to_symbol_name(data[0], size, key, null);
        byte[] symbol = new byte[Math.toIntExact(size[0]) + 1];
        comgr.amd_comgr_map_name_expression_to_symbol_name(data[0], size, key, symbol);
        symbols.add(CStrings.text(symbol));
      }
      return symbols;
    } finally {
      comgr.amd_comgr_release_data(data[0]);
    }
  }

  void note(String log) {
    if (!log.isEmpty()) {
      logs.add(log);
    }
  }

  String log() {
    return String.join("\n", logs);
  }

  private void add(long set, int kind, int index, Piece piece) {
    String extension =
        switch (piece.kind()) {
          case SOURCE -> ".hip";
          case IR -> ".ll";
          case BITCODE -> ".bc";
          case ASSEMBLY -> ".s";
          default -> ".o";
        };
    long[] data = new long[1];
    comgr.amd_comgr_create_data(kind, data);
    try {
      comgr.amd_comgr_set_data(data[0], piece.bytes().length, piece.bytes());
      comgr.amd_comgr_set_data_name(data[0], "rocm-piece-" + index + extension);
      comgr.amd_comgr_data_set_add(set, data[0]);
    } finally {
      comgr.amd_comgr_release_data(data[0]);
    }
  }

  private List<byte[]> all(long set, int kind) {
    long[] count = new long[1];
    comgr.amd_comgr_action_data_count(set, kind, count);
    return LongStream.range(0, count[0]).mapToObj(index -> get(set, kind, index)).toList();
  }

  private byte[] get(long set, int kind, long index) {
    long[] count = new long[1];
    long[] data = new long[1];
    comgr.amd_comgr_action_data_get_data(set, kind, index, data);
    try {
      comgr.amd_comgr_get_data(data[0], count, null);
      byte[] bytes = new byte[Math.toIntExact(count[0])];
      if (bytes.length > 0) {
        comgr.amd_comgr_get_data(data[0], count, bytes);
      }
      return bytes;
    } finally {
      comgr.amd_comgr_release_data(data[0]);
    }
  }

  private static String tidy(String log, List<Piece> inputs) {
    String named =
        OUR_FILE
            .matcher(log)
            .replaceAll(
                file -> {
                  int index = Integer.parseInt(file.group(1));
                  return Matcher.quoteReplacement(
                      index < inputs.size() ? inputs.get(index).name() : file.group());
                });
    return named
        .lines()
        .filter(line -> !TRACE.matcher(line).matches())
        .collect(Collectors.joining("\n"));
  }
}
