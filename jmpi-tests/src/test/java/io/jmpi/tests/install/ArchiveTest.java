package io.jmpi.tests.install;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class ArchiveTest {
    @TempDir
    static Path folder;

    private static Archive archive;

    @BeforeAll
    static void unpack() throws IOException {
        archive = Archive.unpackInto(folder);
    }

    @Test
    void runsTheMainJobThroughALinkFromAReadOnlyFolderWithTheCheckoutHidden() throws IOException {
        Namespaces.require();
        Path link = Files.createSymbolicLink(
                folder.resolve("mpirun"), folder.relativize(archive.root().resolve("bin/mpi/mpirun")));
        String isolate = "mount --bind -o ro \"$0\" \"$0\" && mount -t tmpfs nothing \"$1\" && shift && exec \"$@\"";
        Outcome outcome = archive.command(link.toString(), "-n", "4", archive.file("examples/Heat.java"))
                .prefix("unshare", "--mount", "sh", "-c", isolate, archive.file(""), Checkout.file(""))
                .run()
                .assertSuccess();
        assertTrue(outcome.stdout().contains("mean temperature"), outcome::toString);
        assertFalse(outcome.stderr().contains("WARNING"), outcome::toString);
    }

    @Test
    void namesOnlyItsOwnJarsForOtherLaunchers() {
        String path = archive.command("bin/jmpi", "classpath", "--compat", "mpj")
                .run()
                .assertSuccess()
                .stdout();
        for (String jar : path.strip().split(":", -1)) {
            assertTrue(jar.startsWith(archive.file("lib")) && Files.isRegularFile(Path.of(jar)), jar);
        }
    }

    @Test
    void hasANoticeForEachBundledLibrary() throws IOException {
        String notice = Files.readString(archive.root().resolve("NOTICE"));
        List<String> named = Pattern.compile("(?m)^\\S+\\.jar")
                .matcher(notice)
                .results()
                .map(match -> match.group())
                .sorted()
                .toList();
        try (Stream<Path> files = Files.list(archive.root().resolve("lib"))) {
            assertEquals(
                    named,
                    files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith(".jar") && !name.startsWith("jmpi"))
                            .sorted()
                            .toList());
        }
        assertTrue(Files.exists(archive.root().resolve("LICENSE")));
        assertTrue(Files.exists(archive.root().resolve("docs/install.md")));
        // A quick build makes no Javadoc.
        assertEquals(
                Files.exists(Checkout.root().resolve("jmpi-api/target/jmpi-api-" + Archive.VERSION + "-javadoc.jar")),
                Files.exists(archive.root().resolve("docs/javadoc/io.jmpi/io/jmpi/Comm.html")));
    }

    @ParameterizedTest
    @CsvSource({"amd64, x86_64-linux-gnu-gcc, 62", "aarch64, aarch64-linux-gnu-gcc, 183"})
    void carriesTheJniLibrary(String architecture, String compiler, int elfMachine) throws IOException {
        Requires.program(compiler);
        try (FileSystem jar = FileSystems.newFileSystem(archive.root().resolve("lib/jmpi-native.jar"))) {
            byte[] library = Files.readAllBytes(jar.getPath("io/jmpi/jni/libjmpi-linux-" + architecture + ".so"));
            assertEquals(elfMachine, Byte.toUnsignedInt(library[18]));
            assertTrue(new String(library, ISO_8859_1).contains("Java_io_jmpi_jni_Jni_pin"));
        }
    }
}
