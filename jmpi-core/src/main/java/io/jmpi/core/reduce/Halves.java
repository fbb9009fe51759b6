package io.jmpi.core.reduce;

import io.jmpi.BFloat16;
import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;

/** Converts between the floats of 16 bits and {@code float}. Offsets are in bytes of their bases. */
public final class Halves {
    private Halves() {}

    public static void widen(
            ElementType<?> type, Object from, long fromOffset, Object floats, long floatsOffset, long count) {
        short[] halves =
                (short[]) Block.ofThisThread(ElementType.SHORT, Block.LEFT).array();
        float[] wide =
                (float[]) Block.ofThisThread(ElementType.FLOAT, Block.LEFT).array();
        for (long done = 0; done < count; done += Block.ELEMENTS) {
            int length = (int) Math.min(Block.ELEMENTS, count - done);
            Memory.copy(from, fromOffset + done * Short.BYTES, halves, 0, (long) length * Short.BYTES);
            if (type.code() == ElementType.FLOAT16.code()) {
                for (int i = 0; i < length; i++) wide[i] = Float.float16ToFloat(halves[i]);
            } else {
                for (int i = 0; i < length; i++) wide[i] = BFloat16.toFloat(halves[i]);
            }
            Memory.copy(wide, 0, floats, floatsOffset + done * Float.BYTES, (long) length * Float.BYTES);
        }
    }

    public static void narrow(
            ElementType<?> type, Object floats, long floatsOffset, Object to, long toOffset, long count) {
        short[] halves =
                (short[]) Block.ofThisThread(ElementType.SHORT, Block.LEFT).array();
        float[] wide =
                (float[]) Block.ofThisThread(ElementType.FLOAT, Block.LEFT).array();
        for (long done = 0; done < count; done += Block.ELEMENTS) {
            int length = (int) Math.min(Block.ELEMENTS, count - done);
            Memory.copy(floats, floatsOffset + done * Float.BYTES, wide, 0, (long) length * Float.BYTES);
            if (type.code() == ElementType.FLOAT16.code()) {
                for (int i = 0; i < length; i++) halves[i] = Float.floatToFloat16(wide[i]);
            } else {
                for (int i = 0; i < length; i++) halves[i] = BFloat16.fromFloat(wide[i]);
            }
            Memory.copy(halves, 0, to, toOffset + done * Short.BYTES, (long) length * Short.BYTES);
        }
    }
}
