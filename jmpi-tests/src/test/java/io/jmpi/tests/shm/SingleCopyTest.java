package io.jmpi.tests.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("process")
class SingleCopyTest {
    private static final String NOTICE = "jmpi: large messages take the slower copying path because ";
    private static final int RANKS = 3;

    @TempDir
    Path folder;

    private static Job job() {
        return Job.of(LargeMessages.class, RANKS).transport(Transport.SHM);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseShenandoahGC"})
    void jniCarriesEveryByteOnce(String collector) {
        Requires.that(
                Command.of(Checkout.java(), collector, "-version").run().exitCode() == 0, "a JDK with " + collector);
        Outcome outcome = job().jvmOptions(collector).run().assertSuccess();
        assertEquals(RANKS * LargeMessages.BYTES, counter(outcome, 0), outcome::toString);
        assertTrue(counter(outcome, 1) < LargeMessages.BYTES / 100, outcome::toString);
        assertEquals("", outcome.stderr());
    }

    @Test
    void turnedOffItCopiesWithoutANotice() {
        Outcome outcome = job().setting("jmpi.shm.single-copy", "off").run().assertSuccess();
        assertCopied(outcome);
        assertEquals("", outcome.stderr());
    }

    @ParameterizedTest
    @CsvSource({"-XX:+UseSerialGC, G1", "-XX:+UseParallelGC, G1", "-XX:+UseZGC, G1", "-Xcheck:jni, -Xcheck:jni"})
    void jvmThatCannotPinFallsBack(String option, String hint) {
        assertFallsBack(() -> job().jvmOptions(option).command(), hint);
    }

    @Test
    void smallMessageTakesOneFrameAndGetsNoNotice() {
        Outcome outcome = Job.of(SmallMessages.class, 2)
                .jvmOptions("-XX:+UseSerialGC")
                .run()
                .assertSuccess();
        assertEquals("", outcome.stderr());
    }

    static final class SmallMessages {
        private SmallMessages() {}

        static void main() {
            Mpi.run(world -> {
                int peer = 1 - world.rank();
                long before = world.counters().get("shm.frames.sent");
                world.sendrecv(Buf.of(new int[4]), peer, 0, peer, 0);
                assertEquals(before + 1, world.counters().get("shm.frames.sent"));
            });
        }
    }

    @Test
    void missingNativeLibraryFallsBack() throws IOException {
        String classPath = classPathWithoutLibrary();
        assertFallsBack(
                () -> Command.jmpiexec(
                        "-n",
                        String.valueOf(RANKS),
                        Checkout.java(),
                        "-XX:+UseG1GC",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        LargeMessages.class.getName()),
                "library");
    }

    /** jmpi as it is built where there is no C compiler. */
    private String classPathWithoutLibrary() throws IOException {
        Path jar = folder.resolve("without-library.jar");
        List<String> entries = new ArrayList<>(List.of(Job.testClassPath(), jar.toString()));
        for (String entry : Checkout.classPath().split(File.pathSeparator, -1)) {
            if (Path.of(entry).getFileName().toString().startsWith("jmpi-native")) {
                Files.copy(Path.of(entry), jar);
            } else {
                entries.add(entry);
            }
        }
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> files = Files.walk(zip.getPath("/"))) {
            for (Path library :
                    files.filter(file -> file.toString().endsWith(".so")).toList()) {
                Files.delete(library);
            }
        }
        return String.join(File.pathSeparator, entries);
    }

    @Test
    void refusedCrossProcessCopyFallsBack() {
        String wrapper = folder.resolve("refuse-copy").toString();
        Command.of(
                        Requires.program("cc"),
                        "-Wall",
                        "-Wextra",
                        "-Werror",
                        "-o",
                        wrapper,
                        Checkout.file("jmpi-tests/src/test/c/refuse_copy.c"))
                .run()
                .assertSuccess();
        assertFallsBack(() -> job().command().prefix(wrapper), "Operation not permitted");
    }

    /** The job copies, and says why exactly once. Told to use a single copy, it fails for the same reason. */
    private static void assertFallsBack(Supplier<Command> job, String hint) {
        Outcome outcome = job.get().run().assertSuccess();
        assertCopied(outcome);
        List<String> notices =
                outcome.stderr().lines().filter(line -> line.startsWith(NOTICE)).toList();
        assertEquals(1, notices.size(), outcome::toString);
        assertTrue(notices.getFirst().contains(hint), outcome::toString);

        Outcome demanded = job.get().env("JMPI_SHM_SINGLE_COPY", "on").run().assertFailure();
        assertTrue(
                demanded.stderr().contains("jmpi.shm.single-copy")
                        && demanded.stderr().contains(hint),
                demanded::toString);
    }

    private static void assertCopied(Outcome outcome) {
        assertEquals(0, counter(outcome, 0), outcome::toString);
        assertTrue(counter(outcome, 1) >= RANKS * LargeMessages.BYTES, outcome::toString);
    }

    private static long counter(Outcome outcome, int column) {
        return Long.parseLong(outcome.stdout().lines().toList().getLast().split(" ", -1)[column]);
    }
}
