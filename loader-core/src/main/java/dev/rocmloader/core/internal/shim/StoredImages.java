package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.UnavailableException;
import java.util.ArrayList;
import java.util.List;

/** The native images that one process loads, for as long as it may need them. */
public final class StoredImages {
  private final List<NativeFile> files = new ArrayList<>();
  private final boolean forChild;
  private boolean closed;

  public StoredImages(boolean forChild) {
    this.forChild = forChild;
  }

  /** Returns the path to load. */
  public synchronized String store(String name, byte[] image) {
    if (closed) {
      throw new UnavailableException("The probe has ended.");
    }
    NativeFile file = NativeFile.of(name, image, forChild);
    files.add(file);
    return file.path();
  }

  /** Says that those so far are loaded for good, so that a close leaves them alone. */
  public synchronized void keep() {
    for (NativeFile file : files) {
      file.unlink();
    }
    files.clear();
  }

  public synchronized void close() {
    closed = true;
    for (NativeFile file : files) {
      file.close();
    }
    files.clear();
  }
}
