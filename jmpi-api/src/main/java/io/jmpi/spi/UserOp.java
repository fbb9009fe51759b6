package io.jmpi.spi;

import io.jmpi.Buf;
import io.jmpi.Combiner;
import io.jmpi.Op;
import io.jmpi.datatype.ElementType;

/** An operator that a program has defined. */
public record UserOp<A>(ElementType<A> type, Combiner<A> combiner, boolean commutes) implements Op<A> {
    @Override
    public Op<A> commutative() {
        return new UserOp<>(type, combiner, true);
    }

    @Override
    public String toString() {
        return "an operator on " + type;
    }

    @Override
    public boolean isCommutative() {
        return commutes;
    }

    @Override
    public <B extends A> void reduce(Buf<B> left, Buf<B> right) {
        LocalReducer.installed().reduce(this, (BufView<B>) left, (BufView<B>) right);
    }
}
