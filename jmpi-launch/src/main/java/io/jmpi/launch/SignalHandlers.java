package io.jmpi.launch;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The JDK's {@code sun.misc.Signal}, by reflection, since javac warns of each mention and cannot be told not to. */
public final class SignalHandlers implements InvocationHandler {
    private final Class<?> signalType = Class.forName("sun.misc.Signal");
    private final Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    private final Method install = signalType.getMethod("handle", signalType, handlerType);
    private final Consumer<String> listener;
    private final Object handler;

    /** The listener gets a signal's name, such as {@code INT}, on a new thread each time. */
    public SignalHandlers(Consumer<String> listener) throws ReflectiveOperationException {
        this.listener = listener;
        this.handler = Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handlerType}, this);
    }

    /** Leads the signal to the listener. It does nothing under {@code -Xrs}, which leaves some to the system. */
    public void take(String name) throws ReflectiveOperationException {
        try {
            install.invoke(null, signalType.getConstructor(String.class).newInstance(name), handler);
        } catch (InvocationTargetException e) {
            if (!(e.getCause() instanceof IllegalArgumentException)) {
                throw e;
            }
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        listener.accept(arguments[0].toString().substring("SIG".length()));
        return null;
    }
}
