package io.jmpi.spi;

import io.jmpi.Buf;
import io.jmpi.Op;

/** The operators that MPI predefines. All are commutative. */
public enum PredefinedOp implements Op<Object> {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    MIN_UNSIGNED,
    MAX_UNSIGNED;

    /** The same for signed numbers. */
    public PredefinedOp signed() {
        return this == MIN_UNSIGNED ? MIN : this == MAX_UNSIGNED ? MAX : this;
    }

    @Override
    public Op<Object> commutative() {
        return this;
    }

    @Override
    public boolean isCommutative() {
        return true;
    }

    @Override
    public <B> void reduce(Buf<B> left, Buf<B> right) {
        LocalReducer.installed().reduce(this, (BufView<B>) left, (BufView<B>) right);
    }
}
