package io.jmpi.core.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.ErrorClass;
import io.jmpi.datatype.Arithmetic;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.TypeSignature;
import org.jspecify.annotations.Nullable;

/** What a rank tells one peer of its collective call. {@code gives} and {@code takes} are between those two. */
public record CallNote(String kind, int root, String operator, Amount gives, Amount takes) {
    public static final int MOST_BYTES = 4096;
    private static final int LONGEST_TEXT = 300;
    private static final int FIELDS = 10;

    /** So much data of a type. */
    public record Amount(long bytes, long signature, String text) {
        /** Agrees with any amount. */
        public static final Amount UNKNOWN = new Amount(-1, 0, "");

        /** Plain bytes agree with any type, as in a message, unless they are to be reduced. */
        public static Amount of(ElementType<?> type, long bytes, boolean reduced) {
            boolean untyped = !reduced && !type.isMixed() && type.basic().equals(ElementType.BYTE);
            boolean partial = type.isMixed() && type.countIn(bytes) * type.size() != bytes;
            return new Amount(
                    bytes,
                    untyped || partial ? 0 : TypeSignature.of(type, bytes).hash(),
                    type.isMixed() || (type.isDerived() && type.arithmetic() != Arithmetic.PLAIN)
                            ? type.countIn(bytes) + " " + type
                            : (bytes >> type.shift()) + " " + type.basic());
        }

        private boolean differsFrom(Amount other) {
            return bytes >= 0
                    && other.bytes >= 0
                    && (bytes != other.bytes
                            || (signature != 0 && other.signature != 0 && signature != other.signature));
        }

        private String encode() {
            return bytes + "\0" + signature + "\0" + shortened(text);
        }

        private static Amount decode(String[] fields, int at) {
            return new Amount(Long.parseLong(fields[at]), Long.parseLong(fields[at + 1]), fields[at + 2]);
        }
    }

    /** A note as it travels, with the source line of its call, which may be empty. */
    public record Signed(CallNote note, String line) {
        public byte[] encode() {
            return String.join(
                            "\0",
                            note.kind,
                            String.valueOf(note.root),
                            note.operator,
                            note.gives.encode(),
                            note.takes.encode(),
                            shortened(line))
                    .getBytes(UTF_8);
        }

        /** Null if the bytes are no note. */
        public static @Nullable Signed decode(byte[] bytes, int length) {
            String[] fields = new String(bytes, 0, length, UTF_8).split("\0", -1);
            if (fields.length != FIELDS) {
                return null;
            }
            try {
                int root = Integer.parseInt(fields[1]);
                return new Signed(
                        new CallNote(fields[0], root, fields[2], Amount.decode(fields, 3), Amount.decode(fields, 6)),
                        fields[9]);
            } catch (NumberFormatException e) {
                return null;
            }
        }

        public String describe(int rank, String with) {
            return "rank " + rank + " called " + note.kind + with + (line.isEmpty() ? "" : " at " + line);
        }
    }

    /** How two calls differ, with the words for each side. */
    public record Difference(ErrorClass errorClass, String aspect, String first, String second) {}

    public @Nullable Difference differenceFrom(CallNote other) {
        if (!kind.equals(other.kind)) {
            return new Difference(ErrorClass.OTHER, "kind", "", "");
        } else if (root != other.root) {
            return new Difference(ErrorClass.ROOT, "root", " with root " + root, " with root " + other.root);
        } else if (!operator.equals(other.operator)) {
            return new Difference(ErrorClass.OP, "operator", " with " + operator, " with " + other.operator);
        } else if (gives.differsFrom(other.takes)) {
            return between(gives, other.takes);
        }
        return takes.differsFrom(other.gives) ? between(takes, other.gives) : null;
    }

    private static Difference between(Amount first, Amount second) {
        boolean count = first.bytes != second.bytes && typeOf(first).equals(typeOf(second));
        return new Difference(
                count ? ErrorClass.COUNT : ErrorClass.TYPE,
                count ? "count" : "type",
                " with " + first.text,
                " with " + second.text);
    }

    private static String typeOf(Amount amount) {
        return amount.text.substring(amount.text.indexOf(' ') + 1);
    }

    private static String shortened(String text) {
        return text.length() <= LONGEST_TEXT ? text : "..." + text.substring(text.length() - LONGEST_TEXT);
    }
}
