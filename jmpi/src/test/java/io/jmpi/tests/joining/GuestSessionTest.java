package io.jmpi.tests.joining;

import static io.jmpi.tests.support.Tasks.assertFails;
import static io.jmpi.tests.support.Tasks.await;
import static io.jmpi.tests.support.Tasks.start;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.RankBody;
import io.jmpi.Rendezvous;
import io.jmpi.tests.support.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions from {@link Mpi#join}, several in this JVM. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GuestSessionTest {
    private static Future<?> join(int rank, Rendezvous rendezvous, Map<String, String> more, RankBody body) {
        Map<String, String> settings = new HashMap<>(Tasks.ON_LOOPBACK);
        settings.putAll(more);
        return start(() -> {
            try (MpiSession session = Mpi.join(rank, rendezvous, settings)) {
                assertEquals(rank, session.world().rank());
                body.run(session.world());
            }
            return null;
        });
    }

    private static List<Future<?>> job(int ranks, String transport, RankBody body) {
        Rendezvous rendezvous = Tasks.rendezvous(ranks);
        List<Future<?>> tasks = new ArrayList<>();
        for (int rank = ranks - 1; rank >= 0; rank--) {
            tasks.addFirst(join(rank, rendezvous, Map.of("jmpi.transport", transport), body));
        }
        return tasks;
    }

    @ParameterizedTest
    @CsvSource({"1, auto, shm", "3, auto, shm", "3, tcp, tcp"})
    void tasksBecomeRanks(int ranks, String transport, String carrier) throws Exception {
        RankBody body = world -> {
            long[] mine = new long[100_000];
            Arrays.fill(mine, world.rank() + 1);
            long[] theirs = new long[mine.length];
            world.sendrecv(Buf.of(mine), (world.rank() + 1) % ranks, 0, Buf.of(theirs), Comm.ANY_SOURCE, 0);
            world.allreduce(Buf.of(theirs), Op.SUM);
            Arrays.fill(mine, ranks * (ranks + 1) / 2);
            assertArrayEquals(mine, theirs);
            assertTrue(world.counters().get(carrier + ".frames.sent") > 0);
        };
        for (Future<?> task : job(ranks, transport, body)) {
            await(task);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void anAbortEndsTheJobAndNotTheProcess(String transport) {
        List<Future<?>> tasks = job(3, transport, world -> {
            if (world.rank() == 1) {
                world.abort(7);
            }
            world.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, 0).await();
        });
        assertFails(tasks.get(1), "rank 1 aborted the job with exit code 7");
        assertFails(tasks.get(0), "lost rank 1");
        assertFails(tasks.get(2), "lost rank 1");
    }

    @Test
    void anAbortOfOneRankThrows() {
        assertFails(job(1, "auto", world -> world.abort(7)).getFirst(), "exit code 7");
    }

    /** Its shared memory is gone by then. */
    @Test
    void callsAfterTheCloseThrow() throws Exception {
        CompletableFuture<Comm> kept = new CompletableFuture<>();
        RankBody body = world -> {
            Comm copy = world.dup();
            assertEquals(List.of(2, 2), List.of(copy.allreduce(1, Op.SUM), copy.allreduce(1, Op.SUM)));
            kept.complete(copy);
        };
        for (Future<?> task : job(2, "auto", body)) {
            await(task);
        }
        assertThrows(MpiException.class, () -> kept.get().allreduce(1, Op.SUM));
        kept.get().close();
    }

    @ParameterizedTest
    @CsvSource({"0, jmpi.progress", "1, jmpi.progress", "0, jmpi.tcp.ports", "2, jmpi.fabric.connect-timeout"})
    void aRankThatCannotStartTellsTheOthersWhy(int failing, String setting) {
        Rendezvous rendezvous = Tasks.rendezvous(3);
        List<Future<?>> tasks = new ArrayList<>();
        for (int rank = 0; rank < 3; rank++) {
            tasks.add(join(rank, rendezvous, rank == failing ? Map.of(setting, "fast") : Map.of(), _ -> {}));
        }
        tasks.forEach(task -> assertFails(task, "is \"fast\""));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, rank 0 is claimed twice", "0, 2, rank 1 is missing", "1, 2, rank 0 is missing", "0, -1, not -1"})
    void ranksThatDoNotFitAreNamed(int one, int other, String phrase) {
        Rendezvous rendezvous = Tasks.rendezvous(2);
        List.of(join(one, rendezvous, Map.of(), _ -> {}), join(other, rendezvous, Map.of(), _ -> {}))
                .forEach(task -> assertFails(task, phrase));
    }

    @Test
    void aLeaderThatHasGoneIsNotWaitedFor() {
        Rendezvous late = mine ->
                new String[] {mine, "jmpi " + mine.split(" ", -1)[1] + " 0 00 " + Tasks.freePort() + " 127.0.0.1"};
        assertFails(join(1, late, Map.of(), _ -> {}), "rank 0 has gone");
    }

    @Test
    void aBadRendezvousIsNamed() {
        assertFails(join(0, mine -> new String[] {mine, "jmpi 9.9 1"}, Map.of(), _ -> {}), "rank 1 runs jmpi 9.9");
        assertFails(join(0, mine -> new String[] {mine, "hello"}, Map.of(), _ -> {}), "no call of Mpi.join");
        assertFails(join(0, _ -> new String[0], Map.of(), _ -> {}), "rank 0 is missing");
        IOException cause = new IOException("no engine");
        Rendezvous broken = _ -> {
            throw cause;
        };
        assertEquals(
                cause,
                assertFails(join(1, broken, Map.of(), _ -> {}), "no engine").getCause());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anInterruptEndsTheWaitForTheOthers(int rank) {
        Rendezvous lonely = mine -> {
            Thread.currentThread().interrupt();
            String release = mine.split(" ", -1)[1];
            return new String[] {
                mine, "jmpi " + release + (rank == 0 ? " 1" : " 0 00 " + Tasks.freePort() + " 127.0.0.1")
            };
        };
        assertEquals(
                ErrorClass.INTERRUPTED,
                assertFails(join(rank, lonely, Map.of(), _ -> {}), "interrupted")
                        .errorClass());
    }
}
