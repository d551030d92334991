package dev.rocmloader.cli;

import dev.rocmloader.cli.generate.Demands;
import dev.rocmloader.cli.generate.KernelBuild;
import dev.rocmloader.cli.generate.NameExpression;
import dev.rocmloader.cli.generate.OutputFolders;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "generate",
    description =
        "Compiles a folder of kernels for a jar: each file to a resource, and to the Java interface"
            + " that Device.kernels loads.",
    footer = "  rocm-loader generate src/main/hip --arch gfx942 gfx1100 --java gen --resources res")
final class GenerateCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FOLDER",
      description = "The .hip and .cu files. Its subfolders are Java packages.")
  Path folder = Path.of("");

  @Mixin CompilerOptions common = new CompilerOptions();

  @Option(
      names = "--java",
      required = true,
      paramLabel = "FOLDER",
      description = "Where the interfaces go.")
  Path java = Path.of("");

  @Option(
      names = "--resources",
      required = true,
      paramLabel = "FOLDER",
      description = "Where the compiled code goes.")
  Path resources = Path.of("");

  @Option(
      names = "--package",
      paramLabel = "NAME",
      description = "The Java package of the files directly in FOLDER.")
  String basePackage = "";

  @Option(
      names = "--name",
      paramLabel = "FILE:METHOD=EXPRESSION",
      description = "Give a method to an instance of a template in a file under FOLDER.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--bundle-source",
      description = "Add the source, to be compiled at run time for a chip that is not listed.")
  boolean bundleSource;

  @Option(names = "--fail-on-spills", description = "Fail if a kernel spills registers.")
  boolean failOnSpills;

  @Option(
      names = "--min-occupancy",
      paramLabel = "WAVES",
      description = "Fail if a kernel reaches fewer waves per SIMD.")
  int minOccupancy;

  @Option(
      names = "--block-size",
      paramLabel = "THREADS",
      description = "The block that the occupancy is for. Default: four waves.")
  int blockSize;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Path> searched = new ArrayList<>(List.of(folder));
    searched.addAll(common.folders);
    List<String> passed = new ArrayList<>();
    common.macros.forEach(macro -> passed.add("-D" + macro));
    // A folder's headers are bundled, and its name means nothing where the jar runs.
    for (Iterator<String> rest = common.options.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (word.equals("-I") && rest.hasNext()) {
        searched.add(Path.of(rest.next()));
      } else if (word.matches("-I.+")) {
        searched.add(Path.of(word.substring(2)));
      } else {
        passed.add(word);
      }
    }
    List<TargetId> targets = common.targets();
    KernelBuild build =
        new KernelBuild(
            targets,
            searched,
            passed,
            names.stream().map(name -> NameExpression.parse(name, folder)).toList(),
            bundleSource,
            new Demands(failOnSpills, minOccupancy, blockSize),
            new OutputFolders(java, resources),
            System.out,
            System.err);
    return build.run(folder, basePackage) ? 0 : Main.FAILED;
  }
}
