package mpi;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Window;
import io.jmpi.Window.Promise;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the arguments of {@link Win} into those of {@link Window}. */
@SuppressWarnings("ReferenceEquality") // predefined operators are singletons
final class WinArguments {
    private static final Promise[] NONE = {};

    private WinArguments() {}

    /** Programs claim more than the buffer has on ranks that nobody accesses, so only an access past its end fails. */
    static Buf<?> exposed(Buffer base, int size) {
        Buf<?> whole = Storage.whole(base);
        return whole.slice(0, Math.min(checked(size), whole.count()));
    }

    private static int checked(int size) {
        if (size < 0) {
            throw Errors.of(MPI.ERR_SIZE, "a window's size is negative: " + size);
        }
        return size;
    }

    static int unit(Buf<?> memory, int dispUnit) {
        long bytes = dispUnit * memory.type().size();
        if (bytes < 1 || bytes > Integer.MAX_VALUE) {
            throw Errors.of(MPI.ERR_DISP, dispUnit + " elements cannot be a window's displacement unit");
        }
        return (int) bytes;
    }

    static Window allocate(io.jmpi.Comm comm, Buf<?> sample, int size, int dispUnit, int flavor) {
        long bytes = checked(size) * sample.type().size();
        return switch (flavor) {
            case Win.FLAVOR_PRIVATE -> Window.allocate(comm, bytes, unit(sample, dispUnit));
            case Win.FLAVOR_SHARED -> Window.allocateShared(comm, bytes, unit(sample, dispUnit));
            default -> throw new MpiException(ErrorClass.ARG, flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED");
        };
    }

    static io.jmpi.Op<Object> operator(Op op, Datatype type) {
        return op == MPI.REPLACE ? Window.REPLACE : op == MPI.NO_OP ? Window.NO_OP : op.peer(type);
    }

    /** The target computes in native order, and whether its program reads the result in another is not known here. */
    static Buf<Object> operand(Buffer origin, int count, Datatype type, Op op) {
        if (op != MPI.REPLACE && type.baseSize > 1 && Storage.isForeignBytes(origin)) {
            throw new MpiException(
                    ErrorClass.BUFFER, "accumulating needs a ByteBuffer in native byte order: use MPI.newByteBuffer");
        }
        return type.view(origin, count);
    }

    /** {@link MPI#NO_OP} ignores the origin. */
    static @Nullable Buf<Object> optionalOperand(Buffer origin, int count, Datatype type, Op op) {
        return op == MPI.NO_OP ? null : operand(origin, count, type, op);
    }

    static void lock(Window window, int lockType, int rank, int assertion) {
        if (lockType == MPI.LOCK_EXCLUSIVE) {
            window.lock(rank, promises(assertion));
        } else if (lockType == MPI.LOCK_SHARED) {
            window.lockShared(rank, promises(assertion));
        } else {
            throw Errors.of(MPI.ERR_LOCKTYPE, lockType + " is neither LOCK_EXCLUSIVE nor LOCK_SHARED");
        }
    }

    static Promise[] promises(int assertion) {
        if (assertion == 0) {
            return NONE;
        }
        List<Promise> promises = new ArrayList<>();
        int unknown = assertion;
        for (Promise promise : Promise.values()) {
            if ((assertion & flag(promise)) != 0) {
                promises.add(promise);
                unknown &= ~flag(promise);
            }
        }
        if (unknown != 0) {
            throw Errors.of(MPI.ERR_ASSERT, "the assertion " + assertion + " has unknown flags");
        }
        return promises.toArray(NONE);
    }

    private static int flag(Promise promise) {
        return switch (promise) {
            case NO_CHECK -> MPI.MODE_NOCHECK;
            case NO_STORE -> MPI.MODE_NOSTORE;
            case NO_PUT -> MPI.MODE_NOPUT;
            case NO_PRECEDE -> MPI.MODE_NOPRECEDE;
            case NO_SUCCEED -> MPI.MODE_NOSUCCEED;
        };
    }
}
