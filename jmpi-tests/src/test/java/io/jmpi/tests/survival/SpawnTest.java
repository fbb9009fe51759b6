package io.jmpi.tests.survival;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Snapshots;
import io.jmpi.Spawn;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that grow, on real processes. */
@Tag("process")
class SpawnTest {
    private static Job job(int ranks, String scenario) {
        return Job.of(Family.class, ranks).jvmOptions("-XX:TieredStopAtLevel=1").args(scenario);
    }

    private static void assertPrints(String expected, Outcome outcome) {
        assertEquals(expected, outcome.assertSuccess().stdout(), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void threeGenerationsAndCousinsWorkTogether(Transport transport) {
        Outcome outcome = job(2, "parents").transport(transport).run();
        assertPrints("5 ranks\n", outcome);
        assertEquals("", outcome.stderr());
    }

    @Test
    void childrenThatCannotStartAreAnErrorOfTheCall() {
        assertPrints("refused\n", job(2, "barren").run());
    }

    @Test
    void aChildsFailureFailsTheJob() {
        Outcome outcome = job(1, "unlucky").run();
        assertEquals(1, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("the child's bug"), outcome::toString);
    }

    @Test
    void aReplacementGetsTheStateOfADeadRank() {
        assertPrints(
                "[a, b, c]\n", job(3, "mortal").setting("jmpi.survive", "on").run());
    }

    /** All ranks of the server wait for longer than a deadlock takes to be reported, first in accept and then for the client. */
    @Test
    void twoJobsMeetByName(@TempDir Path names) throws InterruptedException {
        try (Running server = job(2, "server")
                .setting("jmpi.names.directory", names.toString())
                .command()
                .start()) {
            server.awaitOutput("open");
            Thread.sleep(4000);
            assertPrints(
                    "",
                    job(1, "client")
                            .setting("jmpi.names.directory", names.toString())
                            .run());
            assertPrints("open\n42\n", server.await());
            assertEquals("", server.await().stderr());
        }
        assertArrayEquals(new String[0], names.toFile().list());
    }

    /** The first argument names a part. */
    static final class Family {
        private Family() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                switch (args[0]) {
                    case "parents" -> parents(world);
                    case "child" -> child(world, args[1]);
                    case "grandchild" -> finish(world.parent().orElseThrow().merge(true));
                    case "barren" -> barren(world);
                    case "unlucky" -> world.spawn(1, Family.class, "buggy").barrier();
                    case "buggy" -> throw new IllegalStateException("the child's bug");
                    case "mortal" -> mortal(world);
                    case "replacement" -> resume(world.parent().orElseThrow().merge(true), new Snapshots<>());
                    case "server" -> server(world);
                    case "client" -> client(world);
                    default -> throw new IllegalArgumentException(args[0]);
                }
            });
        }

        /** Each parent spawns alone, so the children first hear of each other in {@code intercomm}. */
        private static void parents(Comm world) {
            assertEquals(Optional.empty(), world.parent());
            Spawn one = Spawn.of(1, Family.class, "child", "a b " + world.rank())
                    .withOptions("-Dword=option")
                    .withEnvironment(Map.of("WORD", "variable"));
            Comm branch = world.self().spawn(0, one).merge(false);
            grow(branch.intercomm(0, world, 1 - world.rank(), 0));
        }

        private static void child(Comm world, String argument) {
            assertTrue(argument.matches("a b [01]"), argument);
            assertEquals(List.of("option", "variable"), List.of(System.getProperty("word"), System.getenv("WORD")));
            assertEquals(Optional.empty(), world.dup().parent());
            Comm branch = world.parent().orElseThrow().merge(true);
            grow(branch.intercomm(0, null, 0, 0));
        }

        private static void grow(Intercomm branches) {
            finish(branches.merge(false)
                    .spawn(1, Spawn.of(1, Family.class, "grandchild"))
                    .merge(false));
        }

        private static void finish(Comm all) {
            int[] blocks = new int[all.size() * LARGE];
            Arrays.fill(blocks, all.rank());
            all.alltoall(Buf.of(blocks));
            assertArrayEquals(
                    IntStream.range(0, blocks.length).map(at -> at / LARGE).toArray(), blocks);
            assertEquals(IntStream.range(0, all.size()).boxed().toList(), all.allgatherObjects(all.rank()));
            if (all.rank() == 0) {
                IO.println(all.size() + " ranks");
            }
        }

        private static void barren(Comm world) {
            Spawn missing = new Spawn(2, "NoSuchClass", List.of(), List.of(), List.of(), Map.of(), null);
            assertFails(ErrorClass.SPAWN, "exited with code 1", () -> world.spawn(0, missing));
            assertFails(ErrorClass.SPAWN, "", () -> world.spawn(0, Spawn.ofCommand(1, "true")));
            assertFails(ErrorClass.SPAWN, "", () -> world.spawn(-1, Family.class));
            world.barrier();
            if (world.rank() == 0) {
                IO.println("refused");
            }
        }

        private static void mortal(Comm world) {
            Snapshots<String> snapshots = new Snapshots<>();
            snapshots.save(world, List.of("a", "b", "c").get(world.rank()));
            Scenarios.kill(world, 1);
            resume(world.shrink().spawn(1, Family.class, "replacement").merge(false), snapshots);
        }

        /** The ranks take their old places. Then the replacement dies too. */
        private static void resume(Comm merged, Snapshots<String> snapshots) {
            SortedMap<Integer, String> share = snapshots.restore(merged);
            Comm comm = merged.split(0, share.firstKey());
            List<String> states = comm.allgatherObjects(share.firstEntry().getValue());
            Scenarios.kill(comm, 1);
            if (comm.shrink().allreduce(comm.rank(), Op.SUM) == 2 && comm.rank() == 0) {
                IO.println(states);
            }
        }

        private static void server(Comm world) {
            String port = world.rank() == 0 ? world.openPort() : null;
            if (port != null) {
                world.publish("answers", port);
                IO.println("open");
            }
            int answer = world.accept(port, 0).bcastInt(0, 0);
            if (world.rank() == 0) {
                IO.println(answer);
            }
        }

        private static void client(Comm world) throws InterruptedException {
            Intercomm server = world.connect(world.lookup("answers").orElseThrow(), 0);
            Thread.sleep(4000);
            server.bcastInt(42, Intercomm.ROOT);
        }
    }
}
