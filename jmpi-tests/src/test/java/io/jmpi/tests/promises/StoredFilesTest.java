package io.jmpi.tests.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.jmpi.bench.result.RunFiles;
import io.jmpi.profile.Profile;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that a release stored open whole. A sample is never changed: a new format gets a new one beside it. */
class StoredFilesTest {
    /** Stands in the journals for the working folder of their search. */
    private static final String STORED_FOLDER = "/home/user/sample";

    @Test
    @Tag("process")
    void reportHoldsEveryFigureOfARun(@TempDir Path folder) throws IOException {
        Path file = sample("bench/format-1/bench.json");
        jmpi(folder, "report", file.toString(), "-o", "page.html");
        String data = Files.readString(folder.resolve("page.html"))
                .replaceFirst("(?s).*id=\"runs-data\">(.*?)</script>.*", "$1");
        JsonObject stored = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
        stored.remove("format");
        assertHolds(stored, JsonParser.parseString(data).getAsJsonArray().get(0));
    }

    /** No command reads the CSV file. What users wrote to read it needs the same columns with the same content. */
    @Test
    void csvKeepsItsColumns(@TempDir Path folder) throws IOException {
        Path written = folder.resolve("bench.csv");
        RunFiles.writeCsv(RunFiles.readJson(sample("bench/format-1/bench.json")), written);
        List<Map<String, String>> stored = rows(sample("bench/format-1/bench.csv"));
        List<Map<String, String>> current = rows(written);
        assertFalse(stored.isEmpty());
        current.forEach(row -> row.keySet().retainAll(stored.getFirst().keySet()));
        assertEquals(stored, current);
    }

    @Test
    @Tag("process")
    void topologyHasEveryLinkOfTheScheduleMadeFromIt(@TempDir Path folder) throws IOException {
        String topology = sample("topology/format-1/topology.txt").toString();
        jmpi(folder, "schedule", "--topology", topology, "--ports", "all", "--pattern", "scatter", "--iterations", "1");
        assertEquals(links(sample("schedule/format-1/schedule.json")), links(folder.resolve("schedule.json")));
    }

    @Test
    @Tag("process")
    void scheduleIsSimulatedAndFollowed(@TempDir Path folder) {
        String schedule = sample("schedule/format-1/schedule.json").toString();
        String topology = sample("topology/format-1/topology.txt").toString();
        assertSays(
                jmpi(folder, "simulate", "--topology", topology, "--ports", "all", "--schedule", schedule),
                "(2 steps)",
                "on 4 ranks",
                "messages: 12");
        assertSays(probe("-n", "4", "-Djmpi.collective.schedule=" + schedule), "received [0, 10, 20, 30]");
    }

    @Test
    @Tag("process")
    void traceIsReportedAndReplayed(@TempDir Path folder) throws IOException {
        String trace = sample("trace/format-1").toString();
        Outcome report = jmpi(folder, "report", trace, "--timeline", "timeline.json");
        assertSays(report, "4 ranks on 1 host made 68 calls in 112 ms", "76.4%", "96 KiB in 12 messages");
        assertEquals("", report.stderr(), "a trace that is read in part gives a warning");
        assertTrue(Files.readString(folder.resolve("timeline.json")).contains("node1"));
        assertSays(jmpi(folder, "simulate", "--topology", "ring:4", "--trace", trace), "recorded: 112.196 ms");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    @Tag("process")
    void traceWithLinesAndPhasesIsReported(int format, @TempDir Path folder) {
        Outcome report = jmpi(folder, "report", sample("trace/format-" + format).toString());
        assertSays(report, "4 ranks on 1 host made 320 calls", "longest for rank 2", "(Slow.java:10)", "relax <b>");
        assertEquals("", report.stderr());
    }

    /** A job of more ranks than cores writes one more kind of record. */
    @Test
    @Tag("process")
    void crowdedTraceIsReported(@TempDir Path folder) {
        Outcome report = jmpi(folder, "report", sample("crowded-trace/format-1").toString());
        assertSays(report, "3 ranks on 1 host made 51 calls in 813 ms", "72 KiB in 9 messages");
        assertEquals("", report.stderr());
    }

    @Test
    @Tag("process")
    void profileReachesTheRanks() throws IOException {
        Path profile = sample("profile/format-1/settings.profile");
        assertSays(probe("--profile", profile.toString(), "-n", "2"), "tile 64, solver cg");
        // No job shows which algorithm it chose.
        String rules = Profile.read(profile).settings().getOrDefault("jmpi.collective.allreduce", "");
        assertTrue(rules.contains("rabenseifner") && rules.contains("16385"), rules);
    }

    @Test
    @Tag("process")
    void profilePlacesTheRanks() {
        String profile = sample("profile/format-1/mapping.profile").toString();
        Outcome map = probe("--dry-run", "--profile", profile, "-launcher", "fork", "-hosts", "a,b,c,d");
        assertSays(map, "rank 0 on a", "rank 1 on d", "rank 2 on b", "rank 3 on c");
    }

    @Test
    @Tag("process")
    void searchOnASimulatedNetworkResumes(@TempDir Path folder) throws IOException {
        copy(sample("trace/format-1"), folder.resolve("trace"));
        Outcome search = resume(folder, "simulated", "--simulate ring:4 --trace trace --trials 12");
        assertSays(search, "Resuming after 10 trials", "mapping = 0 3 1 2");
    }

    /** The search is finished, so its program is not run and need not exist. */
    @Test
    @Tag("process")
    void searchOfAnApplicationResumes(@TempDir Path folder) throws IOException {
        Outcome search = resume(
                folder,
                "application",
                "--trials 8 --only jmpi.collective.allreduce*,property.*,env.* --vary property.tile=32,64"
                        + " --vary env.SOLVER=cg,gmres -- jmpiexec -n 2 Sample.java");
        assertSays(search, "Resuming after 3 trials", "The defaults are kept");
    }

    private static Outcome resume(Path folder, String name, String arguments) throws IOException {
        Path search = folder.resolve(name);
        copy(sample("journal/format-1/" + name), search);
        for (Path file : List.of(search.resolve("journal.jsonl"), search.resolve("first-run/command"))) {
            if (Files.exists(file)) {
                Files.writeString(
                        file,
                        Files.readString(file)
                                .replace(STORED_FOLDER, folder.toRealPath().toString()));
            }
        }
        String journal = Files.readString(search.resolve("journal.jsonl"));
        Outcome outcome = jmpi(folder, ("tune -o " + name + " " + arguments).split(" ", -1));
        assertTrue(Files.readString(search.resolve("journal.jsonl")).startsWith(journal), "trials were lost");
        return outcome;
    }

    /** A later release may add members. */
    private static void assertHolds(JsonElement stored, JsonElement shown) {
        if (stored.isJsonObject()) {
            stored.getAsJsonObject().asMap().forEach((name, value) -> {
                assertTrue(shown.getAsJsonObject().has(name), name);
                assertHolds(value, shown.getAsJsonObject().get(name));
            });
        } else if (stored.isJsonArray()) {
            assertEquals(stored.getAsJsonArray().size(), shown.getAsJsonArray().size());
            for (int i = 0; i < stored.getAsJsonArray().size(); i++) {
                assertHolds(
                        stored.getAsJsonArray().get(i), shown.getAsJsonArray().get(i));
            }
        } else {
            assertEquals(stored, shown);
        }
    }

    private static void assertSays(Outcome outcome, String... phrases) {
        for (String phrase : phrases) {
            assertTrue((outcome.stdout() + outcome.stderr()).contains(phrase), () -> phrase + " is not in " + outcome);
        }
    }

    private static JsonArray links(Path schedule) throws IOException {
        return JsonParser.parseString(Files.readString(schedule))
                .getAsJsonObject()
                .getAsJsonArray("links");
    }

    private static List<Map<String, String>> rows(Path file) throws IOException {
        try (CSVParser csv =
                CSVFormat.RFC4180.builder().setHeader().get().parse(new StringReader(Files.readString(file)))) {
            return csv.stream().map(CSVRecord::toMap).toList();
        }
    }

    private static Path sample(String name) {
        return Released.path("files/" + name);
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private static Outcome jmpi(Path folder, String... arguments) {
        return Command.of(Checkout.file("bin/jmpi"))
                .append(arguments)
                .directory(folder)
                .run()
                .assertSuccess();
    }

    private static Outcome probe(String... options) {
        URL location = Probe.class.getProtectionDomain().getCodeSource().getLocation();
        String classes = Path.of(URI.create(location.toString())).toString();
        return Command.jmpiexec(options)
                .append("-cp", classes, Probe.class.getName())
                .run()
                .assertSuccess();
    }
}
