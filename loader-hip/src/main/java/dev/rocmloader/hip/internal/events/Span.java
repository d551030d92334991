package dev.rocmloader.hip.internal.events;

import dev.rocmloader.target.TargetId;
import jdk.jfr.FlightRecorder;

/**
 * Something that takes time, as an event for Flight Recorder. Until a recording has been started in
 * this JVM, no event's class is even loaded, as that would start the recorder.
 */
public interface Span {
  Span NONE = () -> {};

  /** Records the event. One that is never ended is dropped. */
  void end();

  static Span compile(String source, TargetId target) {
    return Recorder.isOn() ? Events.compile(false, source, target) : NONE;
  }

  static Span cacheHit(String source, TargetId target) {
    return Recorder.isOn() ? Events.compile(true, source, target) : NONE;
  }

  static Span load(int device, long bytes) {
    return Recorder.isOn() ? Events.load(device, bytes) : NONE;
  }

  static Span allocation(int device, String kind, long bytes) {
    return Recorder.isOn() ? Events.memory(false, device, kind, bytes) : NONE;
  }

  static Span copy(int device, String kind, long bytes) {
    return Recorder.isOn() ? Events.memory(true, device, kind, bytes) : NONE;
  }

  static Span waiting(int device, String awaited) {
    return Recorder.isOn() ? Events.waiting(device, awaited) : NONE;
  }

  static Span range(String name) {
    return Recorder.isOn() ? Events.range(name) : NONE;
  }

  /** A JVM need not have the module. */
  final class Recorder {
    private static final boolean PRESENT = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private Recorder() {}

    static boolean isOn() {
      return PRESENT && FlightRecorder.isInitialized();
    }
  }
}
