package dev.rocmloader.core.internal.binding;

/** Turns one library's statuses into exceptions. */
public interface Translator {
  /** The exception for a function that returned a status other than 0. */
  RuntimeException failure(String function, int status);
}
