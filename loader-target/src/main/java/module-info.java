import org.jspecify.annotations.NullMarked;

/** Target ids, the chip table, code objects and their containers. Needs no GPU runtime. */
@NullMarked
module dev.rocmloader.target {
  requires com.github.luben.zstd_jni;
  requires static transitive org.jspecify;

  exports dev.rocmloader.target;
}
