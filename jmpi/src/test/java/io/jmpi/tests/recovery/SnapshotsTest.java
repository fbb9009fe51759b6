package io.jmpi.tests.recovery;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Snapshots;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Tasks;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A communicator without some ranks stands for one whose ranks have died. */
class SnapshotsTest {
    private static Comm without(Comm world, Integer... ranks) {
        return world.split(List.of(ranks).contains(world.rank()) ? Comm.UNDEFINED : 0, 0);
    }

    @MpiTest(ranks = 4)
    void survivorsTakeOverTheLatestStates(Comm world) {
        Snapshots<String> snapshots = new Snapshots<>();
        assertEquals(List.of(), snapshots.restoreAll(world));
        assertEquals(Map.of(), snapshots.restore(world));
        snapshots.save(world, "old");
        snapshots.save(world, "of " + world.rank());
        try (Comm rest = without(world, 0, 2)) {
            if (rest != null) {
                assertEquals(List.of("of 0", "of 1", "of 2", "of 3"), snapshots.restoreAll(rest));
                int own = world.rank();
                assertEquals(Map.of(own - 1, "of " + (own - 1), own, "of " + own), snapshots.restore(rest));
            }
        }
    }

    @MpiTest(ranks = 4)
    void aReplacementGetsTheStateOfTheDead(Comm world) {
        Snapshots<int[]> snapshots = new Snapshots<>();
        try (Comm before = without(world, 3);
                Comm after = without(world, 1)) {
            if (before != null) {
                snapshots.save(before, pattern(world.rank(), LARGE));
            }
            if (after != null) {
                SortedMap<Integer, int[]> share = snapshots.restore(after);
                int owner = world.rank() == 3 ? 1 : world.rank();
                assertEquals(Set.of(owner), share.keySet());
                assertArrayEquals(pattern(owner, LARGE), share.get(owner));
                snapshots.save(after, new int[] {7});
                assertEquals(3, snapshots.restoreAll(after).size());
            }
        }
    }

    @MpiTest(ranks = 4)
    void losingAllCopiesIsAnError(Comm world) {
        Snapshots<Integer> two = new Snapshots<>();
        Snapshots<Integer> three = new Snapshots<>(Codec.standard(), 2);
        two.save(world, world.rank());
        three.save(world, world.rank());
        try (Comm rest = without(world, 1, 2)) {
            if (rest != null) {
                assertFails(ErrorClass.OTHER, "the state that rank 1 of 4 saved is lost", () -> two.restore(rest));
                assertEquals(List.of(0, 1, 2, 3), three.restoreAll(rest));
            }
        }
    }

    @MpiTest(ranks = 3)
    void aStateThatCannotBeEncodedKeepsTheOldSnapshot(Comm world) {
        Snapshots<Object> snapshots = new Snapshots<>();
        snapshots.save(world, 1);
        assertFails(
                ErrorClass.CONVERSION,
                "rank 1 cannot encode",
                () -> snapshots.save(world, world.rank() == 1 ? new Random() : 2));
        assertEquals(List.of(1, 1, 1), snapshots.restoreAll(world));
    }

    @Test
    @Timeout(60)
    void aSaveThatIsCutShortAnywhereIsAllOrNothing() {
        Mpi.runThreads(4, world -> {
            Random random = new Random(1);
            Snapshots<Integer> snapshots = new Snapshots<>();
            snapshots.save(world, 0);
            int saved = 0;
            for (int round = 0; round < 100; round++) {
                try (Comm comm = world.dup()) {
                    long delay = random.nextInt(2_000_000);
                    world.barrier();
                    Future<Boolean> revoker = Tasks.start(() -> {
                        LockSupport.parkNanos(delay);
                        comm.revoke();
                        return true;
                    });
                    try {
                        while (true) {
                            snapshots.save(comm, saved + 1);
                            saved++;
                        }
                    } catch (MpiException e) {
                        assertEquals(ErrorClass.REVOKED, e.errorClass());
                    }
                    assertTrue(Tasks.await(revoker));
                }
                saved = world.allreduce(saved, Op.MAX);
                assertEquals(Collections.nCopies(4, saved), snapshots.restoreAll(world));
            }
        });
    }
}
