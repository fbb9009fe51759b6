package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.MpiException;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinAddressTest {
    private static JoinAddress read(String variables) {
        Map<String, String> environment = new HashMap<>(Map.of("JMPI_KEY", "secret"));
        for (String variable : variables.split(" +", -1)) {
            String[] pair = variable.split("=", 2);
            environment.put(pair[0], pair[1]);
        }
        return JoinAddress.of(new Settings(Map.of(), environment), environment);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JMPI_RENDEZVOUS=a:7 JMPI_RANK=1 JMPI_SIZE=3 MASTER_ADDR=b MASTER_PORT=8 RANK=2 WORLD_SIZE=4 | a:7       | 1 | 3
            JMPI_RENDEZVOUS=[fd00::1]:7 JOB_COMPLETION_INDEX=2 RANK=0 JMPI_SIZE=3                      | [fd00::1]:7 | 2 | 3
            MASTER_ADDR=b MASTER_PORT=8 RANK=0 WORLD_SIZE=4                                            | b:8       | 0 | 4
            MASTER_ADDR=::1 MASTER_PORT=8 RANK=3 WORLD_SIZE=4 TORCHELASTIC_USE_AGENT_STORE=True        | [::1]:9   | 3 | 4
            JMPI_RENDEZVOUS=a:7 JMPI_RANK=0 JMPI_SIZE=1 JMPI_KEY=                                      | a:7       | 0 | 1
            """)
    void findsThePlace(String variables, String place, int rank, int size) {
        JoinAddress address = read(variables);
        assertEquals(List.of(place, rank, size), List.of(address.place(), address.rank(), address.size()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RANK=0",
                "RANK=captain",
                "WORLD_SIZE=huge",
                "MASTER_ADDR=b MASTER_PORT=8",
                "WORLD_SIZE=1 RANK=0",
                "JMPI_SIZE=1 JOB_COMPLETION_INDEX=5 WORLD_SIZE=8"
            })
    void isAlone(String variables) {
        assertNull(read(variables));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JOB_COMPLETION_INDEX=0                                  | JMPI_RENDEZVOUS (the host:port of rank 0) and JMPI_SIZE
            RANK=2                                                  | RANK is "2", so this process is one of several
            WORLD_SIZE=2 RANK=0 MASTER_ADDR=b                       | needs JMPI_RENDEZVOUS
            JMPI_RENDEZVOUS=a:7 JMPI_SIZE=2                         | needs JMPI_RANK
            JMPI_RANK=1 JMPI_SIZE=1                                 | needs JMPI_RENDEZVOUS
            JMPI_RENDEZVOUS=a:7 JMPI_RANK=0 JMPI_SIZE=2 JMPI_KEY=   | openssl rand
            JMPI_RENDEZVOUS=a:7 JMPI_RANK=2 JMPI_SIZE=2             | (JMPI_RANK) is "2", but takes a number from 0 to 1
            JMPI_RENDEZVOUS=a:7 JMPI_RANK=0 JMPI_SIZE=5000          | from 1 to 4096
            JMPI_RENDEZVOUS=a JMPI_RANK=0 JMPI_SIZE=2               | takes host:port
            JMPI_RENDEZVOUS=tcp://a:7 JMPI_RANK=0 JMPI_SIZE=2       | takes host:port
            JMPI_RENDEZVOUS=fd00::1 JMPI_RANK=0 JMPI_SIZE=2         | takes host:port
            MASTER_ADDR=b MASTER_PORT=x RANK=0 WORLD_SIZE=2         | MASTER_PORT is "x"
            """)
    void namesWhatIsWrong(String variables, String phrase) {
        assertRefused(() -> read(variables), phrase);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sé cret", "sé cret\n", "\ufeffsé cret\r\n\r\n", " sé cret\t"})
    void aKeyFileReadsLikeTheVariable(String text, @TempDir Path folder) throws IOException {
        assertArrayEquals("sé cret".getBytes(UTF_8), keyIn(Files.writeString(folder.resolve("key"), text)));
    }

    @Test
    void aBadKeyFileIsNamed(@TempDir Path folder) {
        Path file = folder.resolve("key");
        assertRefused(() -> keyIn(file), "cannot read " + file);
        assertRefused(() -> keyIn(Files.writeString(file, "\n")), file + " is empty");
        assertRefused(() -> keyIn(Files.writeString(file, "x".repeat(20_000))), "longer than 16 KiB");
        Settings both = new Settings(Map.of("jmpi.key", "a", "jmpi.key-file", "b"), Map.of());
        assertRefused(() -> JoinSettings.key(both), "both set");
    }

    private static byte[] keyIn(Path file) {
        return JoinSettings.key(new Settings(Map.of("jmpi.key-file", file.toString()), Map.of()));
    }

    private static void assertRefused(Executable reading, String phrase) {
        String message = assertThrows(MpiException.class, reading).getMessage();
        assertTrue(message.contains(phrase), message);
    }
}
