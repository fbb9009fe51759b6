package io.jmpi.core.codec;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallSignature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on objects. Each method checks the arguments that all ranks share and encodes this rank's values.
 * It returns the rest of the work, which blocks: the caller runs it, or hands it to another thread.
 */
public final class ObjectCollective<T extends @Nullable Object> {
    private final ObjectCaller caller;
    private final Codec<T> codec;
    private final CallLog log;
    private final int rank;
    private final int size;

    public ObjectCollective(ObjectCaller caller, Codec<T> codec, CallLog log) {
        this.caller = caller;
        this.codec = codec;
        this.log = log;
        rank = caller.context().rank();
        size = caller.context().size();
    }

    @SuppressWarnings("NullAway") // the root's value is a T
    public Supplier<T> bcast(@Nullable T value, int root) {
        Routes routes = routes(root);
        ObjectParcel own = rank == root ? wrap(value) : null;
        return () -> {
            ObjectParcel parcel = routes.spread(own, root);
            routes.finishSends();
            parcel.throwOwnFailure();
            return rank == root ? value : parcel.open(caller, codec);
        };
    }

    public Supplier<List<T>> gather(T value, int root) {
        Routes routes = routes(root);
        ObjectParcel own = wrap(value);
        return () -> {
            if (rank == root) {
                return openAll(routes.receiveFromEach(own));
            }
            routes.send(own, root);
            routes.finishSends();
            own.throwOwnFailure();
            return new ArrayList<>();
        };
    }

    public Supplier<List<T>> allgather(T value) {
        return exchange(Collections.nCopies(size, wrap(value)));
    }

    public Supplier<List<T>> alltoall(List<? extends T> values) {
        return exchange(wrapEach(values));
    }

    private Supplier<List<T>> exchange(List<ObjectParcel> outgoing) {
        Routes routes = routes(0);
        return () -> {
            routes.sendToEach(outgoing);
            List<ObjectParcel> incoming = routes.receiveFromEach(outgoing.get(rank));
            routes.finishSends();
            return openAll(incoming);
        };
    }

    public Supplier<T> scatter(@Nullable List<? extends T> values, int root) {
        Routes routes = routes(root);
        if (rank != root) {
            return () -> routes.receive(root).open(caller, codec);
        }
        List<ObjectParcel> outgoing = wrapEach(values);
        return () -> {
            routes.sendToEach(outgoing);
            routes.finishSends();
            return outgoing.get(rank).open(caller, codec);
        };
    }

    public Supplier<@Nullable T> reduce(T value, BinaryOperator<T> op, int root) {
        caller.require("operator", op);
        Routes routes = routes(root);
        ObjectParcel own = wrap(value);
        return () -> {
            ObjectParcel sum = routes.fold(own, (left, right) -> combine(left, right, op));
            if (rank == 0 && root != 0) {
                routes.send(sum, root);
            }
            ObjectParcel result = rank == root && root != 0 ? routes.receive(0) : sum;
            routes.finishSends();
            sum.throwOwnFailure();
            return rank == root ? result.open(caller, codec) : null;
        };
    }

    public Supplier<T> allreduce(T value, BinaryOperator<T> op) {
        caller.require("operator", op);
        Routes routes = routes(0);
        ObjectParcel own = wrap(value);
        return () -> {
            ObjectParcel sum = routes.fold(own, (left, right) -> combine(left, right, op));
            ObjectParcel result = routes.spread(rank == 0 ? sum : null, 0);
            routes.finishSends();
            sum.throwOwnFailure();
            return result.open(caller, codec);
        };
    }

    /** The operator gets fresh copies, so it may change and return one of them. */
    private ObjectParcel combine(ObjectParcel left, ObjectParcel right, BinaryOperator<T> op) {
        if (left.isNotice() || right.isNotice()) {
            return left.isNotice() ? left : right;
        }
        return ObjectParcel.attempt(caller, () -> wrap(apply(op, left.open(caller, codec), right.open(caller, codec))));
    }

    private T apply(BinaryOperator<T> op, T left, T right) {
        try {
            return op.apply(left, right);
        } catch (Throwable e) {
            throw caller.error(ErrorClass.OP, "the operator threw " + e, e);
        }
    }

    private Routes routes(int root) {
        if (root < 0 || root >= size) {
            throw caller.error(ErrorClass.ROOT, "root " + root + " is not among the ranks 0 to " + (size - 1), null);
        }
        // The blocking and the non-blocking form run the same code, and agree with each other.
        long word = CallSignature.of(caller.name(), root);
        return new Routes(caller, log.add(word, 0, false), CallSignature.shorten(word, 0));
    }

    private ObjectParcel wrap(T value) {
        return ObjectParcel.attempt(caller, () -> ObjectParcel.of(caller, value, codec));
    }

    /** A parcel for each rank. If one value fails, all are notices. */
    private List<ObjectParcel> wrapEach(@Nullable List<? extends T> values) {
        try {
            if (values == null || values.size() != size) {
                String count = values == null ? "is no list of" : "are " + values.size();
                throw caller.error(ErrorClass.COUNT, "there " + count + " values for " + size + " ranks", null);
            }
            List<ObjectParcel> parcels = new ArrayList<>(size);
            for (T value : values) {
                parcels.add(ObjectParcel.of(caller, value, codec));
            }
            return parcels;
        } catch (MpiException e) {
            return Collections.nCopies(size, ObjectParcel.notice(caller, e));
        }
    }

    private List<T> openAll(List<ObjectParcel> parcels) {
        parcels.get(rank).throwOwnFailure();
        List<T> values = new ArrayList<>(size);
        for (ObjectParcel parcel : parcels) {
            values.add(parcel.open(caller, codec));
        }
        return values;
    }
}
