package dev.rocmloader.hip.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.internal.copy.Transfer;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.driver.ReorderingGpus;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** Two devices that reach each other's memory, and three streams on each. */
final class TwoDevices {
  static final Duration LONG = Duration.ofMinutes(1);
  static final Executor THREAD = work -> new Thread(work).start();

  final ReorderingGpus gpus;
  final List<DeviceMemory> devices = new ArrayList<>();
  final List<DeviceStream> streams = new ArrayList<>();

  TwoDevices(long seed, boolean prefersNonBlocking) {
    gpus = new ReorderingGpus(seed, prefersNonBlocking);
    for (int ordinal = 0; ordinal < 2; ordinal++) {
      OpenDevice device = gpus.open(ordinal);
      devices.add(new DeviceMemory(device));
      for (int i = 0; i < 3; i++) {
        streams.add(LoggingDriver.newStream(device));
      }
    }
    devices.get(0).device.enableAccess(devices.get(1).device);
    devices.get(1).device.enableAccess(devices.get(0).device);
  }

  Region allocate(int bytes) {
    return devices.get(0).allocate(bytes, true, null);
  }

  Transfer upload(Region target, DeviceStream stream, byte... data) {
    return Transfer.upload(devices.get(0), target, JavaMemory.of(ByteBuffer.wrap(data)), stream);
  }

  byte[] download(Region source, DeviceStream stream) {
    ByteBuffer data = ByteBuffer.allocate((int) source.size);
    Transfer.download(devices.get(0), source, JavaMemory.of(data), stream).run();
    return data.array();
  }

  /** Ends all work, and fails if any of it did harm. */
  void finish() {
    streams.forEach(DeviceStream::close);
    devices.forEach(memory -> memory.pool.trim());
    assertThat(gpus.violations).isEmpty();
  }
}
