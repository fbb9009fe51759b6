package mpi;

import io.jmpi.MpiException;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The reductions of {@link MPI#OBJECT}.
 *
 * <p>MPJ Express hands the operator the caller's own objects to accumulate into, and programs read the result there.
 * That is matched where the result was to replace them anyway, and where it keeps the order of the operands.
 */
final class ObjectReductions {
    /** What a rank contributes if it adds its own objects last, or spreads if it has no result. */
    private static final Object[] NOTHING = {};

    private ObjectReductions() {}

    /** The result is null except at the root. */
    static void reduce(io.jmpi.Comm comm, Region data, @Nullable Region result, Datatype type, Op op, int root) {
        BinaryOperator<Object[]> function = op.onObjects(data, type);
        BinaryOperator<Object[]> combiner =
                (left, right) -> left.length == 0 ? right : right.length == 0 ? left : function.apply(left, right);
        Object[] own = data.objects();
        boolean ownLast = result != null && op.commutes() && accumulatesIn(own, result);
        Object[] combined = comm.reduceObject(ownLast ? NOTHING : own, combiner, root, new Serializer());
        if (result != null && combined != null) {
            result.store(ownLast ? combiner.apply(combined, own) : combined);
        }
    }

    static void allreduce(io.jmpi.Comm comm, Region data, Region result, Datatype type, Op op) {
        BinaryOperator<Object[]> function = op.onObjects(data, type);
        if (!Dialect.ACCUMULATES_IN_OWN_OBJECTS || !op.commutes()) {
            result.store(comm.allreduceObject(data.objects(), function, new Serializer()));
            return;
        }
        boolean first = comm.rank() == 0;
        try {
            reduce(comm, data, first ? result : null, type, op, 0);
        } catch (RuntimeException | Error e) {
            // The other ranks wait in the broadcast, and the program may catch this failure.
            try {
                comm.bcastObject(NOTHING, 0, new Serializer());
            } catch (MpiException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        Object[] total = comm.bcastObject(first ? result.objects() : NOTHING, 0, new Serializer());
        if (total.length < result.elements()) {
            throw Errors.of("Allreduce gave " + total.length + " of " + result.elements()
                    + " objects: it failed on rank 0, or the counts differ");
        }
        if (!first) {
            result.store(total);
        }
    }

    static void scan(io.jmpi.Comm comm, Region data, Region result, Datatype type, Op op) {
        BinaryOperator<Object[]> function = op.onObjects(data, type);
        Object[] own = data.objects();
        List<Object[]> all = comm.allgatherObjects(own, new Serializer());
        Object[] combined = accumulatesIn(own, result) ? own : all.get(comm.rank());
        if (comm.rank() > 0) {
            Object[] before = all.get(0);
            for (int rank = 1; rank < comm.rank(); rank++) {
                before = function.apply(before, all.get(rank));
            }
            combined = function.apply(before, combined);
        }
        result.store(combined);
    }

    /** Objects that are only sent stay as they are, so the result's array must hold the very same ones. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean accumulatesIn(Object[] own, Region result) {
        if (!Dialect.ACCUMULATES_IN_OWN_OBJECTS) {
            return false;
        }
        Object[] replaced = result.objects();
        for (int i = 0; i < own.length; i++) {
            if (own[i] != replaced[i]) {
                return false;
            }
        }
        return true;
    }
}
