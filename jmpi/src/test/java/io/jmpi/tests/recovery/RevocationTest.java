package io.jmpi.tests.recovery;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.Message;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Revoking, agreeing and shrinking with no death, which any job can do. */
class RevocationTest {
    private static void assertRevoked(Executable call) {
        assertFails(ErrorClass.REVOKED, "revoked", call);
    }

    @MpiTest(ranks = 5)
    void everyKindOfWaitEnds(Comm world) {
        try (Comm comm = world.dup()) {
            Request posted = comm.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, 1);
            Request announced = comm.isend(Buf.of(new int[LARGE]), (comm.rank() + 1) % comm.size(), 2);
            comm.send(new int[3], 0, 3);
            world.barrier();
            switch (comm.rank()) {
                case 0 -> comm.revoke();
                case 1 -> assertRevoked(comm::barrier);
                case 2 -> assertRevoked(() -> comm.probe(0, 4));
                case 3 -> assertRevoked(() -> comm.ssend(Buf.of(new int[1]), 0, 5));
                default -> assertRevoked(() -> comm.recv(new int[1], 0, 6));
            }
            assertRevoked(posted::await);
            assertRevoked(announced::await);
            assertTrue(comm.isRevoked());
            assertFalse(world.isRevoked());
            assertEquals(world.size(), world.allreduce(1, Op.SUM));
        }
    }

    @MpiTest(ranks = 3)
    void laterCallsFailThoughTheirMessagesAreThere(Comm world) {
        try (Comm comm = world.dup()) {
            comm.barrier();
            comm.send(new int[1], comm.rank(), 0);
            world.barrier();
            comm.revoke();
            assertRevoked(() -> comm.recv(new int[1], comm.rank(), 0));
            assertRevoked(() -> comm.tryProbe(Comm.ANY_SOURCE, 0));
            assertRevoked(() -> comm.send(new int[1], 0, 0));
            assertRevoked(comm::barrier);
            assertRevoked(comm::dup);
            assertRevoked(() -> comm.bsend(Buf.of(new int[1]), 0, 0));
            Request collective = comm.nonblocking().barrier();
            assertRevoked(collective::await);
            comm.send(new int[1], Comm.PROC_NULL, 0);
        }
    }

    @MpiTest(ranks = 2)
    void aClaimedMessageFreesItsSender(Comm world) {
        try (Comm comm = world.dup()) {
            if (comm.rank() == 0) {
                assertRevoked(() -> comm.send(new int[LARGE], 1, 0));
            } else if (comm.rank() == 1) {
                Message claimed = comm.claim(0, 0);
                comm.revoke();
                assertRevoked(() -> claimed.recv(Buf.of(new int[LARGE])));
            }
        }
    }

    @MpiTest(ranks = 7)
    void agreeAndShrinkOutliveARevocation(Comm world) {
        try (Comm comm = world.split(0, -world.rank())) {
            if (comm.rank() == 2) {
                comm.revoke();
            }
            for (int round = 0; round < 50; round++) {
                assertEquals(-1 << comm.size(), comm.agree(~(1 << comm.rank())));
                assertEquals(round % 2 == 0, comm.agree(round % 2 == 0 || comm.rank() != round % comm.size()));
            }
            try (Comm same = comm.shrink()) {
                assertEquals(comm.group(), same.group());
                assertEquals(same.size(), same.allreduce(1, Op.SUM));
                assertFalse(same.isRevoked());
            }
            assertEquals(0, comm.failed().size());
        }
    }

    @MpiTest(ranks = 4)
    void anIntercommunicatorIsRevokedAndShrunkWhole(Comm world) {
        try (Comm side = world.split(world.rank() % 2, 0);
                Intercomm inter = side.intercomm(0, world, 1 - world.rank() % 2, 0)) {
            world.barrier();
            if (world.rank() == 3) {
                inter.revoke();
            }
            assertRevoked(() -> inter.recv(new int[1], 0, 0));
            assertFalse(inter.agree(world.rank() != 0));
            try (Intercomm same = (Intercomm) inter.shrink()) {
                assertEquals(inter.remoteGroup(), same.remoteGroup());
                assertEquals(inter.remoteSize(), same.allreduce(1, Op.SUM));
            }
        }
    }

    @MpiTest(ranks = 3)
    void aWindowGoesWithItsCommunicator(Comm world) {
        try (Comm comm = world.dup()) {
            Window window = Window.create(comm, Buf.of(new int[1]));
            world.barrier();
            if (comm.rank() == 0) {
                comm.revoke();
            }
            assertRevoked(window::fence);
            assertRevoked(window::close);
        }
    }

    @MpiTest(ranks = 2)
    void aLoopThatPollsAWindowEnds(Comm world) {
        try (Comm comm = world.dup()) {
            Window window = Window.allocate(comm, 1, Datatype.LONG);
            window.lockAll();
            world.barrier();
            if (comm.rank() == 0) {
                comm.revoke();
            }
            assertRevoked(() -> {
                while (window.fetchAndOpLong(0, Op.SUM, 0, 0) == 0) {
                    Thread.onSpinWait();
                }
            });
            assertRevoked(window::sync);
            assertRevoked(() -> window.flush(0));
            assertRevoked(window::flushAll);
            assertRevoked(window::free);
            assertFails(ErrorClass.WIN, "closed", window::lockAll);
        }
    }

    /** Rank 0 tells ranks 1, 2, 4, 6 and 7. */
    @Test
    @Timeout(60)
    void theNewsGoesRoundRanksThatHaveForgottenTheCommunicator() {
        Mpi.runThreads(8, world -> {
            Comm[] comm = {world.dup()};
            if (world.rank() % 3 != 0 || world.rank() == 6) {
                comm[0].close();
                comm[0] = world;
            }
            world.barrier();
            System.gc();
            world.barrier();
            if (world.rank() == 0) {
                comm[0].revoke();
            } else if (world.rank() == 3) {
                assertRevoked(() -> comm[0].recv(new int[1], 0, 0));
            }
            world.barrier();
        });
    }

    @MpiTest(ranks = 4)
    void aGroupThatCannotMeetTellsTheOther(Comm world) {
        try (Comm side = world.split(world.rank() % 2, 0)) {
            world.barrier();
            if (world.rank() % 2 == 0) {
                side.revoke();
            }
            assertRevoked(() -> side.intercomm(0, world, 1 - world.rank() % 2, 0));
        }
    }

    /** Each round leaves more than the budget behind, so the last sends are eager only if the credit has come back. */
    @Test
    @Timeout(60)
    void leftoversAreDroppedAndAreNoMistake() {
        for (String check : List.of("off", "on")) {
            Mpi.runThreads(2, Map.of("jmpi.check", check, "jmpi.unexpected-budget", "64k"), world -> {
                for (int round = 0; round < 20; round++) {
                    Comm comm = world.dup();
                    var _ = comm.isend(Buf.of(new byte[8000]), 1 - comm.rank(), 0);
                    world.barrier();
                    comm.revoke();
                    world.barrier();
                }
                if (check.equals("off")) {
                    world.send(new byte[8000], 1 - world.rank(), 0);
                    world.recv(new byte[8000], 1 - world.rank(), 0);
                }
            });
        }
    }

    @Test
    @Timeout(60)
    void agreeAgainstShrinkIsAMistake() {
        assertFails(
                ErrorClass.OTHER,
                "called agree",
                () -> Mpi.runThreads(2, world -> {
                    var _ = world.rank() == 0 ? world.shrink() : world.agree(true);
                }));
    }

    @Test
    @Timeout(60)
    void ranksThatHaveFinishedAreLeftOut() {
        Mpi.runThreads(6, world -> {
            if (world.rank() % 3 != 0) {
                assertTrue(world.agree(true));
                assertEquals(world.group().exclude(0, 3), world.shrink().group());
            }
        });
    }
}
