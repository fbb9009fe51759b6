package io.jmpi.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jazzer rewrites classes and ends its JVM, so it gets a process of its own, whose small heap exposes greed. */
class FuzzTest {
    private static final int MUTANTS = 2000;

    @ParameterizedTest
    @EnumSource
    void theCorpusGetsItsVerdicts(Target target) throws IOException {
        for (boolean accepted : new boolean[] {true, false}) {
            assertFalse(target.corpus(accepted).isEmpty());
            for (byte[] input : target.corpus(accepted)) {
                assertEquals(accepted, target.accepts(input), () -> spell(input));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void seededMutantsGiveOnlyTheDeclaredError(Target target) throws IOException {
        Random random = new Random(1);
        List<byte[]> corpus = target.corpus();
        for (int i = 0; i < MUTANTS; i++) {
            byte[] original = corpus.get(i % corpus.size());
            int length = random.nextInt(4) == 0 ? 1 + random.nextInt(2 * original.length) : original.length;
            byte[] mutant = Arrays.copyOf(original, length);
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                mutant[random.nextInt(length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : original[random.nextInt(original.length)];
            }
            assertDoesNotThrow(() -> target.accepts(mutant), () -> spell(mutant));
        }
    }

    @Test
    @Tag("process")
    void jazzerFindsNothingInAShortRun(@TempDir Path folder) throws IOException {
        fuzz(List.of(Target.values()), folder, 0, "-runs=2000", "-seed=1");
    }

    /** For scripts/fuzz. What Jazzer learns stays in the build folder, for the next run. */
    @Test
    @EnabledIfSystemProperty(named = "jmpitest.fuzz", matches = ".+")
    @Tag("process")
    void jazzerFindsNothingInALongRun() throws IOException {
        String chosen = System.getProperty("jmpitest.fuzz");
        int seconds = Integer.getInteger("jmpitest.fuzz.seconds", 60);
        List<Target> targets = Arrays.stream(Target.values())
                .filter(target -> chosen.equals("all") || chosen.equals(target.label()))
                .toList();
        assertFalse(targets.isEmpty(), "there is no target " + chosen);
        for (Target target : targets) {
            Path folder = Checkout.root().resolve("jmpi-tests/target/fuzz/" + target.label());
            IO.println(target.label() + ": "
                    + fuzz(List.of(target), folder, seconds, "-max_total_time=" + seconds, "-seed=0"));
        }
    }

    /** Returns Jazzer's summary. Seed 0 is a random one. */
    private static String fuzz(List<Target> targets, Path folder, int seconds, String limit, String seed)
            throws IOException {
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        for (int index = 0; index < targets.size(); index++) {
            int number = 0;
            for (byte[] input : targets.get(index).corpus()) {
                ByteBuffer file =
                        ByteBuffer.allocate(1 + input.length).put((byte) index).put(input);
                Files.write(corpus.resolve(index + "-" + number++), file.array());
            }
        }
        Outcome outcome = Command.of(
                        Checkout.java(),
                        "-ea",
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:+EnableDynamicAgentLoading",
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + JazzerEntry.class.getName(),
                        "--target_args=" + targets.stream().map(Target::name).collect(Collectors.joining(" ")),
                        "--instrumentation_includes=io.jmpi.**",
                        "--custom_hook_includes=io.jmpi.**",
                        "-max_len=1024",
                        "-timeout=20",
                        // libFuzzer reads the peak size, which a child inherits from the JVM of the tests. -Xmx is the
                        // limit.
                        "-rss_limit_mb=0",
                        limit,
                        seed,
                        corpus.toString())
                .directory(folder)
                .timeout(Duration.ofSeconds(seconds + 120L))
                .run()
                .assertSuccess();
        String summary = outcome.stderr()
                .lines()
                .filter(line -> line.contains("\tDONE"))
                .findFirst()
                .orElse("");
        assertTrue(summary.contains("cov: "), outcome::toString);
        return summary;
    }

    private static String spell(byte[] input) {
        return URLEncoder.encode(new String(input, ISO_8859_1), ISO_8859_1);
    }
}
