package dev.rocmloader.hip.internal.events;

import dev.rocmloader.target.TargetId;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;

/** The events behind {@link Span}. Their names and fields are in docs/guides/profiling.md. */
@SuppressWarnings("NullAway.Init") // Each is filled in as it is made.
final class Events {
  private Events() {}

  static Span compile(boolean fromCache, String source, TargetId target) {
    OfSource event = fromCache ? new CacheHit() : new Compile();
    event.source = source;
    event.target = target.toString();
    return event.start();
  }

  static Span load(int device, long bytes) {
    Load event = new Load();
    event.device = device;
    event.bytes = bytes;
    return event.start();
  }

  static Span memory(boolean copied, int device, String kind, long bytes) {
    OfMemory event = copied ? new Copy() : new Allocation();
    event.device = device;
    event.kind = kind;
    event.bytes = bytes;
    return event.start();
  }

  static Span waiting(int device, String awaited) {
    Wait event = new Wait();
    event.device = device;
    event.awaited = awaited;
    return event.start();
  }

  static Span range(String name) {
    Range event = new Range();
    event.name = name;
    return event.start();
  }

  @Category("GPU")
  abstract static class Timed extends Event {
    Span start() {
      if (!isEnabled()) {
        return Span.NONE;
      }
      begin();
      return this::commit;
    }
  }

  abstract static class OfSource extends Timed {
    @Label("Source")
    String source;

    @Label("Target")
    String target;
  }

  @Name("dev.rocmloader.Compile")
  @Label("GPU Compile")
  static final class Compile extends OfSource {}

  @Name("dev.rocmloader.CacheHit")
  @Label("GPU Compile Cache Hit")
  static final class CacheHit extends OfSource {}

  @Name("dev.rocmloader.Load")
  @Label("GPU Code Load")
  static final class Load extends Timed {
    @Label("Device")
    int device;

    @Label("Size")
    @DataAmount
    long bytes;
  }

  abstract static class OfMemory extends Timed {
    @Label("Device")
    int device;

    @Label("Kind")
    String kind;

    @Label("Size")
    @DataAmount
    long bytes;
  }

  @Name("dev.rocmloader.Allocation")
  @Label("GPU Allocation")
  static final class Allocation extends OfMemory {}

  @Name("dev.rocmloader.Copy")
  @Label("GPU Copy")
  static final class Copy extends OfMemory {}

  @Name("dev.rocmloader.Wait")
  @Label("Long Wait for a GPU")
  @Threshold("10 ms")
  static final class Wait extends Timed {
    @Label("Device")
    int device;

    @Label("Awaited")
    String awaited;
  }

  @Name("dev.rocmloader.Range")
  @Label("Profiler Range")
  static final class Range extends Timed {
    @Label("Name")
    String name;
  }
}
