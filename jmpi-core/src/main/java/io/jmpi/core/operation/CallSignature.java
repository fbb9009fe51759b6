package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.schedule.Collective;
import io.jmpi.datatype.Arithmetic;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.TypeSignature;
import io.jmpi.spi.Failure;
import io.jmpi.spi.PredefinedOp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all ranks must agree on in a collective call. So that a call allocates nothing, it is kept as two numbers. The
 * <em>amount</em> is the bytes that all ranks know of, or a negative hash of uneven blocks. The <em>call</em> word has the
 * rest, and its messages carry a <em>short form</em> of both in the bits that a frame has to spare:
 *
 * <pre>
 * call:        kind:5 mode:2 operator:4 | root:32                     | type:18
 * short form:  kind:5 mode:2 operator:4 | root mod 64 | amount mod 251 | type:18
 * </pre>
 *
 * <p>The short form is exact for up to 64 ranks, and for the amounts that fit the slot of a board. What it misses, the ranks find when
 * they compare their {@link CallLog}s.
 */
public final class CallSignature {
    /** A root or an amount that this rank cannot know, and which agrees with any. */
    public static final int UNKNOWN = -1;

    public static final int SHORT_BITS = 43;

    private static final int TYPE_BITS = MessageTypes.BITS;
    private static final int TYPE_MASK = (1 << TYPE_BITS) - 1;
    private static final int HEAD = 50;
    private static final int SHORT_HEAD = 32;
    private static final int SHORT_ROOT = 26;
    private static final int SHORT_ROOTS = 64;
    private static final int SHORT_AMOUNTS = 251;

    // Operators: none, the predefined ones from 1 on, of which an unsigned one shows in the type, and the program's
    // own.
    private static final int OWN_COMMUTATIVE = 14;
    private static final int OWN = 15;

    private static final List<String> MODES = List.of("", "non-blocking ", "persistent ", "count-inferring ");
    private static final List<String> KINDS = kinds();

    private CallSignature() {}

    private static List<String> kinds() {
        List<String> kinds = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            kinds.add(collective.label());
        }
        kinds.addAll(List.of(
                "alltoallw",
                "neighbor allgather",
                "neighbor allgatherv",
                "neighbor alltoall",
                "neighbor alltoallv",
                "neighbor alltoallw",
                "many-to-many scatter",
                "many-to-many bcast",
                "bcastObject",
                "gatherObjects",
                "allgatherObjects",
                "scatterObjects",
                "alltoallObjects",
                "reduceObject",
                "allreduceObject"));
        return List.copyOf(kinds);
    }

    /** The call word of a blocking call with no operator. A call that has no root gives 0. */
    public static long of(String kind, int root) {
        int number = KINDS.indexOf(kind);
        if (number < 0) {
            throw new IllegalArgumentException(kind);
        }
        return (long) number << (HEAD + 6) | Integer.toUnsignedLong(root) << TYPE_BITS;
    }

    /** To be added to a call word. Modes count from 0: blocking, non-blocking, persistent, inferring counts. */
    public static long mode(int mode) {
        return (long) mode << (HEAD + 4);
    }

    /** To be added to a call word. A program's own operators can differ only in whether they commute. */
    @SuppressWarnings("EnumOrdinal") // sent within one job only
    public static long operator(Op<?> op) {
        long number = op instanceof PredefinedOp known
                ? known.signed().ordinal() + 1
                : op.isCommutative() ? OWN_COMMUTATIVE : OWN;
        return number << HEAD;
    }

    /** A type in the room that a call has for it. */
    public static int type(ElementType<?> type) {
        int signature = type.signature();
        return signature <= TYPE_MASK
                ? signature
                : TypeSignature.FIRST_MIXED + signature % (TYPE_MASK - TypeSignature.FIRST_MIXED);
    }

    /** The same for the operands of a reduction. */
    public static int operands(ElementType<?> type, Op<?> op) {
        int signature = type(type);
        if (!(op instanceof PredefinedOp known)) {
            return signature;
        } else if (known.signed() != known || type.isComplex()) {
            return MessageTypes.REINTERPRETED + signature;
        } else if (type.isDerived() && type.arithmetic() == Arithmetic.WIDENED_FLOAT16) {
            return ElementType.FLOAT16.code();
        } else if (type.isDerived() && type.arithmetic() == Arithmetic.WIDENED_BFLOAT16) {
            return ElementType.BFLOAT16.code();
        }
        return signature == MessageTypes.BYTES ? MessageTypes.BYTE_NUMBERS : signature;
    }

    /** The type's part of a call word. A call without data agrees in type with any other. */
    public static long withType(long call, int type, long amount) {
        return amount == 0 ? call : call | type;
    }

    /** The short form, with no type. */
    public static long shorten(long call, long amount) {
        return call >>> HEAD << SHORT_HEAD
                | (long) (rootOf(call) & (SHORT_ROOTS - 1)) << SHORT_ROOT
                | (long) Math.floorMod(amount, SHORT_AMOUNTS) << TYPE_BITS;
    }

    /** Of a call word or a short form. */
    static int typeOf(long signature) {
        return (int) signature & TYPE_MASK;
    }

    static int kindAndModeOf(long call) {
        return (int) (call >>> (HEAD + 4));
    }

    static int operatorOf(long call) {
        return (int) (call >>> HEAD) & 15;
    }

    static int rootOf(long call) {
        return (int) (call >>> TYPE_BITS);
    }

    /** The type if it must be the very same on all ranks, and else 0. */
    static int exactTypeOf(long call) {
        return operatorOf(call) < OWN_COMMUTATIVE ? typeOf(call) : 0;
    }

    /** Whether a message with one short form suits a receive with the other. An empty one has no type. */
    public static boolean fits(long sent, long wanted, boolean empty) {
        return (sent ^ wanted) >>> TYPE_BITS == 0 && (empty || MessageTypes.agree(typeOf(sent), typeOf(wanted)));
    }

    /** Says how two calls differ that have these short forms. If the forms fit, the amounts differ in what those leave out. */
    static Failure misfit(Context context, long own, int member, long theirs) {
        Side here = Side.ofShortForm(context.rank(), own, context.size());
        Side there = Side.ofShortForm(member, theirs, context.size());
        Failure difference = here.differenceFrom(there, true);
        return difference != null
                ? difference
                : fits(theirs, own, true)
                        ? here.differs(there, ErrorClass.COUNT, "counts", "", " with another count")
                        : here.differs(there, ErrorClass.OTHER, "calls", "", "");
    }

    /** Says how two whole calls differ, or returns null. */
    public static @Nullable Failure difference(
            int rank, long call, long amount, int member, long theirCall, long theirAmount) {
        return new Side(rank, call, amount, true, true)
                .differenceFrom(new Side(member, theirCall, theirAmount, true, true), false);
    }

    public static String nameOf(long call) {
        int kind = kindAndModeOf(call) >>> 2;
        return MODES.get(kindAndModeOf(call) & 3) + (kind < KINDS.size() ? KINDS.get(kind) : "collective " + kind);
    }

    /** One rank's call. Values that are not exact can be compared, but not shown. */
    private record Side(int rank, long call, long amount, boolean exactRoot, boolean exactAmount) {
        static Side ofShortForm(int rank, long form, int ranks) {
            long root = form >>> SHORT_ROOT & (SHORT_ROOTS - 1);
            long call = form >>> SHORT_HEAD << HEAD | root << TYPE_BITS | typeOf(form);
            return new Side(rank, call, form >>> TYPE_BITS & 255, ranks <= SHORT_ROOTS, false);
        }

        /** Types are compared only where data {@code passes} between the two, as it does in any reduction. */
        @Nullable
        Failure differenceFrom(Side other, boolean passes) {
            int root = rootOf(call);
            int theirRoot = rootOf(other.call);
            int operator = operatorOf(call);
            int theirOperator = operatorOf(other.call);
            int type = typeOf(call);
            int theirType = typeOf(other.call);
            boolean otherAmount = amount != other.amount && amount != UNKNOWN && other.amount != UNKNOWN;
            if (kindAndModeOf(call) != kindAndModeOf(other.call)) {
                return differs(other, ErrorClass.OTHER, "kinds of collective", "", "");
            } else if (root != theirRoot && root != UNKNOWN && theirRoot != UNKNOWN) {
                return exactRoot
                        ? differs(other, ErrorClass.ROOT, "roots", " with root " + root, " with root " + theirRoot)
                        : differs(other, ErrorClass.ROOT, "roots", "", " with another root");
            } else if (operator != theirOperator && operator != 0 && theirOperator != 0) {
                return differs(other, ErrorClass.OP, "operators", with(operator), with(theirOperator));
            } else if (!MessageTypes.agree(type, theirType) && (passes || operator != 0 || otherAmount)) {
                String theirs = MessageTypes.describeBeside(theirType, type);
                return differs(other, ErrorClass.TYPE, "types", " on " + MessageTypes.describe(type), " on " + theirs);
            } else if (otherAmount) {
                return exactAmount && amount >= 0 && other.amount >= 0
                        ? differs(other, ErrorClass.COUNT, "counts", " on " + amount + " bytes", " on " + other.amount)
                        : differs(other, ErrorClass.COUNT, "counts", "", " with another count");
            }
            return null;
        }

        private static String with(int operator) {
            PredefinedOp[] known = PredefinedOp.values();
            return operator < OWN_COMMUTATIVE
                    ? " with " + known[operator - 1]
                    : operator == OWN ? " with its own operator" : " with its own commutative operator";
        }

        Failure differs(Side other, ErrorClass errorClass, String aspects, String own, String theirs) {
            return new Failure(
                    errorClass,
                    -1,
                    "the ranks' " + aspects + " differ: rank " + rank + " called " + nameOf(call) + own + ", but rank "
                            + other.rank + " called " + nameOf(other.call) + theirs);
        }
    }
}
