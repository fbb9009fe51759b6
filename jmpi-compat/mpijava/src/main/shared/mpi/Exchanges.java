package mpi;

import io.jmpi.Buf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The collectives that move blocks. The root's side is null elsewhere, and one array may be both sides. */
final class Exchanges {
    private Exchanges() {}

    /** For primitives. */
    static void bcast(io.jmpi.Comm comm, Region data, int root) {
        if (!data.repeats()) {
            comm.bcast(data.buf(), root);
            return;
        }
        Region flat = data.flatBlank(data.elements());
        data.gather(flat.array());
        comm.bcast(flat.buf(), root);
        data.scatter(flat.array(), flat.count());
    }

    static void gather(io.jmpi.Comm comm, Region block, @Nullable Parts all, int root) {
        if (!block.holdsObjects()) {
            comm.gatherv(block.buf(), all == null ? null : all.blocks(null), root);
            return;
        }
        List<Object[]> gathered = comm.gatherObjects(block.objects(), root, new Serializer());
        if (all != null) {
            all.store(gathered);
        }
    }

    static void scatter(io.jmpi.Comm comm, @Nullable Parts all, Region block, int root) {
        if (block.holdsObjects()) {
            block.store(comm.<Object[]>scatterObjects(all == null ? null : all.objects(), root, new Serializer()));
        } else {
            comm.scatterv(all == null ? null : all.blocks(block.array()), block.buf(), root);
        }
    }

    static void allgather(io.jmpi.Comm comm, Region block, Parts all) {
        if (block.holdsObjects()) {
            all.store(comm.allgatherObjects(block.objects(), new Serializer()));
        } else {
            comm.allgatherv(block.buf(), all.blocks(null));
        }
    }

    static void alltoall(io.jmpi.Comm comm, Parts outgoing, Parts incoming, Object written) {
        if (outgoing.part(0).holdsObjects()) {
            incoming.store(comm.<Object[]>alltoallObjects(outgoing.objects(), new Serializer()));
        } else {
            comm.alltoallv(outgoing.blocks(written), incoming.blocks(null));
        }
    }

    /** A parcel travels whole whatever the count, so its length goes first. An array takes as much of it as its count says. */
    static void bcastPacked(io.jmpi.Comm comm, Region data, @Nullable Parcel parcel, int root) {
        int whole = comm.bcastInt(parcel != null && data.offset() == 0 ? parcel.bytesToSend(data.count()) : -1, root);
        if (comm.rank() == root) {
            comm.bcast(
                    parcel == null || whole < 0
                            ? data.buf()
                            : Buf.of(parcel.room(whole)).slice(0, whole),
                    root);
            return;
        }
        byte[] bytes = new byte[whole < 0 ? data.count() : whole];
        comm.bcast(bytes, root);
        if (parcel == null) {
            data.scatter(bytes, Math.min(bytes.length, data.count()));
        } else {
            System.arraycopy(bytes, 0, parcel.room((long) data.offset() + bytes.length), data.offset(), bytes.length);
            parcel.filled(data.offset() + bytes.length);
        }
    }
}
