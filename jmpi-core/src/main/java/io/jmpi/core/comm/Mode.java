package io.jmpi.core.comm;

import io.jmpi.core.operation.CallSignature;

/** The ways to call a collective. */
enum Mode {
    BLOCKING(0, ""),
    NONBLOCKING(1, "non-blocking "),
    PERSISTENT(2, "persistent "),
    /** The first half of a call that infers counts, which moves them. */
    PRELUDE(3, "non-blocking "),
    /** The second half, prepared on whichever thread completes the first. */
    SEQUEL(3, "");

    /** Its part of a {@link CallSignature}. */
    final long signature;

    /** What comes before the name of a call in a checked job's reports. */
    final String prefix;

    Mode(int number, String prefix) {
        this.prefix = prefix;
        signature = CallSignature.mode(number);
    }
}
