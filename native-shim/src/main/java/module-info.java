import org.jspecify.annotations.NullMarked;

/** The native files of rocm-loader. It has no public API. */
@NullMarked
@SuppressWarnings("module") // The module that it exports to is built later.
module dev.rocmloader.shim {
  requires static org.jspecify;

  exports dev.rocmloader.shim to
      dev.rocmloader.core;
}
