package io.jmpi.core.shm;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Ordered and atomic access to words of shared memory. The coordinates are a segment and a long offset. */
final class Words {
    static final VarHandle INT = ValueLayout.JAVA_INT.varHandle().withInvokeExactBehavior();
    static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();

    private Words() {}
}
