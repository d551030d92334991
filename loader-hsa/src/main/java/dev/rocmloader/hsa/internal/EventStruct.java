package dev.rocmloader.hsa.internal;

/**
 * The offsets in the {@code hsa_amd_event_t} of a memory fault. Every event of a GPU has its agent
 * in the same place.
 */
public final class EventStruct {
  public static final int SIZE_OF = 32;
  public static final int EVENT_TYPE = 0;
  public static final int AGENT = 8;
  public static final int VIRTUAL_ADDRESS = 16;

  private EventStruct() {}
}
