package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operator for reductions: one of {@link MPI}'s, or a program's own. */
public final class Op implements Freeable {
    /** Null for a program's own, and for those that only windows take. */
    private final io.jmpi.@Nullable Op<Object> predefined;

    private final @Nullable UserFunction function;
    private final boolean commute;
    private boolean freed;

    Op(io.jmpi.@Nullable Op<Object> predefined) {
        this.predefined = predefined;
        function = null;
        commute = true;
    }

    /** An associative operator. Unless it commutes, operands combine in ascending rank order. */
    public Op(UserFunction function, boolean commute) {
        predefined = null;
        this.function = Objects.requireNonNull(function);
        this.commute = commute;
    }

    /** Whether the order of its operands does not matter. */
    public boolean isCommutative() {
        return commute;
    }

    @Override
    public void free() throws MPIException {
        if (function == null || freed) {
            throw Errors.fail(new MpiException(ErrorClass.OP, "the operator is predefined or has been freed"));
        }
        freed = true;
    }

    /** Whether it has been freed. */
    public boolean isNull() {
        return freed;
    }

    io.jmpi.Op<Object> peer(Datatype type) {
        return predefined == null ? own(type) : predefined;
    }

    private io.jmpi.Op<Object> own(Datatype type) {
        if (function == null) {
            throw new MpiException(ErrorClass.OP, "REPLACE and NO_OP work only on windows");
        }
        if (freed) {
            throw new MpiException(ErrorClass.OP, "the operator has been freed");
        }
        io.jmpi.Op<Object> op = io.jmpi.Op.of(type.type(), new UserCombiner(function, type));
        return commute ? op.commutative() : op;
    }
}
