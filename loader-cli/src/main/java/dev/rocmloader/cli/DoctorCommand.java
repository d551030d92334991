package dev.rocmloader.cli;

import dev.rocmloader.hip.Diagnosis;
import dev.rocmloader.hip.Doctor;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "doctor",
    description = "Shows what was found and loaded, and what to do about each fault.",
    footer = {
      "  rocm-loader doctor",
      "  rocm-loader doctor --set path=/opt/rocm-6.3.3",
      "  rocm-loader doctor --set probe=10"
    })
final class DoctorCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    Diagnosis diagnosis = Doctor.examine();
    System.out.print(diagnosis);
    return diagnosis.devices().isEmpty() ? Main.UNAVAILABLE : 0;
  }
}
