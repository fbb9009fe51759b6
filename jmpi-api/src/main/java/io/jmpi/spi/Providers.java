package io.jmpi.spi;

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
}
