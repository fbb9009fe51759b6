package io.jmpi.core.codec;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.spi.Failure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a collective passes on: a value, or a notice of why there is none. Notices take the paths of values, so a failure
 * reaches the ranks that depend on it and leaves none waiting.
 *
 * @param ownFailure set on the rank where the failure happened
 */
record ObjectParcel(Encoded bytes, @Nullable MpiException ownFailure) {
    private static final int VALUE = 0;
    private static final int NOTICE = 1;

    static <T extends @Nullable Object> ObjectParcel of(ObjectCaller caller, T value, Codec<T> codec) {
        return new ObjectParcel(Encoded.of(caller, VALUE, value, codec), null);
    }

    static ObjectParcel notice(ObjectCaller caller, MpiException failure) {
        String[] words = {
            failure.errorClass().name(),
            "rank " + caller.context().rank() + " failed: "
                    + Failure.of(failure).detail()
        };
        return new ObjectParcel(Encoded.of(caller, NOTICE, words, Codec.standard(String[].class)), failure);
    }

    /** The parcel that the work makes, or else a notice of its failure. */
    static ObjectParcel attempt(ObjectCaller caller, Supplier<ObjectParcel> work) {
        try {
            return work.get();
        } catch (MpiException e) {
            return notice(caller, e);
        }
    }

    boolean isNotice() {
        return bytes.mark() == NOTICE;
    }

    void throwOwnFailure() {
        if (ownFailure != null) {
            throw ownFailure;
        }
    }

    <T extends @Nullable Object> T open(ObjectCaller caller, Codec<T> codec) {
        throwOwnFailure();
        if (isNotice()) {
            String[] words = bytes.decode(caller, true, Codec.standard(String[].class));
            throw caller.error(ErrorClass.valueOf(words[0]), words[1], null);
        }
        return bytes.decode(caller, true, codec);
    }
}
