package io.jmpi.tests.following;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.ManyToMany;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schedules from {@code jmpi schedule}, followed by 16 processes. */
@Tag("process")
class SixteenRanksTest {
    private static final int ROOT = 5;

    @TempDir
    Path folder;

    @Test
    void synthesisedSchedulesDeliverTheRightData() {
        List<String> standard = List.of(
                synthesise("alltoall", "scatter", "all", "0-15", "0-15"),
                synthesise("allgather", "broadcast", "all", "0-15", "0-15"),
                synthesise("scatter", "scatter", "1", "" + ROOT, "0-15"),
                synthesise("bcast", "broadcast", "1", "" + ROOT, "0-15"));
        synthesise("some-scatter", "scatter", "1", "0-5", "4-11");
        synthesise("some-bcast", "broadcast", "1", "0-5", "4-11");
        String output = Job.of(Ranks.class, 16)
                .setting("jmpi.collective.schedule", String.join(",", standard))
                .args(folder)
                .run()
                .assertSuccess()
                .stdout();
        assertEquals(16, output.lines().filter("checked"::equals).count(), output);
    }

    private String synthesise(String name, String pattern, String ports, String senders, String receivers) {
        String file = folder.resolve(name + ".json").toString();
        Command.of(
                        Checkout.file("bin/jmpi"),
                        "schedule",
                        "--topology=hypercube:16",
                        "--time-limit=1",
                        "--pattern=" + pattern,
                        "--ports=" + ports,
                        "--senders=" + senders,
                        "--receivers=" + receivers,
                        "--out=" + file)
                .run()
                .assertSuccess();
        return file;
    }

    record Ranks(Comm world, Path folder) {
        public static void main(String[] args) {
            Mpi.run(world -> new Ranks(world, Path.of(args[0])).run());
        }

        private void run() throws IOException {
            ManyToMany scatter = world.manyToMany(folder.resolve("some-scatter.json"));
            ManyToMany bcast = world.manyToMany(folder.resolve("some-bcast.json"));
            // Short enough for the shared-memory board, and longer than a frame.
            for (int length : new int[] {3, 20_000}) {
                Deliveries data = new Deliveries(world, length);
                for (boolean variant : new boolean[] {false, true}) {
                    assertFollows("alltoall", 1, () -> data.alltoall(variant));
                    assertFollows("allgather", 1, () -> data.allgather(variant));
                    assertFollows("scatter", 1, () -> data.scatter(ROOT, variant));
                    assertFollows("bcast", 1, () -> data.bcast(ROOT, variant));
                }
                assertFollows("some-scatter", 4, () -> data.manyToMany(scatter, true));
                assertFollows("some-bcast", 4, () -> data.manyToMany(bcast, false));
            }
            System.out.println("checked");
        }

        /** A rank begins one handshake for each transfer that the file has it send. */
        private void assertFollows(String name, int runs, Runnable collective) throws IOException {
            String text = Files.readString(folder.resolve(name + ".json"));
            assertTrue(text.contains("\"from\""), text);
            long sends = Pattern.compile("\"from\": ?" + world.rank() + "\\b")
                    .matcher(text)
                    .results()
                    .count();
            assertEquals(runs * sends, Handshakes.during(world, collective), name);
        }
    }
}
