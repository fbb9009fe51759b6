package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short blocking collectives on one host, which go straight through shared memory. */
class ShortCollectivesTest {
    @MpiTest(ranks = 4)
    void aRootThatRunsFarAheadOverwritesNothing(Comm world) throws InterruptedException {
        for (int round = 0; round < 3000; round++) {
            int root = round / 1000;
            if (round % 500 == 0 && world.rank() == 3) {
                Thread.sleep(20);
            }
            assertEquals(round, world.bcastInt(world.rank() == root ? round : -1, root));
        }
    }

    @MpiTest(ranks = 3)
    void ranksThatWaitLongAreWoken(Comm world) throws InterruptedException {
        for (int late = 0; late < world.size(); late++) {
            int pause = world.rank() == late ? 40 : 0;
            Thread.sleep(pause);
            assertEquals(3 + 3 * late, world.allreduce(world.rank() + late, Op.SUM));
            Thread.sleep(pause);
            assertEquals(late, world.bcastInt(world.rank(), late));
        }
    }

    @MpiTest(ranks = 2)
    void aRankInABarrierStillMovesItsMessages(Comm world) {
        int[] expected = IntStream.range(0, 500_000).toArray();
        if (world.rank() == 0) {
            int[] data = new int[expected.length];
            Request receive = world.irecv(Buf.of(data), 1, 0);
            world.barrier();
            receive.await();
            assertArrayEquals(expected, data);
        } else {
            world.ssend(Buf.of(expected), 0, 0);
            world.barrier();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"barrier", "allreduce", "bcast from it"})
    @Timeout(30)
    void waitingForARankThatHasLeftFails(String call) {
        MpiException failure = assertThrows(
                MpiException.class,
                () -> Mpi.runThreads(3, world -> {
                    if (world.rank() != 2) {
                        switch (call) {
                            case "barrier" -> world.barrier();
                            case "allreduce" -> world.allreduce(1, Op.SUM);
                            default -> world.bcastInt(1, 2);
                        }
                    }
                }));
        assertEquals(ErrorClass.PROC_ABORTED, failure.errorClass(), failure::getMessage);
    }

    /** Rank 1 hears only that the call has failed on the root, and may be the first to throw. */
    @Test
    @Timeout(30)
    void aRootFailsIfAReaderHasLeft() {
        AtomicReference<MpiException> ofRoot = new AtomicReference<>();
        assertThrows(
                MpiException.class,
                () -> Mpi.runThreads(3, world -> {
                    try {
                        for (int value = 0; value < 1_000_000 && world.rank() != 2; value++) {
                            assertEquals(value, world.bcastInt(value, 0));
                        }
                    } catch (MpiException e) {
                        if (world.rank() == 0) {
                            ofRoot.set(e);
                        }
                        throw e;
                    }
                }));
        assertEquals(ErrorClass.PROC_ABORTED, ofRoot.get().errorClass(), ofRoot.get()::getMessage);
    }

    @MpiTest(ranks = 3)
    void whatARootPostedOutlivesIt(Comm world) throws InterruptedException {
        Thread.sleep(world.rank() == 0 ? 0 : 50);
        assertEquals(7, world.bcastInt(world.rank() + 7, 0));
    }

    /** Ranks close theirs at different times, and make new ones while others still read the old. */
    @MpiTest(ranks = 4)
    void manyCommunicatorsComeAndGo(Comm world) {
        for (int generation = 0; generation < 3; generation++) {
            List<Comm> open = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                open.add(i % 2 == 0 ? world.dup() : world.split(world.rank() % 2, -world.rank()));
            }
            for (int i = 0; i < open.size(); i++) {
                Comm comm = open.get(i);
                int value = 100 * generation + i;
                int[] all = new int[comm.size()];
                comm.allgather(Buf.of(new int[] {value + comm.rank()}), Buf.of(all));
                assertArrayEquals(IntStream.range(value, value + comm.size()).toArray(), all);
                assertEquals(value, comm.bcastInt(value + comm.rank(), 0));
                comm.close();
                try (Comm brief = world.dup()) {
                    assertEquals(4 * value, brief.allreduce(value, Op.SUM));
                    assertEquals(value, brief.bcastInt(value + brief.rank(), 0));
                }
            }
        }
    }

    @MpiTest(ranks = 3)
    void countsOnBothSidesOfTheLimit(Comm world) {
        Sweep.run(world, 62, 63);
    }
}
