package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.datatype.Overlap;
import io.jmpi.datatype.Packer;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of one communicator's calls, before anything is sent. */
final class Arguments {
    private final int rank;
    private final int size;

    /** A plain field: a close that races with a call is the program's own fault. */
    private boolean closed;

    Arguments(int rank, int size) {
        this.rank = rank;
        this.size = size;
    }

    void close() {
        closed = true;
    }

    MpiException error(ErrorClass errorClass, String operation, String detail) {
        return new MpiException(errorClass, operation, rank, -1, detail, null);
    }

    void open(String operation) {
        if (closed) {
            throw error(ErrorClass.COMM, operation, "the communicator is closed");
        }
    }

    void destination(String operation, int dest, int tag) {
        if (closed || (dest | tag) < 0 || dest >= size) {
            checkAddress(operation, dest, tag, false);
        }
    }

    void source(String operation, int source, int tag) {
        if (closed || (source | tag) < 0 || source >= size) {
            checkAddress(operation, source, tag, true);
        }
    }

    private void checkAddress(String operation, int peer, int tag, boolean wildcards) {
        open(operation);
        if (peer >= size || peer < Comm.PROC_NULL || (peer == Comm.ANY_SOURCE && !wildcards)) {
            throw outside(ErrorClass.RANK, operation, wildcards ? "source" : "destination", peer, size);
        }
        if (tag < (wildcards ? Comm.ANY_TAG : 0)) {
            throw error(ErrorClass.TAG, operation, "tag " + tag + " is negative");
        }
    }

    void root(String operation, int root) {
        if (root < 0 || root >= size) {
            throw outside(ErrorClass.ROOT, operation, "root", root, size);
        }
    }

    void rank(String operation, String role, int value, int ranks) {
        if (value < 0 || value >= ranks) {
            throw outside(ErrorClass.RANK, operation, role, value, ranks);
        }
    }

    private MpiException outside(ErrorClass errorClass, String operation, String role, int value, int ranks) {
        return error(errorClass, operation, role + " " + value + " is not among the ranks 0 to " + (ranks - 1));
    }

    <T> T present(String operation, @Nullable T buffer) {
        if (buffer == null) {
            throw error(ErrorClass.BUFFER, operation, "a buffer that this rank needs is null");
        }
        return buffer;
    }

    <A> BufView<A> view(String operation, @Nullable Buf<A> buffer) {
        return (BufView<A>) present(operation, buffer);
    }

    /** Checks a base, and tells whether it is confined to this thread. */
    boolean isConfined(String operation, Object base, boolean written) {
        return !base.getClass().isArray() && checkSegment(operation, base, written);
    }

    private boolean checkSegment(String operation, Object base, boolean written) {
        String problem = Buffers.problem(base, written);
        if (problem != null) {
            throw error(ErrorClass.BUFFER, operation, problem);
        }
        return Buffers.isConfined(base);
    }

    /** For an operation that any thread may move along. */
    void shared(String operation, Object base, boolean written) {
        if (isConfined(operation, base, written)) {
            throw error(
                    ErrorClass.BUFFER,
                    operation,
                    "a confined segment works only in blocking calls; use Comm.newArena() or Arena.ofShared()");
        }
    }

    <A> BufView<A> sharedView(String operation, @Nullable Buf<A> buffer, boolean written) {
        BufView<A> view = written ? target(operation, buffer) : view(operation, buffer);
        shared(operation, view.base(), written);
        return view;
    }

    /** Checks a view, and returns it or a stand-in that any thread may touch. Only a blocking call can have one. */
    <A> BufView<A> reachable(String operation, BufView<A> view, boolean written, boolean blocking) {
        if (!blocking) {
            shared(operation, view.base(), written);
        }
        return isConfined(operation, view.base(), written) ? Staging.copyOf(view) : view;
    }

    /** Whether a message is an array with a plain address, and so would pass every check. */
    boolean isPlain(@Nullable Buf<?> buffer, int peer, int tag) {
        return buffer instanceof BufView<?> view
                && !closed
                && (peer | tag) >= 0
                && peer < size
                && view.base().getClass().isArray();
    }

    /** All checks of a send or a receive that returns a request. */
    BufView<?> message(String operation, @Nullable Buf<?> buffer, boolean received, int peer, int tag) {
        checkAddress(operation, peer, tag, received);
        return sharedView(operation, buffer, received);
    }

    void sameType(String operation, BufView<?> a, BufView<?> b) {
        boolean mixed = a.type().isMixed() && b.type().isMixed() && a.bytes() > 0 && b.bytes() > 0;
        if (mixed
                ? a.type().signature() != b.type().signature()
                : a.type().code() != b.type().code()) {
            throw error(ErrorClass.TYPE, operation, "one buffer holds " + a.type() + " and the other " + b.type());
        }
    }

    <A> BlocksView<A> blocks(String operation, @Nullable Blocks<A> blocks) {
        BlocksView<A> view = (BlocksView<A>) present(operation, blocks);
        if (view.byteCounts().length != size) {
            throw error(
                    ErrorClass.COUNT,
                    operation,
                    "there are " + view.byteCounts().length + " blocks for " + size + " ranks");
        }
        return view;
    }

    /** The elements of each of so many equal blocks. */
    long blockCount(String operation, BufView<?> all, int blocks, String owners) {
        if (all.count() % blocks != 0) {
            throw error(
                    ErrorClass.COUNT,
                    operation,
                    all.count() + " elements do not divide among " + blocks + " " + owners);
        }
        return all.count() / blocks;
    }

    void packed(String operation, BlocksView<?> blocks) {
        long end = 0;
        for (int member = 0; member < blocks.byteCounts().length; member++) {
            if (blocks.byteOffsets()[member] != end) {
                throw error(ErrorClass.COUNT, operation, "block " + member + " does not follow the one before");
            }
            end += blocks.byteCounts()[member];
        }
    }

    Reduction reduction(String operation, Op<?> op, BufView<?> data) {
        Reduction reduction = Reduction.of(op, data.type());
        if (reduction == null) {
            throw error(ErrorClass.OP, operation, op + " is not defined on " + data.type() + " elements");
        }
        return reduction;
    }

    /** For a call that has a result too, unless that is {@link Collectives#NONE}. */
    Reduction reduction(String operation, Op<?> op, BufView<?> data, BufView<?> result) {
        if (result.bytes() > 0 && !Reduction.treatsAlike(op, data.type(), result.type())) {
            throw error(
                    ErrorClass.TYPE, operation, "one buffer holds " + data.type() + " and the other " + result.type());
        }
        return reduction(operation, op, data);
    }

    /** A view that the call writes. */
    <A> BufView<A> target(String operation, @Nullable Buf<A> buffer) {
        BufView<A> view = view(operation, buffer);
        if (view.base() instanceof Packer) {
            refuseRepeats(operation, Overlap.within(view));
        }
        return view;
    }

    /** Blocks that the call writes. */
    <A> BlocksView<A> targets(String operation, @Nullable Blocks<A> blocks) {
        BlocksView<A> view = blocks(operation, blocks);
        refuseRepeats(operation, Overlap.within(view));
        return view;
    }

    void disjoint(String operation, BufView<?> a, BufView<?> b) {
        refuseSharing(operation, Overlap.between(a, b));
    }

    void disjoint(String operation, BufView<?> view, BlocksView<?> blocks) {
        refuseSharing(operation, Overlap.between(view, blocks));
    }

    void disjoint(String operation, BlocksView<?> a, BlocksView<?> b) {
        refuseSharing(operation, Overlap.between(a, b));
    }

    /** Only the views that are read may share bytes, and only with each other. */
    void disjoint(String operation, List<BufView<?>> read, List<BufView<?>> written) {
        refuseSharing(operation, Overlap.between(read, written));
        refuseRepeats(operation, Overlap.within(written));
    }

    /** The two buffers of a sendrecv, of which one is not used if its peer is PROC_NULL. */
    void disjoint(BufView<?> outgoing, int dest, BufView<?> incoming, int source) {
        if (dest != Comm.PROC_NULL && source != Comm.PROC_NULL) {
            disjoint("sendrecv", outgoing, incoming);
        }
    }

    private void refuseSharing(String operation, boolean overlap) {
        if (overlap) {
            throw error(ErrorClass.BUFFER, operation, "the two buffers overlap; pass one buffer to work in place");
        }
    }

    private void refuseRepeats(String operation, boolean overlap) {
        if (overlap) {
            throw error(ErrorClass.BUFFER, operation, Overlap.WITHIN);
        }
    }
}
