package dev.rocmloader.emulator.internal.memory;

/** What an instruction does to memory. */
public enum Operation {
  READ("read"),
  WRITE("wrote"),
  UPDATE("atomically updated"),
  EXECUTE("executed");

  private final String verb;

  Operation(String verb) {
    this.verb = verb;
  }

  String describe(int size) {
    return verb + " " + size + (size == 1 ? " byte" : " bytes");
  }
}
