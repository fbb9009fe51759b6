package io.jmpi.core.window;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Buffers;
import io.jmpi.datatype.Overlap;
import io.jmpi.datatype.Packer;
import io.jmpi.datatype.Runs;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of one window's calls, before anything is touched or sent. */
final class Checks {
    private final int rank;
    private final Target[] targets;

    /** A plain field: a close that races with a call is the program's own fault. */
    boolean closed;

    Checks(int rank, Target[] targets) {
        this.rank = rank;
        this.targets = targets;
    }

    MpiException error(ErrorClass errorClass, String name, int peer, String detail) {
        return new MpiException(errorClass, name, rank, peer, detail, null);
    }

    void open(String name) {
        if (closed) {
            throw error(ErrorClass.WIN, name, -1, "the window is closed");
        }
    }

    Target target(String name, int target) {
        open(name);
        if (target < 0 || target >= targets.length) {
            String detail = "target " + target + " is not among the ranks 0 to " + (targets.length - 1);
            throw error(ErrorClass.RANK, name, -1, detail);
        }
        return targets[target];
    }

    BufView<?> view(String name, @Nullable Buf<?> buffer, boolean written) {
        if (buffer == null) {
            throw error(ErrorClass.BUFFER, name, -1, "a buffer is null");
        }
        BufView<?> view = (BufView<?>) buffer;
        String problem = Buffers.problem(view.base(), written);
        if (problem != null) {
            throw error(ErrorClass.BUFFER, name, -1, problem);
        }
        if (written && view.base() instanceof Packer && Overlap.within(view)) {
            throw error(ErrorClass.BUFFER, name, -1, Overlap.WITHIN);
        }
        return view;
    }

    void disjoint(String name, @Nullable BufView<?> operand, BufView<?> result) {
        if (operand != null && Overlap.between(operand, result)) {
            throw error(ErrorClass.BUFFER, name, -1, "the result's buffer overlaps an operand's");
        }
    }

    /** For memory that other threads will read and write. */
    BufView<?> exposable(String name, @Nullable Buf<?> memory) {
        BufView<?> view = view(name, memory, true);
        if (Buffers.isConfined(view.base())) {
            String detail = "a confined segment cannot be a window's memory; use Comm.newArena() or Arena.ofShared()";
            throw error(ErrorClass.BUFFER, name, -1, detail);
        }
        // The part would hold the elements without their gaps, but an access of the same type steps over gaps.
        if (view.base() instanceof Packer && view.type().size() != view.type().extent()) {
            String detail = "a window is plain bytes, but " + view.type() + " has gaps; expose the memory under it, "
                    + "as in create(comm, Buf.of(segment, Datatype.BYTE), "
                    + view.type().extent() + ")";
            throw error(ErrorClass.TYPE, name, -1, detail);
        }
        if (view.bytes() > 0 && view.type().size() == view.type().extent() && !isInOrder(view.type())) {
            String detail = "a window is plain bytes, but " + view.type()
                    + " moves its elements; expose the memory under it, and give the type to the accesses";
            throw error(ErrorClass.TYPE, name, -1, detail);
        }
        return view;
    }

    /** A part holds the data in the order of a message, and an access of the same type would move it once more. */
    private static boolean isInOrder(Datatype<?> type) {
        if (Runs.isContiguous(type)) {
            return type.trueLowerBound() == 0;
        }
        for (Runs runs = new Runs(type, 0); runs.position() < type.size(); runs.advance(runs.length())) {
            if (runs.displacement() != runs.position()) {
                return false;
            }
        }
        return true;
    }

    /** The byte at which an access starts. It touches from {@code low} to before {@code high}, counted from there. */
    long start(String name, Target target, long displacement, long low, long high) {
        long start = displacement * target.unit;
        boolean overflow = Math.multiplyHigh(displacement, target.unit) != 0;
        if (overflow || start < 0 || low < -start || high > target.bytes - start) {
            throw outside(name, target, displacement, high - low);
        }
        return start;
    }

    private MpiException outside(String name, Target target, long displacement, long span) {
        return error(
                ErrorClass.RMA_RANGE,
                name,
                target.rank,
                span + " bytes at displacement " + displacement + " (in units of " + target.unit
                        + " bytes) lie outside the target's "
                        + (target.bytes == Long.MAX_VALUE ? "memory" : target.bytes + " bytes"));
    }
}
