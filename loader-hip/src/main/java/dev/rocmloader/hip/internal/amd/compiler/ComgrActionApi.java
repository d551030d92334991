package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * comgr's C functions that run the compiler's steps. {@link Binder} explains the declarations. A
 * handle is a struct of one 64-bit number.
 */
@CheckStatus
public interface ComgrActionApi {
  Binder<ComgrActionApi> BINDER = Binder.of(MethodHandles.lookup(), ComgrActionApi.class);

  // The names are the header's, and a test compares the values with it.
  int AMD_COMGR_DATA_KIND_SOURCE = 1;
  int AMD_COMGR_DATA_KIND_LOG = 5;
  int AMD_COMGR_DATA_KIND_BC = 6;
  int AMD_COMGR_DATA_KIND_RELOCATABLE = 7;
  int AMD_COMGR_DATA_KIND_EXECUTABLE = 8;

  void amd_comgr_create_data(int kind, long[] data);

  void amd_comgr_set_data(long data, long size, byte[] bytes);

  void amd_comgr_set_data_name(long data, String name);

  void amd_comgr_get_data(long data, long[] size, byte @Nullable [] bytes);

  int amd_comgr_release_data(long data);

  @CheckStatus
  long amd_comgr_create_data_set();

  void amd_comgr_data_set_add(long set, long data);

  int amd_comgr_destroy_data_set(long set);

  void amd_comgr_action_data_count(long set, int kind, long[] count);

  void amd_comgr_action_data_get_data(long set, int kind, long index, long[] data);

  @CheckStatus
  long amd_comgr_create_action_info();

  void amd_comgr_action_info_set_isa_name(long info, String isa);

  void amd_comgr_action_info_set_language(long info, int language);

  void amd_comgr_action_info_set_option_list(long info, String[] options, long count);

  void amd_comgr_action_info_set_logging(long info, boolean logging);

  int amd_comgr_destroy_action_info(long info);

  @MayBeMissing
  void amd_comgr_populate_name_expression_map(long data, long[] count);

  @MayBeMissing
  void amd_comgr_map_name_expression_to_symbol_name(
      long data, long[] size, String expression, byte @Nullable [] symbol);

  int amd_comgr_do_action(int action, long info, long inputs, long results);
}
