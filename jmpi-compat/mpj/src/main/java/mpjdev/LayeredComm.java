package mpjdev;

import java.util.function.Supplier;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpjbuf.Buffer;
import org.jspecify.annotations.Nullable;

/** Passes each call on to a communicator of the package {@code mpi}. */
final class LayeredComm extends Comm {
    /** Asked at each call, because a program may touch {@link MPJDev} before there is a world. */
    private final Supplier<Intracomm> comm;

    LayeredComm(Supplier<Intracomm> comm) {
        this.comm = comm;
    }

    @Override
    public int id() {
        return comm.get().Rank();
    }

    @Override
    public int size() {
        return comm.get().Size();
    }

    @Override
    public void barrier() {
        run(comm.get()::Barrier);
    }

    @Override
    public void send(Buffer buffer, int dest, int tag, boolean pt2pt) {
        isend(buffer, dest, tag, pt2pt).iwait();
    }

    @Override
    public Request isend(Buffer buffer, int dest, int tag, boolean pt2pt) {
        return start(pt2pt, () -> comm.get().Isend(buffer, 0, 0, MPI.PACKED, dest, tag), null);
    }

    @Override
    public void ssend(Buffer buffer, int dest, int tag, boolean pt2pt) {
        issend(buffer, dest, tag, pt2pt).iwait();
    }

    @Override
    public Request issend(Buffer buffer, int dest, int tag, boolean pt2pt) {
        return start(pt2pt, () -> comm.get().Issend(buffer, 0, 0, MPI.PACKED, dest, tag), null);
    }

    @Override
    public Status recv(Buffer buffer, int source, int tag, boolean pt2pt) {
        return irecv(buffer, source, tag, null, pt2pt).iwait();
    }

    @Override
    public Request irecv(Buffer buffer, int source, int tag, @Nullable Status status, boolean pt2pt) {
        return start(pt2pt, () -> comm.get().Irecv(buffer, 0, 0, MPI.PACKED, source, tag), status);
    }

    @Override
    public Status probe(int source, int tag) {
        return get(() -> comm.get().Probe(source, tag));
    }

    @Override
    public @Nullable Status iprobe(int source, int tag) {
        return LayeredComm.<@Nullable Status>get(() -> comm.get().Iprobe(source, tag));
    }

    @Override
    public @Nullable Comm create(int[] ranks) {
        return of(() -> comm.get().Create(comm.get().Group().Incl(ranks)));
    }

    @Override
    public @Nullable Comm split(int color, int key) {
        return of(() -> comm.get().Split(color, key));
    }

    @Override
    public void free() {
        run(comm.get()::Free);
    }

    private static @Nullable Comm of(Supplier<@Nullable Intracomm> maker) {
        Intracomm part = get(maker);
        return part == null ? null : new LayeredComm(() -> part);
    }

    private static Request start(boolean pt2pt, Supplier<mpi.Request> starter, @Nullable Status status) {
        if (!pt2pt) {
            throw new MPJDevException("pt2pt must be true: the messages of collectives are private");
        }
        return new Request(get(starter), status);
    }

    static void run(Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            throw new MPJDevException(e);
        }
    }

    static <T extends @Nullable Object> T get(Supplier<T> call) {
        try {
            return call.get();
        } catch (MPIException e) {
            throw new MPJDevException(e);
        }
    }
}
