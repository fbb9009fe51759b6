package io.jmpi.core.window;

import io.jmpi.Datatype;
import io.jmpi.Op;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.NumberTypes;
import io.jmpi.datatype.Runs;
import io.jmpi.spi.PredefinedOp;
import io.jmpi.spi.WindowOps;
import java.util.Objects;

/**
 * An operator with its element type, as the number that an {@link Order} carries. From the lowest byte up, that holds
 * the operator, the type, and for a pair the type of its index.
 */
final class Operators {
    static final int REPLACE = -1;
    static final int NO_OP = -2;
    static final int UNDEFINED = -3;

    private static final PredefinedOp[] PREDEFINED = PredefinedOp.values();

    /** Added to the code of a type whose primitives are the parts of complex numbers. */
    private static final int COMPLEX = ElementType.CODES;

    private Operators() {}

    /** UNDEFINED too for a program's own operator, which the target does not have. */
    @SuppressWarnings("EnumOrdinal") // all ranks run the same jmpi
    static int code(Op<?> op, ElementType<?> type) {
        if (!(op instanceof PredefinedOp predefined)) {
            return WindowOps.REPLACE.equals(op) ? REPLACE : WindowOps.NO_OP.equals(op) ? NO_OP : UNDEFINED;
        }
        if (Reduction.of(op, type) == null) {
            return UNDEFINED;
        }
        if (!takesPairs(predefined)) {
            return predefined.ordinal() | (type.code() + (type.isComplex() ? COMPLEX : 0)) << 8;
        }
        ElementType<?> value = new Runs(type, 0).primitive();
        return predefined.ordinal()
                | value.code() << 8
                | new Runs(type, value.size()).primitive().code() << 16;
    }

    static Reduction reduction(int code) {
        PredefinedOp op = PREDEFINED[code & 0xff];
        Datatype<?> type = takesPairs(op) ? Datatype.pair(value(code), index(code)) : value(code);
        return Objects.requireNonNull(Reduction.of(op, (ElementType<?>) type));
    }

    /** The bytes that the operator must get in one piece. */
    static int operandBytes(int code) {
        return code < 0
                ? 1
                : (int) (value(code).size()
                        + (takesPairs(PREDEFINED[code & 0xff]) ? index(code).size() : 0));
    }

    private static boolean takesPairs(PredefinedOp op) {
        return op == PredefinedOp.MINLOC || op == PredefinedOp.MAXLOC;
    }

    private static ElementType<?> value(int code) {
        int type = (code >> 8) & 0xff;
        return type < COMPLEX
                ? ElementType.ALL.get(type)
                : type - COMPLEX == ElementType.FLOAT.code() ? NumberTypes.COMPLEX_FLOAT : NumberTypes.COMPLEX_DOUBLE;
    }

    private static ElementType<?> index(int code) {
        return ElementType.ALL.get(code >> 16);
    }
}
