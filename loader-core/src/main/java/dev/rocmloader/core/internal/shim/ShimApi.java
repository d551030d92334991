package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The shim's functions; shim.h says what each does. Those that may be missing are for Linux only.
 */
public interface ShimApi {
  Binder<ShimApi> BINDER = Binder.of(MethodHandles.lookup(), ShimApi.class);

  /** The size of a text that the shim fills. */
  int TEXT = 4096;

  long rocm_loader_read_record(byte @Nullable [] record, long capacity);

  int rocm_loader_store_record(byte[] record, long size);

  @MayBeMissing
  int rocm_loader_bind_anchor(byte[] image, long size, byte[] variables);

  @MayBeMissing
  long rocm_loader_write_root(byte @Nullable [] image, long capacity, byte[] needed);

  @MayBeMissing
  long rocm_loader_write_forwarder(byte @Nullable [] image, long capacity, @Pointer long library);

  @MayBeMissing
  int rocm_loader_load_forwarder(String path);

  int rocm_loader_has_namespaces();

  @MayBeMissing
  int rocm_loader_create_namespace(String root, Cell error);

  @Pointer
  long rocm_loader_open(String name, boolean onlyIfLoaded, Cell error);

  int rocm_loader_path(@Pointer long library, Cell path);

  @MayBeMissing
  int rocm_loader_keep_stack_guards();

  int rocm_loader_find_runtime(String prefix, boolean askOwners, long[] library);

  int rocm_loader_is_private(@Pointer long library);

  int rocm_loader_adopt(@Pointer long library);

  void rocm_loader_offer_hip(@Pointer long library);

  @Pointer
  long rocm_loader_symbol(@Pointer long library, String name, int kind);

  @Pointer
  long rocm_loader_new_mailbox();

  @Pointer
  long rocm_loader_new_letter(@Pointer long mailbox, boolean waitForAnswer);

  @Pointer
  long rocm_loader_receive(@Pointer long mailbox, int timeoutMillis, int[] status);

  void rocm_loader_answer(@Pointer long letter);

  void rocm_loader_discard(@Pointer long mailboxOrLetter);

  @MayBeMissing
  long rocm_loader_new_disassembler(@Pointer long create, String isa);

  @MayBeMissing
  long rocm_loader_disassemble(
      @Pointer long disassemble,
      long disassembler,
      byte[] code,
      long size,
      int extent,
      byte[] lines,
      long capacity);

  @MayBeMissing
  @Pointer
  long rocm_loader_watch_hips_queues();

  // These are callbacks, whose addresses go to native code.

  void rocm_loader_deliver(@Pointer long stream, int status, @Pointer long letter);

  int rocm_loader_collect(long handle, long[] list);

  @MayBeMissing
  void rocm_loader_keep_text(String printed, byte[] text);

  @MayBeMissing
  void rocm_loader_note_queue_error(int status, @Pointer long queue, int[] error);

  @MayBeMissing
  int rocm_loader_note_gpu_event(long[] event, long[] copy);
}
