package io.jmpi.bench.suite;

import java.util.Locale;

/** A buffer did not hold what a benchmark should have left in it. */
public final class ValidationFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    ValidationFailure(String benchmark, int bytes, int rank, long offset, int expected, int found) {
        super(String.format(
                Locale.ROOT,
                "validation failed in %s at size %d on rank %d: offset %d holds 0x%08x, not 0x%08x",
                benchmark,
                bytes,
                rank,
                offset,
                found,
                expected));
    }
}
