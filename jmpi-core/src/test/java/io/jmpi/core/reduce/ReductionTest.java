package io.jmpi.core.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.BFloat16;
import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Packer;
import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReductionTest {
    private static final int[] COUNTS = {0, 1, 31, 32, 1025};
    private static final int MARGIN = 3;

    private enum Kind {
        ARRAY,
        SEGMENT,
        PACKER
    }

    private final Random random = new Random(1);

    @Test
    void operatorsAreDefinedAsInMpi() {
        for (ElementType<?> type : ElementType.ALL) {
            String expected = switch (type.toString()) {
                case "boolean" -> "[LAND, LOR, LXOR]";
                case "float", "double", "float16", "bfloat16" -> "[SUM, PROD, MIN, MAX]";
                default -> "[SUM, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR, MIN_UNSIGNED, MAX_UNSIGNED]";
            };
            assertEquals(expected, operators(type).toString());
        }
    }

    @Test
    void everyMixOfBasesGivesTheSequentialResult() {
        for (ElementType<?> type : ElementType.ALL) {
            for (PredefinedOp op : operators(type)) {
                for (int count : COUNTS) {
                    Object left = randomArray(type, count + MARGIN);
                    Object right = randomArray(type, count + MARGIN);
                    checkAllBases(op, type, count, left, 1, right, 1);
                    checkAllBases(op, type, count, left, 0, right, 2);
                }
            }
        }
    }

    @Test
    void arraysThatOutgrowTheTemporaryOneAreReducedToo() {
        for (int count = Block.CAPACITY - 1; count <= Block.CAPACITY; count++) {
            Object left = randomArray(ElementType.DOUBLE, count + MARGIN);
            Object right = randomArray(ElementType.DOUBLE, count + MARGIN);
            checkAllBases(PredefinedOp.SUM, ElementType.DOUBLE, count, left, 1, right, 2);
        }
    }

    @Test
    void shortReductionsAllocateNothing() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Object[] bases = new Object[Kind.values().length];
        for (int i = 0; i < bases.length; i++) {
            bases[i] = base(Kind.values()[i], ElementType.DOUBLE, new byte[Double.BYTES]);
        }
        int rounds = 1000;
        long allocated = 0;
        for (int attempt = 0; attempt < 3; attempt++) { // the first ones link the code and make the blocks
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < rounds; round++) {
                for (Object left : bases) {
                    for (Object right : bases) {
                        Reduction.of(PredefinedOp.SUM, ElementType.DOUBLE)
                                .apply(left, 0, right, 0, left, 0, Double.BYTES);
                    }
                }
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertTrue(allocated < 16L * rounds, allocated + " bytes are an object or more for each round");
    }

    private static void checkAllBases(
            PredefinedOp op, ElementType<?> type, int count, Object left, int leftAt, Object right, int rightAt) {
        Object result = Array.newInstance(type.arrayClass().componentType(), count);
        for (int i = 0; i < count; i++) {
            Object a = Array.get(left, leftAt + i);
            Object b = Array.get(right, rightAt + i);
            set(result, i, type.isHalf() ? expectedHalf(op, type, (Short) a, (Short) b) : expected(op, a, b));
        }
        int size = (int) type.size();
        int total = (count + MARGIN) * size;
        for (Kind leftKind : Kind.values()) {
            for (Kind rightKind : Kind.values()) {
                for (int target = 0; target < 2 + Kind.values().length; target++) {
                    Object a = base(leftKind, type, bytesOf(left, total));
                    Object b = base(rightKind, type, bytesOf(right, total));
                    Object into =
                            target == 0 ? a : target == 1 ? b : base(Kind.values()[target - 2], type, new byte[total]);
                    int intoOffset = size * (target == 0 ? leftAt : target == 1 ? rightAt : 1);
                    byte[] expected = bytesOf(into, total);
                    System.arraycopy(bytesOf(result, count * size), 0, expected, intoOffset, count * size);

                    Reduction.of(op, type)
                            .apply(
                                    a,
                                    leftAt * type.size(),
                                    b,
                                    rightAt * type.size(),
                                    into,
                                    intoOffset,
                                    count * type.size());

                    assertArrayEquals(
                            expected,
                            bytesOf(into, total),
                            List.of(op, type, count, leftKind, leftAt, rightKind, rightAt, target)
                                    .toString());
                }
            }
        }
    }

    private static Number expectedHalf(PredefinedOp op, ElementType<?> type, short left, short right) {
        return type.equals(ElementType.FLOAT16)
                ? Float.floatToFloat16(expected(op, Float.float16ToFloat(left), Float.float16ToFloat(right))
                        .floatValue())
                : BFloat16.fromFloat(expected(op, BFloat16.toFloat(left), BFloat16.toFloat(right))
                        .floatValue());
    }

    private static Number expected(PredefinedOp op, Object left, Object right) {
        if (left instanceof Double || left instanceof Float) {
            double a = ((Number) left).doubleValue();
            double b = ((Number) right).doubleValue();
            return switch (op) {
                case SUM -> a + b;
                case PROD -> a * b;
                case MIN -> Math.min(a, b);
                default -> Math.max(a, b);
            };
        }
        long a = integer(left);
        long b = integer(right);
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case LAND -> a != 0 && b != 0 ? 1L : 0L;
            case LOR -> a != 0 || b != 0 ? 1L : 0L;
            case LXOR -> (a != 0) != (b != 0) ? 1L : 0L;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            case MIN_UNSIGNED -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case MAX_UNSIGNED -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case MINLOC, MAXLOC -> throw new AssertionError(op + " is not defined on a primitive");
        };
    }

    private static long integer(Object value) {
        return switch (value) {
            case Boolean truth -> truth ? 1 : 0;
            case Character character -> character;
            default -> ((Number) value).longValue();
        };
    }

    private static void set(Object array, int i, Number value) {
        switch (array) {
            case boolean[] a -> a[i] = value.longValue() != 0;
            case byte[] a -> a[i] = value.byteValue();
            case char[] a -> a[i] = (char) value.intValue();
            case short[] a -> a[i] = value.shortValue();
            case int[] a -> a[i] = value.intValue();
            case long[] a -> a[i] = value.longValue();
            case float[] a -> a[i] = value.floatValue();
            default -> ((double[]) array)[i] = value.doubleValue();
        }
    }

    private Object randomArray(ElementType<?> type, int count) {
        Object array = Array.newInstance(type.arrayClass().componentType(), count);
        for (int i = 0; i < count; i++) {
            long value = random.nextInt(3) == 0 ? 0 : random.nextLong();
            set(array, i, type.isHalf() ? withPlainNaN(type, (short) value) : value);
        }
        return array;
    }

    /** Java leaves open which of two NaNs an operator yields, and compiled code may choose otherwise than the interpreter. */
    private static short withPlainNaN(ElementType<?> type, short bits) {
        if (type.equals(ElementType.FLOAT16)) {
            return Float.isNaN(Float.float16ToFloat(bits)) ? Float.floatToFloat16(Float.NaN) : bits;
        }
        return Float.isNaN(BFloat16.toFloat(bits)) ? BFloat16.fromFloat(Float.NaN) : bits;
    }

    private static List<PredefinedOp> operators(ElementType<?> type) {
        List<PredefinedOp> operators = new ArrayList<>(List.of(PredefinedOp.values()));
        operators.removeIf(op -> Reduction.of(op, type) == null);
        return operators;
    }

    private static byte[] bytesOf(Object base, int bytes) {
        MemorySegment copy = MemorySegment.ofArray(new byte[bytes]);
        Memory.read(base, 0, copy, 0, bytes);
        return copy.toArray(JAVA_BYTE);
    }

    private static Object base(Kind kind, ElementType<?> type, byte[] content) {
        Object base = switch (kind) {
            case ARRAY -> Array.newInstance(type.arrayClass().componentType(), content.length >> type.shift());
            case SEGMENT -> Arena.ofAuto().allocate(content.length);
            case PACKER -> new PlainPacker(MemorySegment.ofArray(new byte[content.length]));
        };
        Memory.write(MemorySegment.ofArray(content), 0, base, 0, content.length);
        return base;
    }

    private static final class PlainPacker extends Packer {
        private final MemorySegment storage;

        PlainPacker(MemorySegment storage) {
            this.storage = storage;
        }

        @Override
        public void pack(long position, MemorySegment to, long toOffset, long bytes) {
            MemorySegment.copy(storage, position, to, toOffset, bytes);
        }

        @Override
        public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
            MemorySegment.copy(from, fromOffset, storage, position, bytes);
        }

        @Override
        public Object storage() {
            return storage;
        }
    }
}
