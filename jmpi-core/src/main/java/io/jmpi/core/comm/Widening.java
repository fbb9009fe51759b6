package io.jmpi.core.comm;

import io.jmpi.Op;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.reduce.Halves;
import io.jmpi.datatype.NumberTypes;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;
import java.util.function.BiFunction;

/** Floats that stand in for the 16-bit operands of a collective reduction, so that only its result is rounded. */
final class Widening implements Execution.StandIns {
    private final BufView<?> in;
    private final BufView<?> out;
    private final BufView<?> wideIn;
    private final BufView<?> wideOut;
    private final boolean writes;

    /** In place, the output lies within the input. */
    private Widening(BufView<?> in, BufView<?> out, boolean inPlace, boolean writes) {
        this.writes = writes;
        this.in = in;
        this.out = out;
        wideIn = floatsFor(in);
        wideOut = inPlace
                ? new BufView<>(wideIn.base(), 2 * (out.offset() - in.offset()), 2 * out.bytes(), wideIn.type())
                : floatsFor(out);
    }

    static boolean isNeeded(Op<?> op, BufView<?> data) {
        return data.type().isHalf() && op instanceof PredefinedOp;
    }

    /**
     * Has the reduction issued on the stand-ins of two checked buffers, of which one may be {@link Collectives#NONE}.
     *
     * @param writes false if the call leaves the output as it is
     */
    static Execution issue(
            Arguments check,
            Mode mode,
            String name,
            BufView<?> in,
            BufView<?> out,
            boolean inPlace,
            boolean writes,
            BiFunction<BufView<?>, BufView<?>, Execution> reduction) {
        check.target(name, out);
        check.isConfined(name, in.base(), false);
        check.isConfined(name, out.base(), true);
        if (mode != Mode.BLOCKING) {
            check.shared(name, in.base(), false);
            check.shared(name, out.base(), true);
        }
        Widening floats = new Widening(in, out, inPlace, writes);
        if (mode == Mode.BLOCKING) {
            floats.fill();
        }
        Execution execution = reduction.apply(floats.wideIn, floats.wideOut);

        if (mode == Mode.BLOCKING) {
            floats.deliver();
        } else {
            execution.standIns = floats;
        }
        return execution;
    }

    private static BufView<?> floatsFor(BufView<?> halves) {
        if (CallTerms.typeOf(halves) == null) {
            return halves;
        }
        long count = halves.bytes() / Short.BYTES;
        Object base = count <= Integer.MAX_VALUE / 2 ? new float[(int) count] : Memory.allocate(count * Float.BYTES);
        return new BufView<>(base, 0, count * Float.BYTES, NumberTypes.widened(halves.type()));
    }

    @Override
    public boolean uses(MemorySegment.Scope scope) {
        return Buffers.isIn(in.base(), scope) || Buffers.isIn(out.base(), scope);
    }

    @Override
    public void fill() {
        Halves.widen(in.type(), in.base(), in.offset(), wideIn.base(), 0, in.bytes() / Short.BYTES);
    }

    @Override
    public void deliver() {
        if (writes) {
            Halves.narrow(
                    out.type(), wideOut.base(), wideOut.offset(), out.base(), out.offset(), out.bytes() / Short.BYTES);
        }
    }
}
