package dev.rocmloader.core.internal.host;

import java.lang.System.Logger.Level;

/** The library's one logger. It is looked up late, since starting a logging system is slow. */
public final class Log {
  private Log() {}

  public static void debug(String message, Throwable cause) {
    logger().log(Level.DEBUG, message, cause);
  }

  public static void info(String message) {
    logger().log(System.Logger.Level.INFO, message);
  }

  public static void warn(String message) {
    logger().log(Level.WARNING, message);
  }

  public static void warn(String message, Throwable cause) {
    logger().log(Level.WARNING, message, cause);
  }

  private static System.Logger logger() {
    return System.getLogger("dev.rocmloader");
  }
}
