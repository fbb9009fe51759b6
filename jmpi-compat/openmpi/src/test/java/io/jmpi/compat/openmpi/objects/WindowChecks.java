package io.jmpi.compat.openmpi.objects;

import static io.jmpi.compat.openmpi.objects.Expect.equal;
import static io.jmpi.compat.openmpi.objects.Expect.fails;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** Windows under each kind of epoch. */
final class WindowChecks {
    private WindowChecks() {}

    static void run(int rank) throws MPIException {
        IntBuffer memory = MPI.newIntBuffer(4);
        Win win = new Win(memory, 4, 2, MPI.INFO_NULL, MPI.COMM_WORLD);
        win.setErrhandler(MPI.ERRORS_RETURN);
        equal(new Object[] {16, 8}, new Object[] {win.getAttr(MPI.WIN_SIZE), win.getAttr(MPI.WIN_DISP_UNIT)});
        IntBuffer mine = MPI.newIntBuffer(1).put(0, rank + 1);
        IntBuffer fetched = MPI.newIntBuffer(1);
        int next = (rank + 1) % 4;

        win.fence(MPI.MODE_NOPRECEDE);
        win.put(mine, 1, MPI.INT, next, 1, 1, MPI.INT);
        win.accumulate(mine, 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
        ByteBuffer foreign = ByteBuffer.allocateDirect(4).order(ByteOrder.BIG_ENDIAN);
        String message = fails(MPI.ERR_BUFFER, () -> win.accumulate(foreign, 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM));
        equal(true, message.contains("byte order"));
        win.fence(MPI.MODE_NOSUCCEED);
        equal((rank + 3) % 4 + 1, memory.get(2));

        win.lock(MPI.LOCK_SHARED, 0, 0);
        win.fetchAndOp(mine, fetched, MPI.INT, 0, 0, MPI.NO_OP);
        win.unlock(0);
        equal(10, fetched.get(0));
        win.lockAll(0);
        win.compareAndSwap(MPI.newIntBuffer(1).put(0, -1), mine, fetched, MPI.INT, next, 1);
        win.flush(next);
        equal(rank + 1, fetched.get(0));
        win.rGet(fetched, 1, MPI.INT, next, 1, 1, MPI.INT).waitFor();
        equal(-1, fetched.get(0));
        win.unlockAll();
        MPI.COMM_WORLD.barrier();

        Group partner = win.getGroup().incl(new int[] {rank ^ 1});
        win.post(partner, 0);
        win.start(partner, 0);
        win.accumulate(mine, 1, MPI.INT, rank ^ 1, 0, 1, MPI.INT, MPI.REPLACE);
        win.complete();
        win.waitFor();
        equal((rank ^ 1) + 1, memory.get(0));

        fails(MPI.ERR_LOCKTYPE, () -> win.lock(-5, 0, 0));
        Info info = new Info();
        info.set("no_locks", "true");
        win.setInfo(info);
        fails(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_SHARED, 0, 0));
        win.free();
        fails(MPI.ERR_WIN, win::sync);
        otherKinds(mine);
    }

    private static void otherKinds(IntBuffer mine) throws MPIException {
        Win allocated = new Win(3, 1, MPI.INFO_NULL, MPI.COMM_WORLD, MPI.newLongBuffer(0), Win.FLAVOR_SHARED);
        equal(24, allocated.getAttr(MPI.WIN_SIZE));
        allocated.free();

        Win overstated = new Win(mine, 9, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
        equal(4, overstated.getAttr(MPI.WIN_SIZE));
        overstated.free();

        Win dynamic = new Win(MPI.INFO_NULL, MPI.COMM_WORLD);
        dynamic.setErrhandler(MPI.ERRORS_RETURN);
        dynamic.attach(mine, 1);
        dynamic.detach(mine);
        fails(MPI.ERR_BASE, () -> dynamic.detach(mine));
        dynamic.free();
    }
}
