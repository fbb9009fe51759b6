package io.jmpi.core.protocol;

import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.TypeSignature;

/** What a message says of its content: an {@link ElementType#signature}, or one of the numbers here. */
public final class MessageTypes {
    /** Plain bytes, which agree with every type. */
    public static final int BYTES = 0;

    public static final int OBJECT = ElementType.CODES;

    /** Blocks of several ranks whose types differ. Only bytes can take them. */
    static final int SEVERAL = OBJECT + 1;

    /** An empty message that says that the sender's part of a collective has failed. */
    public static final int FAILED = OBJECT + 2;

    /** Bytes under a predefined operator, which are numbers, and so agree with no other type. */
    public static final int BYTE_NUMBERS = OBJECT + 3;

    /** Plus a primitive's code: integers under an unsigned operator, or the parts of complex numbers under a predefined one. */
    public static final int REINTERPRETED = OBJECT + 4;

    /** In a collective, the rest of a message's signature describes the call. */
    public static final int BITS = 18;

    private MessageTypes() {}

    public static boolean agree(int sent, int wanted) {
        return sent == wanted || sent == BYTES || wanted == BYTES;
    }

    /** Whether a message has the primitives with which a buffer of the type starts. */
    static boolean startsWith(ElementType<?> buffer, int sent, long messageBytes) {
        return buffer.isMixed() && TypeSignature.of(buffer, messageBytes).period() == sent;
    }

    /** The type of a message that may hold data of both. */
    public static int merge(int first, int second) {
        return first == BYTES ? second : agree(first, second) ? first : SEVERAL;
    }

    /** The base-2 logarithm of the size of what a probe counts. */
    static int shiftOf(int type) {
        return isPrimitive(type) ? ElementType.ALL.get(type).shift() : 0;
    }

    /** The type of array in which a message with the signature can wait. Any may, at a cost. */
    static ElementType<?> storageFor(long signature) {
        int type = (int) signature & (1 << BITS) - 1;
        return isPrimitive(type) && type != ElementType.BOOLEAN.code() ? ElementType.ALL.get(type) : ElementType.LONG;
    }

    private static boolean isPrimitive(int type) {
        return type >= 0 && type < ElementType.ALL.size();
    }

    /** Such as "12 int". */
    public static String amount(int type, long bytes) {
        return isPrimitive(type)
                ? (bytes >> shiftOf(type)) + " " + ElementType.ALL.get(type)
                : bytes + " bytes of " + describe(type);
    }

    public static String describe(int type) {
        return switch (type) {
            case OBJECT -> "an object";
            case SEVERAL -> "blocks of several types";
            case BYTE_NUMBERS -> "byte elements";
            default -> {
                if (isPrimitive(type - REINTERPRETED)) {
                    boolean floating = type - REINTERPRETED >= ElementType.FLOAT.code();
                    yield (floating ? "complex " : "unsigned ") + describe(type - REINTERPRETED);
                }
                yield isPrimitive(type) ? ElementType.ALL.get(type) + " elements" : "records or structs";
            }
        };
    }

    /** The same, of a type that is not {@code other}. */
    public static String describeBeside(int type, int other) {
        boolean bothMixed = Math.min(type, other) >= TypeSignature.FIRST_MIXED;
        return describe(type) + (bothMixed ? " of another shape" : "");
    }
}
