package io.jmpi.compat.openmpi.objects;

import static io.jmpi.compat.openmpi.objects.Expect.equal;
import static io.jmpi.compat.openmpi.objects.Expect.fails;

import java.nio.ByteBuffer;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;

/** Files: modes, views, pointers and split collectives. */
final class FileChecks {
    private FileChecks() {}

    static void run(int rank, String folder) throws MPIException {
        String name = folder + "/data";
        fails(MPI.ERR_NO_SUCH_FILE, () -> new File(MPI.COMM_WORLD, name, MPI.MODE_RDONLY));
        fails(MPI.ERR_AMODE, () -> new File(MPI.COMM_WORLD, name, MPI.MODE_RDONLY | MPI.MODE_CREATE));

        File file = new File(MPI.COMM_WORLD, name, MPI.MODE_RDWR | MPI.MODE_CREATE | MPI.MODE_EXCL);
        fails(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, MPI.INT, MPI.INT, "other"));
        file.setView(0, MPI.INT, MPI.INT, "external32");
        int[] mine = {rank + 1};
        file.writeOrderedBegin(mine, 1, MPI.INT);
        equal(1, file.writeOrderedEnd(mine).getCount(MPI.INT));
        fails(MPI.ERR_REQUEST, () -> file.writeOrderedEnd(mine));
        file.writeShared(new int[] {9}, 1, MPI.INT);
        file.seekShared(-6, MPI.SEEK_CUR);
        equal(2L, file.getPositionShared());
        file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "external32");
        equal(8L, file.getView().getDisp());
        int[] read = new int[8];
        equal(6, file.readAtAll(0, read, 8, MPI.INT).getCount(MPI.INT));
        equal(new int[] {3, 4, 9, 9, 9, 9, 0, 0}, read);
        file.close();
        fails(MPI.ERR_FILE, file::getSize);

        File again = new File(MPI.COMM_WORLD, name, MPI.MODE_RDONLY | MPI.MODE_APPEND | MPI.MODE_DELETE_ON_CLOSE);
        equal(new long[] {32, 32}, new long[] {again.getPosition(), again.getPositionShared()});
        again.seek(-28, MPI.SEEK_END);
        ByteBuffer bytes = MPI.newByteBuffer(4);
        again.iRead(bytes, 4, MPI.BYTE).waitFor();
        equal((byte) 2, bytes.get(3));
        again.close();
        MPI.COMM_WORLD.barrier();
        fails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name));
    }
}
