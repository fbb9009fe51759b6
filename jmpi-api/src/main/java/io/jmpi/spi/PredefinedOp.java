package io.jmpi.spi;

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
    BXOR;

    @Override
    public Op<Object> commutative() {
        return this;
    }
}
