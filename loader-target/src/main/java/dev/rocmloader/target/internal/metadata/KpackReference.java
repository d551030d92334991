package dev.rocmloader.target.internal.metadata;

import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.internal.bytes.ByteRange;
import java.util.ArrayList;
import java.util.List;

/** The section that ROCm's wheels leave in a library when they move its code to an archive. */
public final class KpackReference {
  private static final int MOST_PATHS = 16;

  private KpackReference() {}

  /** The rest of a sentence about the library. */
  public static String describe(ByteRange section) {
    List<String> paths = paths(section);
    return "has had its GPU code moved to a .kpack archive"
        + (paths.isEmpty() ? "" : " (" + String.join(", ", paths) + ")")
        + ", which only the HIP that came with it reads.";
  }

  private static List<String> paths(ByteRange section) {
    List<String> paths = new ArrayList<>();
    try {
      MessagePack in = new MessagePack(section);
      for (int keys = in.mapSize(); keys > 0; keys--) {
        if (in.string().equals("kpack_search_paths")) {
          for (int left = Math.min(in.arraySize(), MOST_PATHS); left > 0; left--) {
            paths.add(in.string().replaceAll("\\p{Cc}", "?"));
          }
          break;
        }
        in.skip();
      }
      return paths;
    } catch (BinaryFormatException e) {
      return List.of(); // The layout is not promised, and the section alone says what happened.
    }
  }
}
