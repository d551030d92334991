package dev.rocmloader.target.internal.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** What a file is, by its first bytes. Names mislead: a .hsaco may be a compressed bundle. */
public enum Magic {
  ELF("\177ELF"),
  BUNDLE("__CLANG_OFFLOAD_BUNDLE__"),
  COMPRESSED_BUNDLE("CCOB"),
  OFFLOAD_BINARY("\020\377\020\255"),
  ARCHIVE("!<arch>\n"),
  THIN_ARCHIVE("!<thin>\n"),
  BITCODE("BC\300\336"),
  SPIRV("\003\002\043\007"),
  CUDA_FATBIN("\120\355\125\272"),
  OTHER("");

  public final String text;

  Magic(String text) {
    this.text = text;
  }

  public static Magic of(ByteRange region) {
    String head = new String(region.head(BUNDLE.text.length()), ISO_8859_1);
    for (Magic magic : values()) {
      if (head.startsWith(magic.text)) {
        return magic;
      }
    }
    return OTHER;
  }

  public byte[] bytes() {
    return text.getBytes(ISO_8859_1);
  }
}
