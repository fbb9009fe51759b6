package io.jmpi.tests.survival;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.ParallelFile;
import io.jmpi.Request;
import io.jmpi.Spawn;
import io.jmpi.Window;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** What the ranks of {@link SurvivingTest} do. The first argument names a scenario. Each survivor prints "ok" at the end. */
final class Scenarios {
    private Scenarios() {}

    static void main(String[] args) {
        Mpi.run(world -> {
            switch (args[0]) {
                case "messages" -> messages(world);
                case "inTurn" -> inTurn(world);
                case "locks" -> locks(world, Path.of(args[1]));
                case "inMidMessage" -> inMidMessage(world);
                case "throws" ->
                    afterADeath(world, () -> {
                        throw new IllegalStateException("a bug");
                    });
                case "aborts" -> afterADeath(world, () -> world.abort(7));
                case "deadlocks" -> afterADeath(world, () -> world.recv(new int[1], 2, 0));
                case "all" -> die();
                case "cut" -> cut(world);
                case "spawns" -> spawns(world);
                case "greets" -> greet(world.parent().orElseThrow().merge(true));
                default -> throw new IllegalArgumentException(args[0]);
            }
            IO.println("ok");
        });
    }

    static void die() {
        Runtime.getRuntime().halt(9);
    }

    /** Returns once all ranks know that the victim has died. No collective can say when it may, so each rank sends it word. */
    static void kill(Comm comm, int victim) {
        if (comm.rank() == victim) {
            for (int other = 1; other < comm.size(); other++) {
                comm.recv(new int[0], Comm.ANY_SOURCE, 99);
            }
            die();
        }
        comm.send(new int[0], victim, 99);
        assertFails(ErrorClass.PROC_FAILED, "lost rank", () -> comm.recv(new int[0], victim, 99));
    }

    /** Of four ranks. */
    private static void messages(Comm world) {
        Comm lower = world.split(world.rank() < 3 ? 0 : Comm.UNDEFINED, 0);
        Request wildcard = world.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, 1);
        Request announced = world.isend(Buf.of(new int[LARGE]), 3, 2);
        if (world.rank() == 3) {
            world.send(new int[] {42}, 0, 3);
        }
        world.barrier();
        kill(world, 3);
        assertFails(ErrorClass.PROC_FAILED, "acknowledgeFailures", wildcard::await);
        assertFails(ErrorClass.PROC_FAILED, "lost rank 3", announced::await);
        assertFails(ErrorClass.PROC_FAILED, "lost rank 3", world::barrier);
        assertFails(ErrorClass.PROC_FAILED, "lost rank 3", () -> world.send(new int[1], 3, 0));
        assertFails(ErrorClass.PROC_FAILED, "lost rank 3", () -> world.tryProbe(Comm.ANY_SOURCE, 4));
        assertEquals(world.group().include(3), world.failed());
        assertFalse(world.isRevoked());
        int[] value = new int[1];
        if (world.rank() == 0) {
            world.recv(value, 3, 3);
            assertEquals(42, value[0]);
        }
        assertEquals(0, lower.failed().size());
        assertEquals(3, lower.allreduce(world.rank(), Op.SUM));
        world.acknowledgeFailures();
        world.sendrecv(Buf.of(new int[] {world.rank()}), (world.rank() + 1) % 3, 5, Buf.of(value), Comm.ANY_SOURCE, 5);
        assertEquals((world.rank() + 2) % 3, value[0]);
        assertEquals(-8, world.agree(~(1 << world.rank())));
        assertEquals(lower.group(), world.shrink().group());
        assertEquals(3, world.create(lower.group(), 0).allreduce(1, Op.SUM));
        Group own =
                world.rank() < 2 ? world.group().include(0, 1) : world.group().include(2, 3);
        Group other = world.group().difference(own);
        assertFails(ErrorClass.PROC_FAILED, "lost rank 3", () -> world.fromGroups(own, 0, other, 0, "both"));
    }

    /** Rank 0 of each communicator dies, until two are left. */
    private static void inTurn(Comm world) {
        Comm comm = world;
        while (comm.size() > 2) {
            kill(comm, 0);
            comm.agree(true); // or a slower rank would see the revocation before the death
            comm.revoke();
            int before = comm.size();
            comm = comm.shrink();
            assertEquals(before - 1, comm.allreduce(1, Op.SUM));
        }
        assertEquals(world.rank() - world.size() + 2, comm.rank());
    }

    /** Rank 1 dies with the locks of two kinds of window, and with a file open. */
    private static void locks(Comm world, Path file) {
        List<Window> windows = List.of(Window.allocate(world, 8, 1), Window.create(world, Buf.of(new long[1])));
        ParallelFile shared = ParallelFile.open(world, file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (world.rank() == 1) {
            windows.forEach(window -> window.lock(0));
        }
        world.agree(true); // a barrier that no death fails
        if (world.rank() == 1) {
            LockSupport.parkNanos(300_000_000);
            die();
        }
        for (Window window : windows) {
            assertFails(ErrorClass.PROC_FAILED, "lost rank 1", () -> window.lock(0));
            assertFails(ErrorClass.PROC_FAILED, "lost rank 1", window::close);
        }
        assertFails(ErrorClass.PROC_FAILED, "lost rank 1", shared::sync);
        assertFails(ErrorClass.PROC_FAILED, "lost rank 1", shared::close);
        try (Window fresh = Window.allocate(world.shrink(), 8, 1)) {
            fresh.lock(0);
            fresh.unlock(0);
        }
    }

    /** Ranks 1 and 2 die at a random moment of heavy traffic. Whatever arrives is right. */
    private static void inMidMessage(Comm world) {
        Comm comm = world;
        world.agree(true);
        if (world.rank() == 1 || world.rank() == 2) {
            Thread.ofPlatform().start(() -> {
                LockSupport.parkNanos(100_000_000 + System.nanoTime() % 200_000_000);
                die();
            });
        }
        for (boolean done = false; !done; ) {
            try {
                for (int round = 0; round < 12 || comm.size() > world.size() - 2; round++) {
                    exchange(comm, round);
                }
                done = true;
            } catch (MpiException e) {
                assertTrue(e.isRecoverable(), e::toString);
                comm.revoke();
            }
            done = comm.agree(done);
            comm = comm.shrink();
        }
    }

    private static void exchange(Comm comm, int round) {
        int count = List.of(1, 3000, 50_000, LARGE).get(round % 4);
        int source = (comm.rank() + comm.size() - 1) % comm.size();
        int[] got = new int[count];
        comm.sendrecv(
                Buf.of(pattern(round + comm.rank(), count)),
                (comm.rank() + 1) % comm.size(),
                0,
                Buf.of(got),
                source,
                0);
        assertArrayEquals(pattern(round + source, count), got);
        Arrays.fill(got, round);
        comm.allreduce(Buf.of(got), Op.SUM);
        assertTrue(IntStream.of(got).allMatch(sum -> sum == round * comm.size()));
    }

    /** Goes on until some ranks are gone, and prints how many are left. */
    private static void cut(Comm world) {
        world.agree(true);
        IO.println("ready");
        Comm comm = world;
        while (comm.size() == world.size()) {
            try {
                exchange(comm, 1);
                LockSupport.parkNanos(20_000_000);
            } catch (MpiException e) {
                if (!e.isRecoverable()) {
                    throw e;
                }
                comm.revoke();
                comm = comm.shrink();
            }
        }
        while (!comm.agree(works(comm))) {
            comm = comm.shrink();
        }
        IO.println(comm.size() + " go on");
    }

    private static boolean works(Comm comm) {
        try {
            exchange(comm, 3);
            comm.alltoall(Buf.of(new int[comm.size()]));
            return true;
        } catch (MpiException e) {
            comm.revoke();
            return false;
        }
    }

    /** From one host of the rig, first to that one and then to others. */
    private static void spawns(Comm world) {
        greet(world.spawn(1, Scenarios.class, "greets").merge(false));
        greet(world.spawn(0, Spawn.of(3, Scenarios.class, "greets").onHosts("h2", "h3"))
                .merge(false));
    }

    private static void greet(Comm all) {
        exchange(all, 3);
        List<String> hosts = all.allgatherObjects(all.hostName());
        if (all.rank() == 0) {
            IO.println(hosts);
        }
    }

    /** Of four ranks. Rank 0 acts, and the others wait for it. */
    private static void afterADeath(Comm world, Runnable action) {
        kill(world, 3);
        Comm rest = world.shrink();
        if (rest.rank() == 0) {
            action.run();
        }
        try {
            rest.recv(new int[1], 0, 0);
        } catch (MpiException e) {
            if (!e.isRecoverable()) {
                throw e;
            }
        }
    }
}
