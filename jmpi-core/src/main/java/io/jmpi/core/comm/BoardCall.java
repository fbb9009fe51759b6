package io.jmpi.core.comm;

import io.jmpi.Op;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.DirectCollective;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import io.jmpi.datatype.ElementType;
import io.jmpi.jni.SharedMemory;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PredefinedOp;
import org.jspecify.annotations.Nullable;

/** A short collective on a board, with all that can be worked out once for calls like it. It holds no buffer. */
final class BoardCall implements DirectCollective {
    /** As a way of collecting: the JNI library has none for this call. */
    private static final int IN_JAVA = Integer.MIN_VALUE;

    final CallTerms terms;
    final boolean onArrays;
    final int bytes;
    final @Nullable Reduction reduction;

    /** The one member whose post is read, or -1 if all are. */
    final int source;

    /** See {@link SharedMemory#meet}. */
    final int how;

    private final BoardRounds rounds;
    private final CallLog log;
    private final Call call;
    private final long word;
    private final long amount;

    // The short forms that this rank posts and expects.
    private final long given;
    private final long wanted;

    // What a call must have in common with this one.
    private final Collective collective;
    private final boolean inPlace;
    private final @Nullable Op<?> op;
    private final int root;
    private final ElementType<?> inType;
    private final ElementType<?> outType;
    private final long inBytes;
    private final long outBytes;
    private final Class<?> inClass;
    private final Class<?> outClass;

    BoardCall(
            BoardRounds rounds,
            PlanCache.Plan plan,
            CallTerms terms,
            @Nullable Reduction reduction,
            BufView<?> in,
            BufView<?> out) {
        this.rounds = rounds;
        this.terms = terms;
        this.reduction = reduction == null ? null : reduction.withOneNan();
        log = rounds.context.calls();
        call = plan.call();
        collective = call.collective();
        inPlace = call.inPlace();
        op = terms.op();
        root = call.root();
        inType = in.type();
        outType = out.type();
        inBytes = in.bytes();
        outBytes = out.bytes();
        inClass = in.base().getClass();
        outClass = out.base().getClass();
        onArrays = inClass.isArray() && outClass.isArray();
        bytes = (int) call.bytes();
        source = collective == Collective.BCAST ? root : -1;
        int type = op == null ? CallSignature.type(inType) : CallSignature.operands(inType, op);
        word = plan.wordOf(Mode.BLOCKING, op, type);
        amount = plan.amount();
        long untyped = CallSignature.shorten(word, amount);
        given = untyped | type;
        wanted = untyped | (op == null ? CallSignature.type(outType) : type);
        how = rounds.meets() && given == wanted && inClass == outClass ? wayOfCollecting() : IN_JAVA;
    }

    private int wayOfCollecting() {
        if (op == null) {
            return source >= 0 ? source : SharedMemory.CONCATENATE;
        }
        if (!(op instanceof PredefinedOp predefined) || inType.basic().arrayClass() != inClass || inType.shift() < 2) {
            return IN_JAVA;
        }
        return switch (predefined) {
            case SUM -> SharedMemory.SUM;
            case PROD -> SharedMemory.PRODUCT;
            case MIN -> SharedMemory.MINIMUM;
            case MAX -> SharedMemory.MAXIMUM;
            default -> IN_JAVA;
        };
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isLike(
            Collective kind, boolean oneBuffer, @Nullable Op<?> operator, int from, BufView<?> in, BufView<?> out) {
        return kind == collective
                && operator == op
                && from == root
                && oneBuffer == inPlace
                && in.bytes() == inBytes
                && in.type() == inType
                && in.base().getClass() == inClass
                && (out == in
                        ? outBytes == inBytes && outType == inType && outClass == inClass
                        : out.bytes() == outBytes
                                && out.type() == outType
                                && out.base().getClass() == outClass);
    }

    @Override
    public Context context() {
        return rounds.context;
    }

    @Override
    public Call call() {
        return call;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void perform(BufView<?> in, BufView<?> out) {
        // Above the short form go the low bits of the call's tag, since a round counts only the calls that come here.
        long tag = (long) log.add(word, amount, false) << CallSignature.SHORT_BITS & (1L << Board.SIGNATURE_BITS) - 1;
        int kind = how == IN_JAVA ? -1 : Memory.nativeKind(out.base(), out.offset(), outBytes);
        if (kind >= 0 && (in == out || Memory.nativeKind(in.base(), in.offset(), inBytes) == kind)) {
            rounds.meet(this, tag | given, kind, in.base(), in.offset(), out.base(), out.offset());
        } else {
            rounds.meetInJava(this, tag | given, tag | wanted, in, out);
        }
    }
}
