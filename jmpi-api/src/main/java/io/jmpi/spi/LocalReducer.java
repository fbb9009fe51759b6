package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The runtime's reduction loops, for {@link Op#reduce}, which has no communicator to find them by. */
public abstract class LocalReducer {
    /** It has no state, so a race only finds it twice. */
    private static @Nullable LocalReducer installed;

    public abstract void reduce(Op<?> op, BufView<?> left, BufView<?> right);

    static LocalReducer installed() {
        LocalReducer found = installed;
        if (found == null) {
            found = Providers.find(
                    LocalReducer.class,
                    "io.jmpi.core.reduce.CoreLocalReducer",
                    ServiceLoader.load(LocalReducer.class, LocalReducer.class.getClassLoader()));
            if (found == null) {
                throw new MpiException(
                        ErrorClass.UNSUPPORTED_OPERATION, "a local reduction needs jmpi-core, which is missing");
            }
            installed = found;
        }
        return found;
    }
}
