package io.jmpi.junit;

import io.jmpi.Comm;
import io.jmpi.spi.LentWorld;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;

/** A test method with its arguments, which lack only the world. */
record TestCall(Object instance, Method method, List<@Nullable Object> arguments) {
    /** Throws what the method throws, checked or not. Test modules are open to JUnit, so JUnit makes the call. */
    void invoke(Comm world) {
        @Nullable Object[] values = arguments.toArray();
        Class<?>[] types = method.getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            if (types[i] == Comm.class) {
                values[i] = world;
            }
        }
        LentWorld.lend(world, () -> ReflectionSupport.invokeMethod(method, instance, values));
    }
}
