package dev.rocmloader.tests.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** The first Java block of a page, compiled here and run in a child JVM. */
public final class PageExample {
  private PageExample() {}

  /** Compiles an edit of it into a folder, which then belongs on the child's class path. */
  public static void compile(String page, UnaryOperator<String> edit, Path folder)
      throws IOException {
    Snippet first = Page.read(Needs.ROOT.resolve(page)).snippets().get(0);
    Snippet edited = new Snippet(first.page(), first.firstLine(), edit.apply(first.code()));
    assertThat(Snippet.errors(List.of(edited), folder)).isEmpty();
  }

  /** Compiles all of a page's blocks, and returns how many there are. */
  public static int compileAll(String page, Path folder) throws IOException {
    List<Snippet> all = Page.read(Needs.ROOT.resolve(page)).snippets();
    assertThat(Snippet.errors(all, folder)).isEmpty();
    return all.size();
  }

  public static void run() throws ReflectiveOperationException {
    run(0);
  }

  public static void run(int block) throws ReflectiveOperationException {
    var constructor = Class.forName("snippet" + block + ".Body").getDeclaredConstructor();
    Method run = constructor.getDeclaringClass().getDeclaredMethod("run");
    constructor.setAccessible(true);
    run.setAccessible(true);
    run.invoke(constructor.newInstance());
  }
}
