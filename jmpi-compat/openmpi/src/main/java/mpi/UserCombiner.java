package mpi;

import io.jmpi.Combiner;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Hands the runtime's operands to a {@link UserFunction}, in buffers that hold just the elements. */
final class UserCombiner implements Combiner<Object> {
    private final UserFunction function;
    private final Datatype type;
    private final io.jmpi.Datatype<Object> layout;

    UserCombiner(UserFunction function, Datatype type) {
        this.function = function;
        this.type = type;
        layout = type.type();
    }

    @Override
    public void combine(Object left, Object right, int count) {
        long span = (count - 1) * layout.extent()
                + Math.max(layout.extent(), layout.trueLowerBound() + layout.trueExtent());
        int bytes = Math.toIntExact(span);
        try {
            if (left instanceof boolean[] in && right instanceof boolean[] inOut) {
                boolean[] result = Arrays.copyOf(inOut, bytes);
                function.call(Arrays.copyOf(in, bytes), result, count, type);
                System.arraycopy(result, 0, inOut, 0, Math.min(bytes, inOut.length));
            } else {
                byte[] result = bytesOf(right, bytes);
                function.call(wrap(bytesOf(left, bytes)), wrap(result), count, type);
                copy(MemorySegment.ofArray(result), segmentOf(right));
            }
        } catch (MPIException e) {
            throw new MpiException(ErrorClass.OP, "the operator failed: " + e.getMessage(), e);
        }
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    private static byte[] bytesOf(Object operand, int length) {
        byte[] bytes = new byte[length];
        copy(segmentOf(operand), MemorySegment.ofArray(bytes));
        return bytes;
    }

    /** Copies as much as both hold. */
    static void copy(MemorySegment from, MemorySegment to) {
        MemorySegment.copy(from, 0, to, 0, Math.min(from.byteSize(), to.byteSize()));
    }

    static MemorySegment segmentOf(Object operand) {
        return switch (operand) {
            case byte[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case double[] array -> MemorySegment.ofArray(array);
            default -> (MemorySegment) operand;
        };
    }
}
