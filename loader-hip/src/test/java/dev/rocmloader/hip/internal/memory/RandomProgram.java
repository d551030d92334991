package dev.rocmloader.hip.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.internal.copy.AsyncTransfer;
import dev.rocmloader.hip.internal.copy.BufferCopies;
import dev.rocmloader.hip.internal.copy.Transfer;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.driver.ReorderingGpus;
import dev.rocmloader.hip.internal.graph.Graph;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Event;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Makes seeded calls on buffers, and the same changes to arrays at once, and compares the two. */
final class RandomProgram {
  private static final int SIZE = 32;

  /** Part of a buffer, and the same part of its model. */
  private record Part(Region buffer, ByteBuffer model) {
    Part slice(int offset, int bytes) {
      return new Part(buffer.slice(offset, bytes), model.slice(offset, bytes));
    }

    byte[] expected() {
      byte[] bytes = new byte[model.capacity()];
      model.get(0, bytes);
      return bytes;
    }
  }

  private final ReorderingGpus gpus;
  private final Random random;
  private final List<DeviceMemory> devices;
  private final List<DeviceStream> streams;
  private final List<Part> buffers = new ArrayList<>();
  private final List<Runnable> laterChecks = new ArrayList<>();

  /** The streams may be shared with other programs, and must not be captured then. */
  RandomProgram(
      ReorderingGpus gpus, long seed, List<DeviceMemory> devices, List<DeviceStream> streams) {
    this.gpus = gpus;
    this.devices = devices;
    this.streams = streams;
    random = new Random(seed);
  }

  void run(int steps, boolean ownsStreams) {
    for (int i = 0; i < 4; i++) {
      buffers.add(newBuffer());
    }
    for (int i = 0; i < steps; i++) {
      step(random.nextInt(ownsStreams ? 16 : 14));
    }
    laterChecks.forEach(Runnable::run);
    for (Part buffer : buffers) {
      download(buffer, false);
      buffer.buffer.close();
    }
  }

  private void step(int kind) {
    int bytes = random.nextBoolean() ? SIZE : 1 + random.nextInt(SIZE);
    int index = random.nextInt(buffers.size());
    Part target = part(buffers.get(index), bytes);
    Part source = part(buffers.get((index + 1 + random.nextInt(3)) % buffers.size()), bytes);
    DeviceStream stream = streamOf(target.buffer.device());
    switch (kind) {
      case 0, 1, 2 -> {
        mix(pick(streams), target, source);
        mix(target.model, source.model);
      }
      case 3, 4 -> {
        BufferCopies.copy(target.buffer, source.buffer, stream);
        target.model.put(0, source.expected());
      }
      case 5 -> {
        byte[] value = new byte[bytes];
        Arrays.fill(value, (byte) random.nextInt());
        BufferCopies.fill(target.buffer, 1, value[0], stream);
        target.model.put(0, value);
      }
      case 6, 7 -> upload(target, stream, kind == 6);
      case 8, 9 -> download(target, kind == 8);
      case 10, 11 -> buffers.set(index, newBuffer()).buffer.close();
      case 12 -> Event.order(pick(streams), pick(streams));
      case 13 -> stream.isDone();
      case 14 -> runGraph(stream, target, source);
      default -> {
        streams.set(streams.indexOf(stream), LoggingDriver.newStream(stream.device));
        stream.close();
      }
    }
  }

  private Part newBuffer() {
    DeviceMemory memory = pick(devices);
    if (random.nextInt(3) == 0) {
      ByteBuffer data = randomBytes(SIZE);
      return new Part(Transfer.uploadToNewBuffer(memory, JavaMemory.of(data)), data);
    }
    DeviceStream home = random.nextBoolean() ? streamOf(memory.device) : null;
    return new Part(memory.allocate(SIZE, true, home), ByteBuffer.allocate(SIZE));
  }

  private void upload(Part target, DeviceStream stream, boolean async) {
    ByteBuffer data = randomBytes(target.model.capacity());
    Transfer transfer =
        Transfer.upload(memoryOf(target), target.buffer, JavaMemory.of(data), stream);
    if (async) {
      laterChecks.add(AsyncTransfer.start(transfer)::join);
    } else {
      transfer.run();
    }
    target.model.put(0, data.array());
  }

  private void download(Part source, boolean async) {
    byte[] expected = source.expected();
    ByteBuffer got = ByteBuffer.allocate(expected.length);
    DeviceStream stream = streamOf(source.buffer.device());
    Transfer transfer =
        Transfer.download(memoryOf(source), source.buffer, JavaMemory.of(got), stream);
    if (async) {
      CompletableFuture<Void> done = AsyncTransfer.start(transfer);
      laterChecks.add(
          () -> assertThat(done.thenApply(none -> got.array()).join()).isEqualTo(expected));
    } else {
      transfer.run();
      assertThat(got.array()).isEqualTo(expected);
    }
  }

  private void runGraph(DeviceStream captured, Part target, Part source) {
    Graph graph = Graph.capture(captured, () -> mix(captured, target, source));
    for (int i = 0; i < 2; i++) {
      graph.run(streamOf(captured.device));
      mix(target.model, source.model);
    }
    graph.close();
  }

  /** A kernel whose result shows any change in the order. */
  private void mix(DeviceStream stream, Part target, Part source) {
    long to = target.buffer.address;
    long from = source.buffer.address;
    long bytes = source.buffer.size;
    Operands.ofCode()
        .add(source.buffer, Access.READ)
        .add(target.buffer, Access.WRITE)
        .submit(
            stream,
            handle ->
                gpus.launch(
                    stream.device.ordinal(),
                    handle,
                    () -> mix(gpus.at(to, bytes), gpus.at(from, bytes))));
  }

  private static void mix(ByteBuffer target, ByteBuffer source) {
    for (int i = 0; i < target.capacity(); i++) {
      target.put(i, (byte) (31 * target.get(i) + source.get(i) + 1));
    }
  }

  private Part part(Part whole, int bytes) {
    return whole.slice(random.nextInt(SIZE - bytes + 1), bytes);
  }

  private ByteBuffer randomBytes(int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private DeviceMemory memoryOf(Part part) {
    return devices.get(part.buffer.device().ordinal());
  }

  private DeviceStream streamOf(OpenDevice device) {
    return pick(streams.stream().filter(each -> each.device == device).toList());
  }

  private <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }
}
