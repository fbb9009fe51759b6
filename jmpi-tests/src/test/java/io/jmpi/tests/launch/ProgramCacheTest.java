package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A source program runs as a fresh compilation would, whatever has happened to its inputs or to the cache. */
@Tag("process")
class ProgramCacheTest {
    @TempDir
    Path folder;

    @Test
    void everyChangeAndAllDamageIsNoticed() throws IOException {
        Files.createDirectory(folder.resolve("src"));
        write("src/Main.java", "void main() { IO.println(Version.NUMBER); }");
        tool("jar", "-c", "-f", folder + "/outer.jar", "-m", write("manifest", "Class-Path: inner.jar\n"));
        packInner(1);
        assertPrints(1);
        packInner(2);
        assertPrints(2);
        write("src/Version.java", version(3));
        assertPrints(3);

        try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
            List<Path> classes =
                    files.filter(file -> file.endsWith("Main.class")).toList();
            assertTrue(classes.size() > 0);
            for (Path file : classes) {
                Files.write(file, new byte[(int) Files.size(file)]);
            }
        }
        assertPrints(3);
        Command withoutCompiler = job().env("JDK_JAVA_OPTIONS", "--limit-modules=java.base");
        assertEquals("3\n", withoutCompiler.run().assertSuccess().stdout(), "the cache has mended");
    }

    @Test
    void aFullCacheIsPassedOver() throws IOException {
        Namespaces.require();
        Files.createDirectory(folder.resolve("src"));
        write("src/Main.java", "void main() { IO.println(4); }");
        String fill =
                "mkdir cache && mount -t tmpfs -o size=4k full cache && head -c 4096 /dev/zero >cache/f && \"$@\"";
        Command job = job().prefix("unshare", "-m", "sh", "-c", fill, "sh");
        assertEquals("4\n", job.run().assertSuccess().stdout());
    }

    /** Every version has the same size and time, as in a reproducible build. */
    private void packInner(int number) throws IOException {
        tool("javac", write("Version.java", version(number)));
        tool("jar", "-c", "-0", "-M", "-f", folder + "/inner.jar", "-C", folder.toString(), "Version.class");
        Files.setLastModifiedTime(folder.resolve("inner.jar"), FileTime.fromMillis(1000));
    }

    private static String version(int number) {
        return "public class Version { public static final int NUMBER = " + number + "; }";
    }

    private void assertPrints(int number) {
        assertEquals(number + "\n", job().run().assertSuccess().stdout());
    }

    private Command job() {
        return Command.jmpiexec("-cp", "outer.jar", "src/Main.java")
                .directory(folder)
                .env("XDG_CACHE_HOME", folder.resolve("cache").toString());
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static void tool(String name, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments));
    }
}
