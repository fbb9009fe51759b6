package io.jmpi.core.codec;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.operation.Context;
import org.jspecify.annotations.Nullable;

/** The call on whose behalf something is done, and which its errors name. */
public record ObjectCaller(Context context, String name) {
    public MpiException error(ErrorClass errorClass, String detail, @Nullable Throwable cause) {
        return new MpiException(errorClass, name, context.rank(), -1, detail, cause);
    }

    public void require(String role, @Nullable Object argument) {
        if (argument == null) {
            throw error(ErrorClass.ARG, "the " + role + " is null", null);
        }
    }
}
