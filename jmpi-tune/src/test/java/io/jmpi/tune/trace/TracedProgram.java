package io.jmpi.tune.trace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.Intercomm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import java.time.Duration;
import java.util.Objects;

/** The programs that {@link RecordingTest} traces. */
public final class TracedProgram {
    static final int PAUSE_MILLIS = 30;
    static final int BARRIERS = 40_000;

    private TracedProgram() {}

    public static void main(String[] args) {
        switch (args[0]) {
            case "everything" -> Mpi.run(TracedProgram::everything);
            case "barriers" -> Mpi.run(TracedProgram::barriers);
            default -> Mpi.run(TracedProgram::hang);
        }
    }

    /** For two ranks. */
    static void everything(Comm world) throws InterruptedException {
        int rank = world.rank();
        int other = 1 - rank;
        if (rank == 0) {
            sender(world);
        } else {
            receiver(world);
        }
        world.sendrecv(Buf.of(new byte[7]), other, 20, Buf.of(new byte[9]), Comm.ANY_SOURCE, 20);
        world.send(Buf.of(new byte[1]), Comm.PROC_NULL, 21);

        Comm reversed = Objects.requireNonNull(world.split(0, other));
        reversed.bcast(Buf.of(new int[5]), 1);
        reversed.nonblocking().allreduce(Buf.of(new double[3]), Op.SUM).await();
        try (PersistentRequest barrier = world.persistent().barrier()) {
            for (int round = 0; round < 2; round++) {
                barrier.start();
                barrier.await();
            }
        }
        world.exchanged(Buf.of(new int[3]).blocks(new int[] {1, 2}));
        CartComm line = Objects.requireNonNull(CartComm.create(world, new int[] {2}, new boolean[] {false}));
        line.neighborhood().alltoall(Buf.of(new byte[2000]), Buf.of(new byte[2000]));
        assertEquals("text", world.bcastObject("text", 0));

        Intercomm bridge = world.self().intercomm(0, world, other, 30);
        bridge.sendrecv(Buf.of(new byte[4]), 0, 31, 0, 31);
        Thread second = Thread.ofVirtual().start(() -> world.sendrecv(Buf.of(new byte[4]), other, 40, other, 40));
        second.join();
    }

    private static void sender(Comm world) throws InterruptedException {
        world.send(Buf.of(new int[3]), 1, 1);
        Thread.sleep(PAUSE_MILLIS);
        world.ssend(Buf.of(new byte[2]), 1, 2);
        world.bsend(Buf.of(new byte[3]), 1, 3);
        world.isend(Buf.of(new byte[1 << 20]), 1, 4).await();
        world.send(Buf.of(new byte[5]), 1, 5);
        try (PartitionedSend parts = PartitionedSend.create(world, Buf.of(new byte[600]), 2, 1, 6)) {
            parts.start();
            parts.readyRange(0, 2);
            parts.await();
        }
    }

    private static void receiver(Comm world) {
        world.recv(Buf.of(new int[10]), Comm.ANY_SOURCE, Comm.ANY_TAG);
        Request never = world.irecv(Buf.of(new byte[1]), 0, 99);
        assertEquals(1, Request.awaitAny(never, world.irecv(Buf.of(new byte[8]), Comm.ANY_SOURCE, 2)));
        assertFalse(never.await(Duration.ofMillis(1)));
        never.cancel();
        never.await();
        Request polled = world.irecv(Buf.of(new byte[8]), 0, Comm.ANY_TAG);
        while (!polled.test()) {
            Thread.onSpinWait();
        }
        polled.await();
        world.claim(0, 4).recv(Buf.of(new byte[1 << 20]));
        assertThrows(MpiException.class, () -> world.recv(Buf.of(new byte[1]), 0, 5));
        try (PartitionedRecv parts = PartitionedRecv.create(world, Buf.of(new byte[600]), 2, 0, 6)) {
            parts.start();
            parts.await();
        }
    }

    /** With an interrupt pending, which must neither be lost nor close the file. */
    static void barriers(Comm world) {
        Thread.currentThread().interrupt();
        for (int round = 0; round < BARRIERS; round++) {
            world.barrier();
        }
        assertEquals(true, Thread.interrupted());
    }

    private static void hang(Comm world) {
        world.barrier();
        if (world.rank() == 1) {
            System.out.println("pid " + ProcessHandle.current().pid() + " waits");
        }
        world.recv(Buf.of(new long[2]), 1 - world.rank(), 77);
    }
}
