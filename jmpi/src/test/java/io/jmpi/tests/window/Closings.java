package io.jmpi.tests.window;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.ParallelFile;
import io.jmpi.Request;
import io.jmpi.Window;
import java.io.EOFException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.function.Executable;

/** The programs of {@link ClosingTest}. */
@SuppressWarnings("try") // some bodies only throw
final class Closings {
    /** Longer than a close waits before it says so, even on a busy machine. */
    private static final Duration LATE = Duration.ofSeconds(15);

    private static final Path FULL_DISK = Path.of("/dev/full");

    private Closings() {}

    static void main(String[] args) {
        Mpi.run(world -> run(world, args[0], Path.of(args[1])));
    }

    static void run(Comm world, String program, Path folder) throws Exception {
        switch (program) {
            case "late" -> lateInPairs(world, folder);
            case "caught" -> {
                unwindAndGoOn(world, Window.create(world, Buf.of(new long[1])));
                unwindAndGoOn(world, ParallelFile.open(world, folder.resolve("unwound"), CREATE, WRITE));
                unwindAndGoOn(world, arenaInUse(world));
                unwindUnderACollective(world);
            }
            case "uncaught" -> unwind(world);
            case "another thread" -> releasedByAnotherThread(world);
            case "gone" -> peerIsGone(world);
            case "interrupted" -> interrupted(world, folder);
            case "lost write" -> assertNoSpace(writeUnawaited(world)::close);
            case "refused access" -> refusedAccess(world);
            default -> writeUnawaited(world);
        }
    }

    /** All of it runs in a handler, where no exception is unwinding. */
    private static void lateInPairs(Comm world, Path folder) throws Exception {
        Comm pair = Objects.requireNonNull(world.split(world.rank() / 2, 0));
        try {
            throw new EOFException();
        } catch (EOFException handled) {
            switch (world.rank() / 2) {
                case 0 -> lateAccess(pair);
                case 1 -> lateWrite(pair, folder.resolve("late"));
                default -> lateReceive(pair);
            }
        }
        world.barrier();
    }

    private static void lateAccess(Comm pair) throws InterruptedException {
        long[] memory = new long[1];
        try (Window window = Window.create(pair, Buf.of(memory))) {
            if (pair.rank() == 1) {
                Thread.sleep(LATE);
                window.lock(0);
                window.put(Buf.of(new long[] {7}), 0, 0);
                window.unlock(0);
            }
        }
        assertEquals(pair.rank() == 0 ? 7 : 0, memory[0]);
    }

    private static void lateWrite(Comm pair, Path path) throws Exception {
        try (ParallelFile file = ParallelFile.open(pair, path, CREATE, WRITE)) {
            if (pair.rank() == 1) {
                Thread.sleep(LATE);
                file.writeAt(Buf.of(new byte[] {7}), 0);
            }
        }
        assertArrayEquals(new byte[] {7}, Files.readAllBytes(path));
    }

    private static void lateReceive(Comm pair) throws InterruptedException {
        pair.barrier();
        if (pair.rank() == 0) {
            try (Arena arena = pair.newArena()) {
                pair.isend(Buf.of(arena.allocate(4L * LARGE).fill((byte) 1), Datatype.INT), 1, 0);
            }
            return;
        }
        Thread.sleep(LATE);
        int[] data = new int[LARGE];
        pair.recv(data, 0, 0);
        assertEquals(0x01010101, data[LARGE - 1]);
    }

    private static Arena arenaInUse(Comm world) {
        Arena arena = world.newArena();
        if (world.rank() == 0) {
            world.irecv(Buf.of(arena.allocate(8), Datatype.BYTE), 1, 9);
        }
        return arena;
    }

    /** The close ends a round of the collective, which then fails on every rank. */
    private static void unwindUnderACollective(Comm world) throws Exception {
        Comm copy = world.dup();
        Arena arena = world.newArena();
        if (world.rank() == 0) {
            Request sum = copy.nonblocking().allreduce(Buf.of(arena.allocate(4L * LARGE), Datatype.INT), Op.SUM);
            unwindAndGoOn(world, arena);
            assertThrows(MpiException.class, sum::await);
        } else {
            unwindAndGoOn(world, arena);
            assertThrows(MpiException.class, copy.nonblocking().allreduce(Buf.of(new int[LARGE]), Op.SUM)::await);
        }
    }

    /** Rank 1 waits for rank 2, and that for any rank. They close only once rank 0 is past its own close. */
    private static void unwindAndGoOn(Comm world, AutoCloseable resource) throws Exception {
        if (world.rank() == 0) {
            Throwable cause = assertThrows(IllegalStateException.class, () -> {
                try (resource) {
                    throw new IllegalStateException();
                }
            });
            MpiException close = (MpiException) cause.getSuppressed()[0];
            assertTrue(String.valueOf(close.getMessage()).contains("cannot close"), close::toString);
            assertFalse(resource instanceof Arena arena && arena.scope().isAlive());
            world.send(new int[1], 2, 0);
        } else {
            world.recv(new int[1], world.rank() == 1 ? 2 : Comm.ANY_SOURCE, 0);
            world.send(new int[1], world.rank() == 2 ? 1 : Comm.PROC_NULL, 0);
            resource.close();
        }
        world.barrier();
    }

    /** Rank 0 closes in good order, rank 2 waits for all, and rank 3 computes for good. */
    private static void unwind(Comm world) throws InterruptedException {
        Comm three = world.split(world.rank() < 3 ? 0 : Comm.UNDEFINED, 0);
        try (Window window = Window.allocate(world, 1, Datatype.LONG)) {
            if (world.rank() == 1) {
                throw new IllegalStateException("the cause");
            } else if (world.rank() == 2) {
                Objects.requireNonNull(three).recv(new int[1], Comm.ANY_SOURCE, 0);
            } else if (world.rank() == 3) {
                Thread.sleep(Duration.ofDays(1));
            }
        }
    }

    private static void releasedByAnotherThread(Comm world) {
        try (Window window = Window.allocate(world, 1, Datatype.LONG)) {
            if (world.rank() == 0) {
                CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS).execute(() -> world.send(new int[1], 1, 0));
            } else {
                world.recv(new int[1], 0, 0);
            }
        }
    }

    private static void peerIsGone(Comm world) {
        Window window = Window.allocate(world, 1, Datatype.LONG);
        Arena arena = arenaInUse(world);
        if (world.rank() == 0) {
            assertFails(ErrorClass.PROC_ABORTED, "already finished", window::close);
            assertFails(ErrorClass.PROC_ABORTED, "already finished", arena::close);
            assertFalse(arena.scope().isAlive());
        }
    }

    private static void interrupted(Comm world, Path folder) throws InterruptedException {
        MemorySegment memory;
        try (Window window = Window.allocate(world, 1, Datatype.LONG);
                ParallelFile file = ParallelFile.open(world, folder.resolve("file"), CREATE, WRITE);
                Arena arena = arenaInUse(world)) {
            memory = window.memory();
            file.writeAt(Buf.of(new byte[1]), world.rank());
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
            } else {
                Thread.sleep(200);
                world.send(new byte[8], 0, 9);
                Thread.sleep(200);
            }
        }
        assertEquals(world.rank() == 0, Thread.interrupted());
        assertFalse(memory.scope().isAlive());
    }

    private static ParallelFile writeUnawaited(Comm world) {
        ParallelFile file = ParallelFile.open(world, FULL_DISK, WRITE);
        if (world.rank() == 1) {
            file.nonblocking().writeAt(Buf.of(new byte[100]), 0);
        }
        return file;
    }

    static void assertNoSpace(Executable close) {
        assertFails(ErrorClass.IO, "nobody waited for", close);
    }

    private static void refusedAccess(Comm world) {
        Window window = Window.dynamic(world);
        if (world.rank() == 0) {
            window.lock(1);
            window.put(Buf.of(new long[1]), 1, 4096);
            assertFails(ErrorClass.RMA_RANGE, "outside", window::close);
        }
        window.close();
    }
}
