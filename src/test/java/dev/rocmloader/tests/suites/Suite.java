package dev.rocmloader.tests.suites;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A library's tests as Debian installs them, and how a sample is drawn from them. */
enum Suite {
  ROCPRIM("librocprim-tests", 6, 3, ".*", Integer.MAX_VALUE),
  HIPCUB("libhipcub-tests", 4, 3, ".*", Integer.MAX_VALUE),
  ROCTHRUST("librocthrust-tests", 4, 3, "Test(?!.*(Host|Dispatch|Big)).*", Integer.MAX_VALUE),
  ROCRAND("librocrand1-tests", 4, 3, ".*", Integer.MAX_VALUE),
  ROCWMMA("librocwmma-tests", 2, 6, ".*", Integer.MAX_VALUE),
  ROCFFT("librocfft0-tests", 1, 8, "(small|pow.|mix|prime)_[12]D/accuracy_test.*", 4096),
  ROCBLAS("librocblas5-tests", 1, 900, ".*", 200),
  ROCSPARSE("librocsparse1-tests", 1, 350, ".*", 300),
  /** Debian leaves out the data of its sparse tests. */
  ROCSOLVER("librocsolver0-tests", 1, 250, "checkin_(?!.*CSRRF).*", Integer.MAX_VALUE),
  GGML("../x86_64-linux-gnu/ggml", 1, 100, ".*", 512);

  private static final Pattern NUMBER = Pattern.compile("\\d{3,}");

  /** How many cases are taken from a data file, before the large ones are dropped. */
  private static final int RECORDS = 4000;

  private final String folder;
  private final int programs;
  private final int testsOfEach;
  private final String names;

  /** No number in a test's name may be larger. Those are the sizes of its problem. */
  private final int largest;

  Suite(String folder, int programs, int testsOfEach, String names, int largest) {
    this.folder = "/usr/libexec/rocm/" + folder;
    this.programs = programs;
    this.testsOfEach = testsOfEach;
    this.names = names;
    this.largest = largest;
  }

  /** As scripts/with-rocm calls it. */
  String root() {
    return this == GGML ? "6.4-ggml" : "7.2-suites";
  }

  /** Debian builds ggml for other chips than the rest. */
  List<String> chips() {
    return this == GGML
        ? List.of("gfx90a", "gfx1030", "gfx1100")
        : List.of("gfx942", "gfx1100", "gfx1201");
  }

  /** The commands of a sample of its programs, as they are inside the root. */
  List<List<String>> programs(Path root, Random random, Path scratch) throws IOException {
    Path inside = Path.of(folder).normalize();
    List<String> all =
        Stream.of(new File(root + inside.toString()).list())
            .filter(
                name ->
                    name.matches(this == GGML ? "test-backend-ops" : "test_.*|.*-(test|validate)"))
            .sorted()
            .toList();
    List<List<String>> commands = new ArrayList<>();
    for (String name : sample(all, programs, random)) {
      List<String> command = new ArrayList<>(List.of(inside.resolve(name).toString()));
      if (this == ROCBLAS || this == ROCSPARSE) {
        File[] data =
            root.resolve("usr/share/" + inside.getFileName() + "/data").toFile().listFiles();
        Path cases = quickCases(data[0], random, scratch.resolve(data[0].getName()));
        if (this == ROCBLAS) {
          command.addAll(List.of("--data", cases.toString()));
        } else {
          command.addAll(0, List.of("env", "ROCSPARSE_CLIENTS_TEST_DATA_DIR=" + scratch + "/"));
        }
      } else if (this == ROCFFT) {
        command.addAll(List.of("--seed", "1"));
      }
      commands.add(command);
    }
    return commands;
  }

  List<String> tests(List<String> all, Random random) {
    List<String> small =
        all.stream()
            .filter(test -> test.matches(names))
            .filter(
                test ->
                    NUMBER
                        .matcher(test)
                        .results()
                        .allMatch(
                            size ->
                                largest == Integer.MAX_VALUE
                                    || Double.parseDouble(size.group()) <= largest))
            .toList();
    return sample(small, testsOfEach, random);
  }

  private static List<String> sample(List<String> all, int count, Random random) {
    List<String> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    Set<String> chosen = new HashSet<>(shuffled.subList(0, Math.min(count, all.size())));
    return all.stream().filter(chosen::contains).toList();
  }

  /**
   * These programs take minutes to read all their cases. The file has a name, one record that shows
   * the layout, the name in other capitals, and then records of that size.
   */
  private static Path quickCases(File data, Random random, Path sample) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(data, "r");
        OutputStream out = Files.newOutputStream(sample)) {
      byte[] start = new byte[1 << 16];
      in.readFully(start);
      String text = new String(start, ISO_8859_1);
      int name = text.indexOf(0) + 1;
      int size = text.indexOf("ROC", name) - name;
      int header = 2 * name + size;
      out.write(start, 0, header);
      byte[] record = new byte[size];
      for (int taken = 0; taken < RECORDS; ) {
        in.seek(header + size * random.nextLong((in.length() - header) / size));
        in.readFully(record);
        if (new String(record, ISO_8859_1).contains("\0quick\0")) {
          out.write(record);
          taken++;
        }
      }
    }
    return sample;
  }
}
