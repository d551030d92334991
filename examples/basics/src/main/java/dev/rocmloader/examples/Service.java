package dev.rocmloader.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * An HTTP service with a virtual thread for each request. It ranks the numbers that are posted to
 * it: {@code curl -d '30 10 20' localhost:8080} answers {@code [2, 0, 1]}.
 */
public final class Service implements AutoCloseable {
  private static final String SOURCE =
      """
      extern "C" __global__ void rank(int n, const double *values, int *ranks) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n) return;
        int smaller = 0;
        for (int j = 0; j < n; j++) smaller += values[j] < values[i];
        ranks[i] = smaller;
      }
      """;
  private static final int MAX_REQUEST = 1 << 16;

  interface Kernels {
    void rank(GpuStream stream, Grid grid, int n, DeviceBuffer values, DeviceBuffer ranks);
  }

  private final GpuModule module;
  private final Kernels kernels;
  private final List<GpuStream> streams;
  private final ExecutorService threads = threadPerRequest();
  private final HttpServer server;

  /** Starts to serve this machine's own clients. Port 0 takes any that is free. */
  public Service(Device gpu, int port) throws IOException {
    module = gpu.load(Hiprtc.compile(SOURCE, gpu.target()));
    kernels = module.bind(Kernels.class);
    // Streams are slow to make, and any number of threads may share one.
    streams = Stream.generate(gpu::newStream).limit(16).toList();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1024);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public static void main(String[] args) throws IOException {
    Service service =
        new Service(Hip.device(0), args.length > 0 ? Integer.parseInt(args[0]) : 8080);
    System.out.println("Listening on port " + service.address().getPort());
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  /** The buffers come from the device's pool, and the thread is parked while the GPU works. */
  private int[] rank(double[] numbers) {
    GpuStream stream = streams.get((int) (Thread.currentThread().getId() % streams.size()));
    int n = numbers.length;
    try (DeviceBuffer values = stream.device().upload(numbers);
        DeviceBuffer ranks = stream.allocate((long) n * Integer.BYTES)) {
      kernels.rank(stream, Grid.covering(n), n, values, ranks);
      return ranks.downloadInts(stream);
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] request = exchange.getRequestBody().readNBytes(MAX_REQUEST + 1);
      if (request.length > MAX_REQUEST) {
        answer(exchange, 413, "A request may have " + MAX_REQUEST + " bytes.");
        return;
      }
      try {
        String[] words = new String(request, UTF_8).strip().split("\\s+");
        double[] numbers = Arrays.stream(words).mapToDouble(Double::parseDouble).toArray();
        answer(exchange, 200, Arrays.toString(rank(numbers)));
      } catch (NumberFormatException e) {
        answer(exchange, 400, "Post numbers with spaces between them.");
      }
    }
  }

  private static void answer(HttpExchange exchange, int status, String line) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write((line + "\n").getBytes(UTF_8));
  }

  /** By reflection only because the examples also run on JDK 17, which has no virtual threads. */
  private static ExecutorService threadPerRequest() {
    try {
      return (ExecutorService)
          Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException e) {
      return Executors.newCachedThreadPool();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    streams.forEach(GpuStream::close);
    module.close();
  }
}
