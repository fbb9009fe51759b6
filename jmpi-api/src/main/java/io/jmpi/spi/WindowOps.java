package io.jmpi.spi;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;

/** The two operators that only windows know, by identity. A reduction refuses them. */
public final class WindowOps {
    public static final Op<Object> REPLACE = marker("REPLACE");
    public static final Op<Object> NO_OP = marker("NO_OP");

    private WindowOps() {}

    @SuppressWarnings("unchecked") // it never combines anything
    private static Op<Object> marker(String name) {
        Op<?> op = Op.of(Datatype.BYTE, (left, right, count) -> {
            throw new MpiException(ErrorClass.OP, name + " works only on windows");
        });
        return (Op<Object>) op;
    }
}
