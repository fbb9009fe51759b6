package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the provider of one of jmpi's own services. On the class path a {@link ServiceLoader} first searches every module of
 * the JDK for the service's file, which costs a starting rank milliseconds. So there the class is loaded by name.
 */
public final class Providers {
    private Providers() {}

    /**
     * Null if the provider's jar is missing.
     *
     * @param declared the service's loader, which only a module that {@code uses} the service can make
     */
    public static <T> @Nullable T find(Class<T> service, String className, ServiceLoader<T> declared) {
        if (service.getModule().isNamed()) {
            return declared.findFirst().orElse(null);
        }
        try {
            return Class.forName(className, true, service.getClassLoader())
                    .asSubclass(service)
                    .getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException _) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw new ServiceConfigurationError("cannot make " + className, e);
        }
    }

    /** Returns what {@link #find} has found, or else fails with the name of the missing jar and of what needs it. */
    public static <T> T require(@Nullable T found, String neededBy, String jar) {
        if (found == null) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    neededBy + " needs " + jar + ", which is missing: depend on io.jmpi:jmpi");
        }
        return found;
    }
}
