package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.bootstrap.PublishedNames;
import io.jmpi.core.settings.Settings;
import io.jmpi.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class PublishedNamesTest {
    private static final String NAME = "../the sea\n= é*";

    @TempDir
    Path folder;

    @Test
    void aJobsOwnNameWinsAndSeveralOthersAreAmbiguous() {
        try (PublishedNames first = job(1);
                PublishedNames second = job(2)) {
            assertEquals(Optional.empty(), first.lookup(NAME));
            first.publish(NAME, "one\n");
            assertEquals(Optional.of("one\n"), second.lookup(NAME));
            assertRefused("already", () -> job(1).publish(NAME, "again"));
            assertRefused("has not published", () -> second.unpublish(NAME));
            second.publish(NAME, "two");
            assertEquals(Optional.of("two"), second.lookup(NAME));
            assertRefused("ambiguous", () -> job(3).lookup(NAME));
            first.unpublish(NAME);
            assertEquals(Optional.of("two"), job(3).lookup(NAME));
            assertRefused("1 to 1024 bytes", () -> first.publish("", "port"));
        }
        assertEquals(List.of(), files());
    }

    @Test
    void onlyPrivateFilesOfThisFormatAndOfLivingProcessesCount() throws IOException {
        job(1).publish(NAME, "port");
        Path file = folder.resolve(files().getFirst());
        String text = Files.readString(file);
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
        assertEquals(Optional.empty(), job(2).lookup(NAME));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Files.writeString(file, text.replace("format = 1", "format = 2"));
        assertEquals(Optional.empty(), job(2).lookup(NAME));
        Files.writeString(file, text.replace("started = ", "started = 1"));
        assertEquals(Optional.empty(), job(2).lookup(NAME));
        assertEquals(List.of(), files());
    }

    @Test
    @Tag("process")
    void jmpiexecKeepsThemUntilTheirRankDiesOrItIsKilled() throws InterruptedException {
        try (Running job = ControlProbe.job(PublishedNamesTest.class, "--survive -launcher fork -hosts localhost,b")
                .env("JMPI_NAMES_DIRECTORY", folder.toString())
                .start()) {
            job.awaitOutput("taken over");
            assertEquals(Optional.of("the survivor's"), job(1).lookup(NAME));
            job.process().destroyForcibly();
            for (int look = 0; look < 1000 && !files().isEmpty(); look++) {
                Thread.sleep(10);
            }
            assertEquals(List.of(), files());
        }
    }

    static void main(String[] args) throws InterruptedException {
        ControlProbe probe = new ControlProbe();
        PublishedNames names = PublishedNames.of(probe.bootstrap, Settings.ofProcess(Map.of()), 0);
        if (probe.rank == 1) {
            names.publish(NAME, "the first's");
        }
        probe.bootstrap.fence();
        assertEquals(Optional.of("the first's"), names.lookup(NAME));
        assertRefused("already", () -> names.publish(NAME, "again"));
        names.publish("rank " + probe.rank, "port");
        names.unpublish("rank " + probe.rank);
        assertRefused("has not published", () -> names.unpublish("rank " + probe.rank));
        probe.bootstrap.fence();
        if (probe.rank == 1) {
            Runtime.getRuntime().halt(1);
        }
        probe.listen();
        probe.awaitDeath();
        names.publish(NAME, "the survivor's");
        System.out.println("taken over");
        Thread.sleep(Long.MAX_VALUE);
    }

    private PublishedNames job(long sessionId) {
        Settings settings = new Settings(Map.of("jmpi.names.directory", folder.toString()), Map.of());
        return PublishedNames.of(Bootstraps.forThreads(1).getFirst(), settings, sessionId);
    }

    private List<String> files() {
        return List.of(folder.toFile().list());
    }

    private static void assertRefused(String reason, Executable call) {
        MpiException e = assertThrows(MpiException.class, call);
        assertEquals(ErrorClass.NAME, e.errorClass());
        assertTrue(e.getMessage().contains(reason), e.getMessage());
    }
}
