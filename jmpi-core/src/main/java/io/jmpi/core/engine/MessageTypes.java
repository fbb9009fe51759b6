package io.jmpi.core.engine;

import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.TypeSignature;

/** What a message says of its content: an {@link ElementType#signature}, or one of the numbers here. */
public final class MessageTypes {
    /** Plain bytes, which agree with every type. */
    public static final int BYTES = 0;

    public static final int OBJECT = 8;

    /** Blocks of several ranks whose types differ. Only bytes can take them. */
    static final int SEVERAL = 9;

    /** An empty message that says that the sender's part of a collective has failed. */
    static final int FAILED = 10;

    /** Bytes under a predefined operator, which are numbers, and so agree with no other type. */
    static final int BYTE_NUMBERS = 11;

    private MessageTypes() {}

    static boolean agree(int sent, int wanted) {
        return sent == wanted || sent == BYTES || wanted == BYTES;
    }

    /** Whether a message has the primitives with which a buffer of the type starts. */
    static boolean startsWith(ElementType<?> buffer, int sent, long messageBytes) {
        return buffer.isMixed() && TypeSignature.of(buffer, messageBytes).period() == sent;
    }

    /** The type of a message that may hold data of both. */
    static int merge(int first, int second) {
        return first == BYTES ? second : agree(first, second) ? first : SEVERAL;
    }

    /** The base-2 logarithm of the size of what a probe counts. */
    static int shiftOf(int type) {
        return isPrimitive(type) ? ElementType.ALL.get(type).shift() : 0;
    }

    private static boolean isPrimitive(int type) {
        return type >= 0 && type < OBJECT;
    }

    /** Such as "12 int". */
    static String amount(int type, long bytes) {
        return isPrimitive(type)
                ? (bytes >> shiftOf(type)) + " " + ElementType.ALL.get(type)
                : bytes + " bytes of " + describe(type);
    }

    static String describe(int type) {
        return switch (type) {
            case OBJECT -> "an object";
            case SEVERAL -> "blocks of several types";
            case BYTE_NUMBERS -> "byte elements";
            default -> isPrimitive(type) ? ElementType.ALL.get(type) + " elements" : "records or structs";
        };
    }

    /** The same, of a type that is not {@code other}. */
    static String describeBeside(int type, int other) {
        boolean bothMixed = Math.min(type, other) >= TypeSignature.FIRST_MIXED;
        return describe(type) + (bothMixed ? " of another shape" : "");
    }
}
