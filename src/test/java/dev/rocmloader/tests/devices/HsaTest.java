package dev.rocmloader.tests.devices;

import dev.rocmloader.core.internal.CFunction;
import dev.rocmloader.hsa.internal.HsaAttribute;
import dev.rocmloader.hsa.internal.HsaFunction;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Needs;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HsaTest {
  private static final String PREAMBLE =
      """
      #include <cstddef>
      #include <hsa/hsa.h>
      #include <hsa/hsa_ext_amd.h>
      #include <string_view>
      #include <type_traits>
      template <class T> constexpr char kind() {
        return std::is_pointer_v<T> ? 'p' : sizeof(T) == 8 ? 'l' : sizeof(T) == 4 ? 'i' : '?';
      }
      template <class R, class... A> constexpr bool is(R (*)(A...), std::string_view signature) {
        char actual[] = {kind<R>(), '(', kind<A>()..., ')', 0};
        return signature == actual;
      }
      """;

  @ParameterizedTest
  @CsvSource({"JNA, DEBIAN_5_2", "PANAMA, CONDA_6_3"})
  void agentsIsasAndPoolsAreListed(Jdk jdk, RealRocm rocm) {
    Jvm.on(jdk)
        .rocm(rocm)
        .set("simulate", HsaChecks.MACHINE)
        .runChecks(HsaChecks.class)
        .succeeded();
  }

  @Test
  void theTablesMatchHsasHeaders(@TempDir Path folder) throws IOException {
    Needs.file(Path.of("/usr/include/hsa/hsa_ext_amd.h"));
    StringBuilder c = new StringBuilder(PREAMBLE);
    for (CFunction function : HsaFunction.values()) {
      c.append("static_assert(is(%s, \"%s\"));\n".formatted(function, function.signature()));
    }
    for (HsaAttribute attribute : HsaAttribute.values()) {
      // These headers predate it. NativeArchTest reads it from 6.3.
      if (attribute != HsaAttribute.HSA_AMD_AGENT_INFO_NUM_XCC) {
        c.append("static_assert(%s == %s);\n".formatted(attribute, attribute.number()));
      }
    }
    c.append(
        "static_assert(offsetof(hsa_amd_pointer_info_t, agentOwner) == %s);\n"
            .formatted(HsaSession.POINTER_OWNER));
    Path file = Files.writeString(folder.resolve("abi.cpp"), c);
    Command.run(Needs.program("g++"), "-std=c++17", "-fsyntax-only", file).succeeded();
  }
}
