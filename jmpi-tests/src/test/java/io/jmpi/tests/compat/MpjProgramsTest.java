package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the programs of jmpi-compat/mpj, through jmpiexec, mpjrun.sh and plain java. */
@Tag("process")
class MpjProgramsTest {
    private static final String PACKAGE = "io.jmpi.compat.mpj.programs.";
    private static final String CLASSES = Checkout.file("jmpi-compat/mpj/target/test-classes");
    private static final String ENDINGS = PACKAGE + "Endings";

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void everyChapterWorks(Transport transport) {
        assertChaptersPass(CLASSES, transport);
    }

    @Test
    void classesCompiledAgainstMpjExpressRun(@TempDir Path classes) throws IOException {
        List<String> words = new ArrayList<>(
                List.of("-proc:none", "-cp", MpjSignaturesTest.debianJar().toString(), "-d", classes.toString()));
        try (Stream<Path> files = Files.walk(Path.of(Checkout.file("jmpi-compat/mpj/src/test/java")))) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(words::add);
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, words.toArray(String[]::new)));
        assertChaptersPass(classes.toString(), Transport.SHM);
    }

    @ParameterizedTest
    @CsvSource({
        "return,0,''",
        "throw,1,on purpose",
        "abort,7,''",
        "fatal,1,fatal error",
        "recv,1,MPIException",
        "probe,1,MPIException"
    })
    void aJobEndsWhenOneRankNeverFinalizes(String ending, int exitCode, String message) {
        Outcome outcome = mpjrun("-np", "2", "-cp", CLASSES, ENDINGS, ending).run();
        assertEquals(exitCode, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(message), outcome::toString);
    }

    @Test
    void initNeedsNoLauncher() {
        String jars = Checkout.classPath("--compat", "mpj");
        Outcome outcome = Command.of(Checkout.plainJvm("-cp", jars + ":" + CLASSES, ENDINGS, "return"))
                .run()
                .assertSuccess();
        assertEquals("return of 1 with null\n", outcome.stdout());
    }

    @Test
    void multicoreStaysOnThisHostWhateverTheEnvironmentNames(@TempDir Path folder) throws IOException {
        String hosts = Files.writeString(folder.resolve("hosts"), "a\nb\n").toString();
        Outcome outcome = mpjrun("-np", "2", "-dev", "multicore", "--dry-run", "Main")
                .env("HYDRA_HOST_FILE", hosts)
                .run()
                .assertSuccess();
        assertEquals(
                2,
                outcome.stdout()
                        .lines()
                        .filter(line -> line.contains(" on localhost: "))
                        .count(),
                outcome::toString);
    }

    @Test
    void mpjrunTakesTheUsualOptions(@TempDir Path folder) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, ENDINGS);
        manifest.getMainAttributes()
                .put(Attributes.Name.CLASS_PATH, Path.of(CLASSES).toUri().toString());
        new JarOutputStream(Files.newOutputStream(folder.resolve("my app.jar")), manifest).close();
        Outcome outcome = mpjrun(
                        "-np",
                        "2",
                        "-dev",
                        "multicore",
                        "-psl",
                        "1024",
                        "-Xmx64m",
                        "-ea",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-Dflavour=a b",
                        "-wdir",
                        folder.toString(),
                        "-jar",
                        "my app.jar",
                        "return")
                .run()
                .assertSuccess();
        assertEquals("return of 2 with a b\n".repeat(2), outcome.stdout());
    }

    @Test
    void clusterDevicesReadTheMachinesFile(@TempDir Path folder) throws IOException {
        Command command = mpjrun("--dry-run", "-np", "2", "-dev", "niodev", "-cp", CLASSES, ENDINGS)
                .directory(folder);
        Outcome missing = command.run().assertFailure();
        assertTrue(missing.stderr().contains("machines file"), missing::toString);
        Files.writeString(folder.resolve("machines"), "\uFEFF# loopback\r\n127.0.0.2 \r\n\r\n127.0.0.3\r\n");
        Outcome plan = command.run().assertSuccess();
        assertTrue(plan.stdout().contains("127.0.0.2") && plan.stdout().contains("127.0.0.3"), plan::toString);
    }

    private static Command mpjrun(String... words) {
        return Command.of(words).prefix(Checkout.file("bin/mpjrun.sh"));
    }

    private static void assertChaptersPass(String classes, Transport transport) {
        Outcome outcome = Command.jmpiexec(
                        "--compat",
                        "mpj",
                        "-n",
                        "4",
                        "-Djdk.serialFilter=!" + PACKAGE + "SerializedObjects$Forbidden",
                        "-cp",
                        classes,
                        PACKAGE + "Chapters",
                        "one",
                        "two words")
                .transport(transport)
                .run()
                .assertSuccess();
        assertEquals("passed on 4\n".repeat(4), outcome.stdout());
    }
}
