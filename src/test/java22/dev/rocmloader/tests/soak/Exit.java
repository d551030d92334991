package dev.rocmloader.tests.soak;

import dev.rocmloader.tests.isolation.C;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;

/** Ends the JVM while threads launch, call back and compile. The argument seeds how and when. */
final class Exit {
  enum Way {
    RETURN(0),
    SYSTEM_EXIT(42),
    SIGTERM(143);

    final int status;

    Way(int status) {
      this.status = status;
    }

    static Way of(int number) {
      return values()[number % values().length];
    }
  }

  private Exit() {}

  public static void main(String[] arguments) throws InterruptedException {
    int number = Integer.parseInt(arguments[0]);
    Workbench bench = new Workbench(1);
    CountDownLatch working = new CountDownLatch(4);
    for (int i = 0; i < 4; i++) {
      forEver(
          step -> {
            var stream = bench.launch(step);
            if (step % 50 == 0) {
              stream.addCallback(working::countDown);
              stream.synchronize();
            }
          });
    }
    forEver(step -> bench.compileAndLaunch((number + 1) * 1000 + step));
    working.await();
    Thread.sleep(new Random(number * 7919L).nextInt(800));
    switch (Way.of(number)) {
      case RETURN -> {}
      case SYSTEM_EXIT -> System.exit(Way.SYSTEM_EXIT.status);
      case SIGTERM -> {
        C.host("raise", 15);
        Thread.sleep(Long.MAX_VALUE);
      }
    }
  }

  private static void forEver(IntConsumer work) {
    Thread.ofPlatform()
        .daemon()
        .uncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              Runtime.getRuntime().halt(1);
            })
        .start(
            () -> {
              for (int step = 0; ; step++) {
                work.accept(step);
              }
            });
  }
}
