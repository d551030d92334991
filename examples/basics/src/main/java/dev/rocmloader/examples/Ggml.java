package dev.rocmloader.examples;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import dev.rocmloader.core.Rocm;
import java.util.Arrays;

/**
 * Multiplies two matrices with ggml, a library that loads HIP by itself and knows nothing of us.
 */
public final class Ggml {
  private static final int FLOATS = 0;

  /** ggml_init_params. */
  @Structure.FieldOrder({"bytes", "memory", "onlyDescribes"})
  public static final class Parameters extends Structure implements Structure.ByValue {
    public long bytes = 1 << 20;
    public long memory;
    public byte onlyDescribes = 1;

    /** JNA makes instances too. */
    public Parameters() {}
  }

  private final NativeLibrary library = NativeLibrary.getInstance("libggml.so.0");

  private Ggml() {}

  public static void main(String[] args) {
    Rocm.runtime(); // This comes first, so that ggml shares it.
    System.out.println(
        Arrays.toString(new Ggml().multiply(new float[] {1, 2, 3, 4}, new float[] {5, 6, 7, 8})));
  }

  /** Gives the dot product of each row of one 2 by 2 matrix with each row of the other. */
  private float[] multiply(float[] left, float[] right) {
    run("ggml_backend_load_all");
    Pointer backend = make("ggml_backend_init_by_name", "ROCm0", "");
    Pointer context = make("ggml_init", new Parameters());
    Pointer a = make("ggml_new_tensor_2d", context, FLOATS, 2L, 2L);
    Pointer b = make("ggml_new_tensor_2d", context, FLOATS, 2L, 2L);
    Pointer product = make("ggml_mul_mat", context, a, b);
    Pointer graph = make("ggml_new_graph", context);
    run("ggml_build_forward_expand", graph, product);
    Pointer buffer = make("ggml_backend_alloc_ctx_tensors", context, backend);
    float[] result = new float[4];
    long bytes = (long) Float.BYTES * result.length;
    run("ggml_backend_tensor_set", a, left, 0L, bytes);
    run("ggml_backend_tensor_set", b, right, 0L, bytes);
    if (library.getFunction("ggml_backend_graph_compute").invokeInt(new Object[] {backend, graph})
        != 0) {
      throw new IllegalStateException("ggml could not compute the product.");
    }
    run("ggml_backend_tensor_get", product, result, 0L, bytes);
    run("ggml_backend_buffer_free", buffer);
    run("ggml_free", context);
    run("ggml_backend_free", backend);
    return result;
  }

  private void run(String function, Object... arguments) {
    library.getFunction(function).invokeVoid(arguments);
  }

  private Pointer make(String function, Object... arguments) {
    Pointer made = library.getFunction(function).invokePointer(arguments);
    if (made == null) {
      throw new IllegalStateException(function + " failed.");
    }
    return made;
  }
}
