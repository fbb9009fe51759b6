package io.jmpi.tests.recovery;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Intercomm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Tasks;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ports, names and groups, between the ranks of one job and between jobs of this JVM. */
@Timeout(60)
class MeetingTest {
    @MpiTest(ranks = 5)
    void groupsNeedNoParent(Comm world) {
        Group evens = world.group().include(4, 2, 0);
        Group odds = world.group().include(1, 3);
        boolean even = world.rank() % 2 == 0;
        try (Comm broken = world.self().dup()) {
            broken.revoke();
            try (Comm own = broken.fromGroup(even ? evens : odds, "halves");
                    Intercomm inter = even
                            ? broken.fromGroups(evens, 1, odds, 0, "both")
                            : broken.fromGroups(odds, 0, evens, 1, "both")) {
                assertEquals(even ? evens : odds, own.group());
                assertEquals(even ? 6 : 4, own.allreduce(world.rank(), Op.SUM));
                assertEquals(even ? odds : evens, inter.remoteGroup());
                assertEquals(even ? 4 : 6, inter.allreduce(world.rank(), Op.SUM));
            }
        }
        assertFails(ErrorClass.GROUP, "not in the group", () -> world.fromGroup(even ? odds : evens, ""));
        assertFails(
                ErrorClass.GROUP,
                "not in the local group",
                () -> world.fromGroups(even ? odds : evens, 0, even ? evens : odds, 0, ""));
    }

    @Test
    void halvesOfOneJobMeetByName(@TempDir Path names) {
        Mpi.runThreads(4, Map.of("jmpi.names.directory", names.toString()), world -> {
            Comm half = world.split(world.rank() / 2, 0);
            String port = world.rank() == 1 ? world.openPort() : null;
            if (port != null) {
                world.publish("service", port);
            }
            world.barrier();
            Intercomm inter = world.rank() < 2
                    ? half.accept(port, 1)
                    : half.connect(world.lookup("service").orElseThrow(), 0);
            assertEquals(world.group().difference(half.group()), inter.remoteGroup());
            assertEquals(world.rank() < 2 ? 5 : 1, inter.allreduce(world.rank(), Op.SUM));
            assertTrue(world.counters().keySet().stream().noneMatch(name -> name.startsWith("bridge.")));
            assertEquals(Optional.empty(), world.lookup("another"));
            assertEquals(Optional.empty(), world.parent());
        });
        assertArrayEquals(new String[0], names.toFile().list());
    }

    @MpiTest(ranks = 2)
    void allRanksHearOfTheRootsTrouble(Comm world) {
        String port = world.openPort();
        world.closePort(port);
        assertFails(ErrorClass.PORT, "not one that this rank has open", () -> world.accept(port, 0));
        assertFails(ErrorClass.PORT, "", () -> world.connect(port, 1));
        assertFails(ErrorClass.PORT, "", () -> world.connect("nonsense", 0));
        assertFails(ErrorClass.UNSUPPORTED_OPERATION, "only jmpiexec", () -> world.spawn(1, MeetingTest.class));
        assertFails(ErrorClass.RANK, "root 2", () -> world.accept(port, 2));
    }

    @MpiTest(ranks = 2)
    void aRevocationEndsAnAccept(Comm world) {
        try (Comm comm = world.dup()) {
            String port = world.openPort();
            Future<Boolean> revoker = Tasks.start(() -> {
                Thread.sleep(200);
                comm.revoke();
                return true;
            });
            assertFails(ErrorClass.REVOKED, "revoked", () -> comm.accept(port, 0));
            assertTrue(Tasks.await(revoker));
            world.closePort(port);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs a job of threads that accepts, and one that connects to it. */
    private static void twoJobs(int servers, int clients, Map<String, String> ofClients, Side body) throws Exception {
        CompletableFuture<String> port = new CompletableFuture<>();
        Future<Boolean> server = Tasks.start(() -> {
            Mpi.runThreads(servers, world -> {
                if (world.rank() == 0) {
                    port.complete(world.openPort());
                }
                body.run(world, true, () -> world.accept(port.join(), 0));
            });
            return true;
        });
        Mpi.runThreads(
                clients, ofClients, world -> body.run(world, false, () -> world.connect(port.join(), clients - 1)));
        assertTrue(Tasks.await(server));
    }

    private interface Side {
        void run(Comm world, boolean serves, Supplier<Intercomm> meet) throws Exception;
    }

    @Test
    void twoJobsWorkAsOne() throws Exception {
        twoJobs(3, 2, Map.of(), (world, serves, meet) -> {
            Intercomm inter = meet.get();
            assertEquals(serves ? 2 : 3, inter.remoteSize());
            assertEquals(inter.remoteGroup(), meet.get().remoteGroup());
            Comm all = inter.merge(!serves);
            int rank = all.rank();
            assertEquals(serves ? world.rank() : 3 + world.rank(), rank);
            for (int count : new int[] {1, 5000, LARGE}) {
                int[] got = new int[count];
                all.sendrecv(Buf.of(pattern(rank, count)), (rank + 1) % 5, 0, Buf.of(got), Comm.ANY_SOURCE, 0);
                assertArrayEquals(pattern((rank + 4) % 5, count), got);
                Arrays.fill(got, rank);
                all.allreduce(Buf.of(got), Op.SUM);
                assertEquals(10, got[count - 1]);
            }
            assertEquals(world.group(), all.splitByHost(0).group());
            Comm mixed = all.create(all.group().include(rank % 2 == 0 ? new int[] {4, 0, 2} : new int[] {3, 1}));
            assertEquals(rank % 2 == 0 ? 6 : 4, mixed.allreduce(rank, Op.SUM));
            assertEquals(5, world.fromGroup(all.group(), "again").allreduce(1, Op.SUM));
            int[] cell = {-1};
            try (Window window = Window.create(all, Buf.of(cell))) {
                window.fence();
                window.put(Buf.of(new int[] {rank}), (rank + 2) % 5, 0);
                window.fence();
            }
            assertEquals((rank + 3) % 5, cell[0]);
            assertFalse(all.agree(rank != 4));
        });
    }

    @Test
    void jobsThatPlanOtherwiseAreRefused() throws Exception {
        twoJobs(
                1,
                2,
                Map.of("jmpi.collective.radix", "3"),
                (_, _, meet) -> assertFails(ErrorClass.PORT, "jmpi.collective.radix=3", meet::get));
    }

    @Test
    void aServerOutlivesItsClient() {
        CompletableFuture<String> port = new CompletableFuture<>();
        Future<Boolean> client = Tasks.start(() -> {
            Mpi.runThreads(1, world -> {
                world.connect(port.join(), 0).merge(true).barrier();
                throw new IllegalStateException("the client fails");
            });
            return true;
        });
        Mpi.runThreads(3, world -> {
            if (world.rank() == 0) {
                port.complete(world.openPort());
            }
            Comm all = world.accept(port.join(), 0).merge(false);
            assertFails(ErrorClass.PROC_FAILED, "", () -> {
                all.barrier();
                all.barrier();
            });
            assertEquals(world.group(), all.shrink().group());
            assertEquals(1, all.failed().size());
            assertEquals(3, world.allreduce(1, Op.SUM));
        });
        assertEquals(
                "the client fails",
                assertThrows(ExecutionException.class, () -> Tasks.await(client))
                        .getCause()
                        .getMessage());
    }
}
