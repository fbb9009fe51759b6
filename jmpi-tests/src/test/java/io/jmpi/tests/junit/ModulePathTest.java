package io.jmpi.tests.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's tests in a module of their own, patched in as Maven does it. */
@Tag("process")
class ModulePathTest {
    private static final String TESTS = """
            package app;

            import io.jmpi.*;
            import io.jmpi.junit.MpiTest;
            import org.junit.jupiter.api.Assertions;
            import org.junit.platform.engine.discovery.DiscoverySelectors;
            import org.junit.platform.launcher.core.*;
            import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

            class AppTest {
                @MpiTest
                void threads(Comm world) {
                    Assertions.assertEquals("app", getClass().getModule().getName());
                    Assertions.assertEquals(2 * App.VALUE, world.allreduce(App.VALUE, Op.SUM));
                }

                @MpiTest(fork = true)
                void processes(Comm world) {
                    Assertions.assertEquals(2 * App.VALUE, world.allreduce(App.VALUE, Op.SUM));
                }

                static void main() {
                    var listener = new SummaryGeneratingListener();
                    var selector = DiscoverySelectors.selectClass(AppTest.class);
                    LauncherFactory.create()
                            .execute(LauncherDiscoveryRequestBuilder.request().selectors(selector).build(), listener);
                    listener.getSummary().getFailures().forEach(failure -> failure.getException().printStackTrace());
                    IO.println(listener.getSummary().getTestsSucceededCount() + " passed");
                }
            }
            """;

    @Test
    void ranksRunAsThreadsAndAsProcesses(@TempDir Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("with space"));
        String libraries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(
                        entry -> entry.matches(".*/(junit-|jna-|gson-|commons-io-|opentest4j-|apiguardian-)[^/]*")
                                || entry.matches(
                                        ".*/(jmpi-(api|text|core|collectives|fabric|trace|profile|launch|junit)|native)/target/[^/]*"))
                .collect(Collectors.joining(File.pathSeparator));
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"),
                "open module app { requires io.jmpi.junit; requires org.junit.platform.launcher; }");
        Path app = Files.writeString(folder.resolve("App.java"), "package app; class App { static int VALUE = 21; }");
        Path tests = Files.writeString(folder.resolve("AppTest.java"), TESTS);
        String main = folder.resolve("main").toString();
        String patch = folder.resolve("test").toString();
        javac("-p", libraries, "-d", main, descriptor.toString(), app.toString());
        javac("-cp", libraries + File.pathSeparator + main, "-d", patch, tests.toString());

        Outcome outcome = Command.of(Checkout.plainJvm(
                        "-p",
                        libraries + File.pathSeparator + main,
                        "--patch-module",
                        "app=" + patch,
                        "-m",
                        "app/app.AppTest"))
                .run()
                .assertSuccess();
        assertEquals("2 passed\n", outcome.stdout(), outcome::toString);
    }

    private static void javac(String... arguments) {
        assertEquals(0, ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments));
    }
}
