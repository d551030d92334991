package dev.rocmloader.tests.guests;

/** The Java half of resources/guests/engine.hip. It loads its library as such jars do. */
final class Engine {
  static {
    System.load(System.getProperty("engine"));
  }

  private Engine() {}

  static native int fill(long address, int n);

  static native int devices();

  static native int agents();

  static native int compile();

  static native int scale(long address, int n, float factor);

  /** As a program that has never heard of rocm-loader. */
  public static void main(String[] arguments) {
    System.out.println(devices() + " " + fill(0, 1));
  }
}
