package io.jmpi.core.comm;

import io.jmpi.core.engine.CallSignature;

/** The ways to call a collective. */
enum Mode {
    BLOCKING(0),
    NONBLOCKING(1),
    PERSISTENT(2),
    /** The first half of a call that infers counts, which moves them. */
    PRELUDE(3),
    /** The second half, prepared on whichever thread completes the first. */
    SEQUEL(3);

    /** Its part of a {@link CallSignature}. */
    final long signature;

    Mode(int number) {
        signature = CallSignature.mode(number);
    }
}
