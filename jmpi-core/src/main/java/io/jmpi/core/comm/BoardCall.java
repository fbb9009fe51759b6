package io.jmpi.core.comm;

import io.jmpi.Op;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.BoardProgram;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.DirectCollective;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Sheet;
import io.jmpi.datatype.ElementType;
import io.jmpi.jni.Boards;
import io.jmpi.jni.SharedMemory;
import io.jmpi.spi.BufView;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** A blocking collective that is one program on a board, with all that can be worked out once for calls like it. It holds no buffer. */
final class BoardCall implements DirectCollective {
    final CallTerms terms;
    final boolean onArrays;
    final BoardProgram program;

    private final BoardRunner runner;
    private final Context context;

    private final @Nullable Reduction reduction;
    private final CallLog log;
    private final Call call;
    private final long word;
    private final long amount;
    private final boolean writes;

    // The short forms that this rank posts and expects.
    private final long given;
    private final long wanted;

    /** For the JNI library, or -1 if that cannot run the call. */
    private final int operator;

    // Whether a buffer is one double or long, which goes to the library as a number and needs no pin.
    private final boolean inWord;
    private final boolean outWord;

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
            BoardRunner runner,
            PlanCache.Plan plan,
            CallTerms terms,
            @Nullable Reduction reduction,
            BufView<?> in,
            BufView<?> out) {
        this.runner = runner;
        this.terms = terms;
        this.reduction = reduction;
        context = runner.context;
        program = plan.onlyProgram();
        log = context.calls();
        call = plan.call();
        collective = call.collective();
        inPlace = call.inPlace();
        op = terms.op();
        root = call.root();
        writes = plan.writes();
        inType = in.type();
        outType = out.type();
        inBytes = in.bytes();
        outBytes = out.bytes();
        inClass = in.base().getClass();
        outClass = out.base().getClass();
        onArrays = inClass.isArray() && outClass.isArray();
        int inputType = op == null ? CallSignature.type(inType) : CallSignature.operands(inType, op);
        int outputType = op == null ? CallSignature.type(outType) : inputType;
        word = plan.wordOf(Mode.BLOCKING, op, inputType == MessageTypes.BYTES ? outputType : inputType);
        amount = plan.amount();
        long untyped = CallSignature.shorten(word, amount);
        given = plan.contributes(in) ? untyped | inputType : untyped;
        wanted = untyped | outputType;
        inWord = isWord(in);
        outWord = isWord(out);
        operator = runner.hasLibrary && isInReach(in) && isInReach(out)
                ? BoardRunner.operatorFor(reduction, given, wanted)
                : -1;
    }

    private static boolean isWord(BufView<?> view) {
        return view.type().shift() == 3 && !view.type().isDerived() && Memory.isOneWord(view.base(), 0, view.bytes());
    }

    private static boolean isInReach(BufView<?> view) {
        return view.bytes() == 0 || isWord(view) || BoardRunner.isPinnable(view.base());
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isLike(
            Collective kind, boolean oneBuffer, @Nullable Op<?> operation, int from, BufView<?> in, BufView<?> out) {
        return kind == collective
                && operation == op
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
        return context;
    }

    @Override
    public Call call() {
        return call;
    }

    @Override
    @SuppressWarnings({"ReferenceEquality", "ReachabilityFenceUsage"}) // after a throw, nothing reads that memory
    public void perform(BufView<?> in, BufView<?> out) {
        context.engine.health.require(runner.wait);
        context.requireCalls(terms.name());
        long tag = program.signature(0, log.add(word, amount, false));
        if (operator < 0 || !runner.hasLibrary) {
            finish(tag, false, in, out);
            return;
        }
        Object into = outWord || outBytes == 0 ? null : out.base();
        Object from = inWord || inBytes == 0 ? null : in.base();
        boolean oneArray = from != null && from == into;
        long result = Boards.run(
                runner.board.address,
                program.address,
                tag | given,
                tag | wanted,
                oneArray ? operator | Boards.ONE_ARRAY : operator,
                oneArray ? null : from,
                inWord ? Memory.readWord(in.base(), in.offset()) : in.offset(),
                into,
                outWord ? Memory.readWord(out.base(), out.offset()) : out.offset(),
                0,
                context.engine.spinNanos(),
                context.engine.lingerNanos());
        context.engine.health.require(runner.wait); // see Host.vacate
        if (result == SharedMemory.UNMET) {
            finish(tag, true, in, out);
        } else if (outWord && writes) {
            Memory.writeWord(result, out.base(), out.offset());
        }
        Reference.reachabilityFence(this); // and with it the memory at those addresses
    }

    private void finish(long tag, boolean begun, BufView<?> in, BufView<?> out) {
        if (begun && outWord && writes) {
            Memory.writeWord(runner.board.load(runner.board.rank, Sheet.WORD), out.base(), out.offset());
        }
        runner.bind(in.base(), in.offset(), out.base(), out.offset(), null, reduction);
        runner.begin(program, tag | given, tag | wanted, null);
        runner.finish(terms.name(), begun);
    }
}
