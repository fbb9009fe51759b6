package io.jmpi.compat.openmpi.programs;

import static io.jmpi.compat.openmpi.programs.Expect.fails;
import static io.jmpi.compat.openmpi.programs.Expect.same;

import java.nio.IntBuffer;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/** Point-to-point calls, requests and statuses, round a ring. */
final class Messaging {
    private final Comm world = MPI.COMM_WORLD;
    private final Intracomm self = MPI.COMM_SELF;
    private final int rank = world.getRank();
    private final int next = (rank + 1) % world.getSize();
    private final int previous = (rank + world.getSize() - 1) % world.getSize();

    Messaging() throws MPIException {}

    void run() throws MPIException {
        buffers();
        requestArrays();
        failedRequests();
        persistentAndCancelled();
        claimsAndStatuses();
    }

    private void buffers() throws MPIException {
        int[] data = {rank, 10 + rank, 0};
        Status status = world.sendRecv(data, 2, MPI.INT, next, 1, data, 3, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        same(new int[] {previous, 10 + previous, 0}, data);
        same(new int[] {previous, 1, 2}, new int[] {status.getSource(), status.getTag(), status.getCount(MPI.INT)});

        // A type that is sent may overlap itself, also out of the array that is received into.
        Datatype thrice = Datatype.createVector(3, 1, 0, MPI.INT);
        thrice.commit();
        int[] spread = {rank + 1000, 0, 0};
        world.sendRecv(spread, 1, thrice, next, 1, spread, 3, MPI.INT, previous, 1);
        same(new int[] {previous + 1000, previous + 1000, previous + 1000}, spread);

        IntBuffer direct = MPI.newIntBuffer(2).put(7).put(8);
        byte[] attached = new byte[8 + MPI.BSEND_OVERHEAD];
        MPI.attachBuffer(attached);
        world.bSend(direct, 2, MPI.INT, next, 2);
        world.recv(MPI.slice(data, 1), 2, MPI.INT, previous, 2);
        same(new int[] {previous, 7, 8}, data);
        same(attached, MPI.detachBuffer());

        // The datatype alone tells how many bytes move, whatever the array holds.
        int[] halves = {0, 0};
        status = self.sendRecv(new int[] {3, 4}, 2, MPI.CHAR, 0, 0, halves, 4, MPI.CHAR, 0, 0);
        same(new int[] {3, 0, 2}, new int[] {halves[0], halves[1], status.getCount(MPI.CHAR)});

        byte[] packed = new byte[world.packSize(3, MPI.INT)];
        same(12, world.pack(data, 1, MPI.INT, packed, world.pack(direct, 2, MPI.INT, packed, 0)));
        same(12, world.unpack(packed, 4, data, 2, MPI.INT));
        same(new int[] {8, previous, 8}, data);
    }

    private void requestArrays() throws MPIException {
        IntBuffer in = MPI.newIntBuffer(3);
        @Nullable Request[] requests = {MPI.REQUEST_NULL, receive(in, 1), receive(in, 2), null};
        same(null, Request.testAnyStatus(requests));
        same(new int[0], Request.testSome(requests));
        self.send(new int[] {22}, 1, MPI.INT, 0, 2);
        // Neither of these may hide the completed request from waitAny.
        same(false, Request.testAll(requests));
        Request second = requests[2];
        while (second != null && second.getStatus() == null) {
            Thread.onSpinWait();
        }
        same(2, Request.waitAny(requests));
        self.send(new int[] {11}, 1, MPI.INT, 0, 1);
        Thread.currentThread().interrupt();
        same(new int[] {1}, Request.waitSome(requests));
        same(true, Thread.interrupted());
        same(new int[] {11, 22}, new int[] {in.get(1), in.get(2)});
        same(null, Request.waitSome(requests));
        same(MPI.UNDEFINED, Request.waitAny(requests));
        same(MPI.ANY_TAG, Request.waitAllStatus(requests)[1].getTag());
    }

    private void failedRequests() throws MPIException {
        IntBuffer in = MPI.newIntBuffer(3);
        Request[] requests = {receive(in, 1), receive(in, 2)};
        self.send(new int[2], 2, MPI.INT, 0, 2);
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAny(requests));
        same(new boolean[] {false, true}, new boolean[] {requests[0].isNull(), requests[1].isNull()});
        requests[1] = receive(in, 2);
        self.send(new int[2], 2, MPI.INT, 0, 1);
        self.send(new int[] {5}, 1, MPI.INT, 0, 2);
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAll(requests));
        same(5, in.get(2));
        same(true, requests[0].isNull() && requests[1].isNull());
    }

    private void persistentAndCancelled() throws MPIException {
        IntBuffer out = MPI.newIntBuffer(1);
        IntBuffer in = MPI.newIntBuffer(1);
        Prequest[] ring = {world.sSendInit(out, 1, MPI.INT, next, 3), world.recvInit(in, 1, MPI.INT, previous, 3)};
        for (int round = 0; round < 3; round++) {
            out.put(0, 10 * round + rank);
            Prequest.startAll(ring);
            while (!Request.testAll(ring)) {
                Thread.onSpinWait();
            }
            same(10 * round + previous, in.get(0));
        }
        same(false, ring[0].isNull());
        ring[0].free();
        same(true, ring[0].isNull());
        fails(MPI.ERR_REQUEST, ring[0]::start);

        Request never = receive(in, 0);
        never.cancel();
        same(true, never.waitStatus().isCancelled());
    }

    private void claimsAndStatuses() throws MPIException {
        Message message = new Message();
        Request sent = world.iSend(MPI.newIntBuffer(3).put(2, rank), 3, MPI.INT, next, 4);
        Status status = message.mProbe(previous, 4, world);
        same(null, world.iProbe(previous, 4));
        Datatype pair = Datatype.createContiguous(2, MPI.INT);
        same(new int[] {MPI.UNDEFINED, 3}, new int[] {status.getCount(pair), status.getElements(pair)});
        status.setElements(pair, 4);
        same(new int[] {2, 16}, new int[] {status.getCount(pair), status.getCount(MPI.BYTE)});
        int[] in = new int[3];
        message.mRecv(in, 3, MPI.INT);
        same(previous, in[2]);
        fails(MPI.ERR_REQUEST, () -> message.mRecv(in, 3, MPI.INT));
        message.mProbe(MPI.PROC_NULL, 0, world);
        same(true, message.isNoProc());
        sent.waitFor();
    }

    private Request receive(IntBuffer in, int slot) throws MPIException {
        return self.iRecv(MPI.slice(in, slot), 1, MPI.INT, 0, slot);
    }
}
