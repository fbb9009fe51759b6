package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The body of a program's own {@link Op}, which sets each element of the second operand to {@code first op second}.
 * Override one of the two methods; booleans reach only the one for arrays.
 */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Combines arrays of the datatype's primitive. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(getClass().getName() + " does not override call for arrays");
    }

    /** Combines buffers in native byte order. Unless overridden, it calls the form for arrays. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        MemorySegment memory = MemorySegment.ofBuffer(inOut);
        Object result = arrayOf(memory, datatype);
        call(arrayOf(MemorySegment.ofBuffer(in), datatype), result, count, datatype);
        UserCombiner.copy(UserCombiner.segmentOf(result), memory);
    }

    private static Object arrayOf(MemorySegment memory, Datatype type) {
        int length = (int) (memory.byteSize() / type.baseSize);
        Object array = switch (type.baseType) {
            case Datatype.CHAR -> new char[length];
            case Datatype.SHORT -> new short[length];
            case Datatype.INT -> new int[length];
            case Datatype.LONG -> new long[length];
            case Datatype.FLOAT -> new float[length];
            case Datatype.DOUBLE -> new double[length];
            default -> new byte[(int) memory.byteSize()];
        };
        UserCombiner.copy(memory, UserCombiner.segmentOf(array));
        return array;
    }
}
