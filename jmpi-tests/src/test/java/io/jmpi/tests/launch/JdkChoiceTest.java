package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands and the agent prefer a JDK whose G1 leaves pinned arrays in place. Each JDK here prints its version. */
@Tag("process")
class JdkChoiceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        // JAVA_HOME, on the PATH, installed, chosen
        "17.0.9, 25.0.2,   25.0.3,  25.0.3",
        "17.0.9, 25,       25.0.10, 25.0.10",
        "17.0.9, 25.0.2.1, 26.0.2,  26.0.2",
        "17.0.9, 26.0.1,   25.0.3,  25.0.3",
        "17.0.9, 25.0.4,   25.0.3,  25.0.4",
        "17.0.9, 25.0.1,   25.0.2,  25.0.1",
        "25.0.2, 25.0.3,   25.0.4,  25.0.2"
    })
    void choice(String home, String onPath, String installed, String chosen) throws IOException {
        jdk("home", home);
        jdk("path", onPath);
        jdk(".jdks/installed", installed);
        String local = script("scripts/lib/jdk.sh") + "\nfind_jdk && \"$jdk/bin/java\"";
        assertEquals(chosen + "\n", output(Command.of("bash", "-c", local)));
        String agent = script("jmpi-launch/src/main/resources/io/jmpi/launch/remote/start-agent.sh");
        assertEquals(
                "\njmpi-shell-ready\n" + chosen + "\n",
                output(Command.of("sh", "-c", agent).stdin("/absent\n25\n\n0\n")));
    }

    /** Without this machine's own JDKs. */
    private String script(String file) throws IOException {
        return Files.readString(Path.of(Checkout.file(file)))
                .replaceAll(" /(?=usr/|opt/|Library/|home/)", Matcher.quoteReplacement(" " + folder + "/"));
    }

    private String output(Command command) {
        return command.env("JAVA_HOME", folder + "/home")
                .env("PATH", folder + "/path/bin:" + System.getenv("PATH"))
                .env("HOME", folder.toString())
                .env("SDKMAN_DIR", folder.toString())
                .env("XDG_CACHE_HOME", folder.toString())
                .run()
                .assertSuccess()
                .stdout();
    }

    private void jdk(String name, String version) throws IOException {
        Path bin = Files.createDirectories(folder.resolve(name).resolve("bin"));
        Files.writeString(bin.resolveSibling("release"), "JAVA_VERSION=\"" + version + "\"\n");
        for (String tool : new String[] {"java", "javac"}) {
            Files.writeString(bin.resolve(tool), "#!/bin/sh\necho " + version + "\n")
                    .toFile()
                    .setExecutable(true);
        }
    }
}
