package dev.rocmloader.hip.internal.checkup;

import dev.rocmloader.hip.Finding.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/** One of a driver's files under {@code dev/}. Nothing here opens it. */
public record DeviceFile(Path path) {
  public boolean exists() {
    return Files.exists(path);
  }

  public boolean denied() {
    return exists() && !(Files.isReadable(path) && Files.isWritable(path));
  }

  /** Says who may open it, for a file that is {@link #denied}. */
  public Fault permissionFault() {
    String user = System.getProperty("user.name");
    String problem = "The user " + user + " may not open " + path;
    PosixFileAttributes file;
    try {
      file = Files.readAttributes(path, PosixFileAttributes.class);
    } catch (IOException | UnsupportedOperationException e) {
      return new Fault(Kind.NO_PERMISSION, problem + ".", "Join the group that owns it.");
    }
    String group = file.group().getName();
    problem +=
        ", which belongs to the group %s and has the mode %s."
            .formatted(group, PosixFilePermissions.toString(file.permissions()));
    if (!file.permissions().contains(PosixFilePermission.GROUP_WRITE) || group.equals("root")) {
      return new Fault(
          Kind.NO_PERMISSION,
          problem,
          "Give it to the group render with the mode 0660, by a udev rule, and join that group.");
    }
    return new Fault(
        Kind.NO_PERMISSION,
        problem,
        ("Run 'sudo usermod -aG %s $USER' and log in again. For a container, add --group-add with"
                + " that group's number.")
            .formatted(group));
  }

  @Override
  public String toString() {
    return path + (!exists() ? " is missing" : denied() ? " may not be opened" : " may be opened");
  }
}
