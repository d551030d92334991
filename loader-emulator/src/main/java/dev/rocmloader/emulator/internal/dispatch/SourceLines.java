package dev.rocmloader.emulator.internal.dispatch;

import java.util.Collection;
import java.util.Map;

/** Finds where loaded code came from. */
public interface SourceLines {
  /** The file and line of each instruction that has any, by its address. All are in one module. */
  Map<Long, String> at(Collection<Long> addresses);
}
