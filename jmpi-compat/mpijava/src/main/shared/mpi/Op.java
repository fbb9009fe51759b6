package mpi;

import io.jmpi.Buf;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The operator of a reduction. */
public class Op {
    /** The number of a predefined operator. */
    public int opCode;

    private final io.jmpi.@Nullable Op<Object> predefined;
    private final @Nullable User_function function;
    private final boolean commutes;

    /** A program's own operator. Unless it commutes, operands combine in rank order. */
    public Op(User_function function, boolean commute) throws MPIException {
        this(function, commute, 0);
    }

    /** As {@link #Op(User_function, boolean)}, with a value for {@link #opCode}. */
    public Op(User_function function, boolean commute, int opCode) throws MPIException {
        this.function = Errors.required(function, "function");
        this.opCode = opCode;
        commutes = commute;
        predefined = null;
    }

    Op(io.jmpi.Op<Object> predefined, int opCode) {
        this.predefined = predefined;
        this.opCode = opCode;
        function = null;
        commutes = true;
    }

    /** There is nothing to release. */
    public void free() throws MPIException {}

    /** As {@link #free()}. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // programs call it; the JVM ignores an empty one
    public void finalize() throws MPIException {}

    boolean commutes() {
        return commutes;
    }

    /** The view of primitives whose elements are this operator's operands. */
    Buf<Object> operands(Region data) {
        if (predefined == null) {
            return data.items();
        }
        return predefined.equals(io.jmpi.Op.MINLOC) || predefined.equals(io.jmpi.Op.MAXLOC) ? data.pairs() : data.buf();
    }

    io.jmpi.Op<Object> onPrimitives(Datatype type) {
        if (predefined != null) {
            return predefined;
        }
        User_function code = Errors.required(function, "function");
        io.jmpi.Op<Object> op =
                io.jmpi.Op.of(type.map.type(), (left, right, count) -> code.Call(left, 0, right, 0, count, type));
        return commutes ? op.commutative() : op;
    }

    /** The function gets arrays of the program's own class, laid out as the type says, since it casts them. */
    BinaryOperator<Object[]> onObjects(Region like, Datatype type) {
        User_function code = function;
        if (code == null) {
            throw Errors.of("the predefined operators do not apply to MPI.OBJECT");
        }
        return (left, right) -> {
            Region in = like.blank();
            Region inout = like.blank();
            in.store(left);
            inout.store(right);
            code.Call(in.array(), in.offset(), inout.array(), inout.offset(), like.count(), type);
            return inout.objects();
        };
    }
}
