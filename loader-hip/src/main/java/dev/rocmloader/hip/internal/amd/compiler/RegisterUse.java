package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.disassembly.WorkerDisassembler.Line;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many vector and accumulation registers some code uses, or a kernel has. */
record RegisterUse(int vgprs, int agprs) {
  static final RegisterUse NONE = new RegisterUse(0, 0);

  private static final Pattern OPERAND = Pattern.compile("\\b([va])(?:\\[\\d+:)?(\\d+)\\b");

  /** On an image instruction, a16 without a comma is a flag. */
  private static final Pattern IMAGE_FLAG = Pattern.compile("^(image_.*) a16\\b(?!,)");

  /** An object records this for its kernels only, so it is read from the instructions. */
  static RegisterUse of(List<Line> lines) {
    RegisterUse use = NONE;
    for (Line line : lines) {
      Matcher operand = OPERAND.matcher(IMAGE_FLAG.matcher(line.text()).replaceFirst("$1"));
      while (operand.find()) {
        int count = Integer.parseInt(operand.group(2)) + 1;
        boolean vector = operand.group(1).equals("v");
        use = use.max(new RegisterUse(vector ? count : 0, vector ? 0 : count));
      }
    }
    return use;
  }

  RegisterUse max(RegisterUse other) {
    return new RegisterUse(Math.max(vgprs, other.vgprs), Math.max(agprs, other.agprs));
  }

  boolean covers(RegisterUse other) {
    return max(other).equals(this);
  }

  @Override
  public String toString() {
    return vgprs + " vector registers" + (agprs > 0 ? " and " + agprs + " AGPRs" : "");
  }
}
