package dev.rocmloader.hsa.internal;

import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AGENT_INFO_DEVICE;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_AMD_AGENT_INFO_UUID;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_ISA_INFO_NAME;
import static dev.rocmloader.hsa.internal.HsaAttribute.HSA_ISA_INFO_NAME_LENGTH;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.binding.Translator;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checked calls to HSA, in this JVM or in a child runtime. Agents, ISAs and pools are handles. */
public final class HsaSession implements Translator {
  /** The size of hsa_amd_pointer_info_t up to the owner, and the owner's offset. */
  public static final int POINTER_INFO_SIZE = 48;

  public static final int POINTER_OWNER = 40;

  private static final int GPU = 1;
  private static final int TEXT_SIZE = 64;

  private final HsaApi hsa;
  private final long collector;

  /**
   * Starts HSA, or joins the session that HIP has. It is never shut down: HSA counts its users, and
   * does not reliably start a second time.
   */
  public HsaSession(NativeRuntime runtime) {
    hsa = HsaApi.BINDER.bind(runtime.library(Role.HSA), this).functions();
    collector = runtime.shim().callback("rocm_loader_collect");
    int status = hsa.hsa_init();
    if (status != 0) {
      throw new UnavailableException(
          ("HSA did not start: hsa_init returned %s. That usually means that /dev/kfd is missing"
                  + " or may not be opened; \"rocm-loader doctor\" tells which.")
              .formatted(status));
    }
  }

  public long[] agents() {
    return collect(Listing.AGENTS, 0);
  }

  public boolean isGpu(long agent) {
    return number(agent, HSA_AGENT_INFO_DEVICE) == GPU;
  }

  /** An attribute of 32 bits; 0 if this agent or this release does not have it. */
  public int number(long agent, HsaAttribute attribute) {
    Cell value = new Cell();
    return hsa.hsa_agent_get_info(agent, attribute.number, value) == 0 ? value.asInt() : 0;
  }

  /** An attribute of a few numbers; all 0 if this agent does not have it. */
  public ByteBuffer struct(long agent, HsaAttribute attribute) {
    Cell value = new Cell(TEXT_SIZE);
    hsa.hsa_agent_get_info(agent, attribute.number, value);
    return value.buffer();
  }

  /** An attribute that is text; empty if this agent or this release does not have it. */
  public String text(long agent, HsaAttribute attribute) {
    Cell value = new Cell(TEXT_SIZE);
    return hsa.hsa_agent_get_info(agent, attribute.number, value) == 0
        ? value.asText().strip()
        : "";
  }

  /** {@code GPU-} and 16 digits. An agent without a UUID says {@code GPU-XX} or {@code CPU-XX}. */
  public @Nullable String uuid(long agent) {
    String uuid = text(agent, HSA_AMD_AGENT_INFO_UUID);
    return uuid.isEmpty() || uuid.endsWith("-XX") ? null : uuid;
  }

  public List<String> isaNames(long agent) {
    List<String> names = new ArrayList<>();
    for (long isa : collect(Listing.ISAS, agent)) {
      Cell length = new Cell();
      hsa.hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME_LENGTH.number, length);
      Cell name = new Cell(length.asInt() + 1);
      hsa.hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME.number, name);
      names.add(name.asText());
    }
    return names;
  }

  /** Pools and not regions, which show LDS for the first GPU only. */
  public long[] pools(long agent) {
    return collect(Listing.POOLS, agent);
  }

  /** The cell is zeroed, so a narrower value reads right on the little-endian machines of ROCm. */
  public long poolNumber(long pool, HsaAttribute attribute) {
    Cell value = new Cell();
    hsa.hsa_amd_memory_pool_get_info(pool, attribute.number, value);
    return value.asLong();
  }

  /** The agent whose memory holds an address, or 0. */
  public long owner(long address) {
    Cell info = new Cell(POINTER_INFO_SIZE);
    info.buffer().putInt(0, POINTER_INFO_SIZE);
    return hsa.hsa_amd_pointer_info(address, info, 0, 0, 0) == 0
        ? info.buffer().getLong(POINTER_OWNER)
        : 0;
  }

  void addEventHandler(long handler, long argument) {
    hsa.hsa_amd_register_system_event_handler(handler, argument);
  }

  /** The shim's callback fills a list of: capacity, count, handles. */
  private long[] collect(Listing listing, long agent) {
    for (int capacity = 16; ; ) {
      long[] list = new long[2 + capacity];
      list[0] = capacity;
      switch (listing) {
        case AGENTS -> hsa.hsa_iterate_agents(collector, list);
        case ISAS -> hsa.hsa_agent_iterate_isas(agent, collector, list);
        case POOLS -> hsa.hsa_amd_agent_iterate_memory_pools(agent, collector, list);
      }
      int count = (int) list[1];
      if (count <= capacity) {
        return Arrays.copyOfRange(list, 2, 2 + count);
      }
      capacity = count;
    }
  }

  /** In place of lambdas, the first of which would slow the first device list. */
  private enum Listing {
    AGENTS,
    ISAS,
    POOLS
  }

  @Override
  public RuntimeException failure(String function, int status) {
    return new RocmException(function + " failed with HSA status " + status + ".");
  }
}
