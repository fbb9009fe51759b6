package io.jmpi.junit;

import io.jmpi.Comm;
import java.lang.reflect.Method;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Replaces JUnit's one call of an {@link MpiTest} method with a job. */
final class MpiTestExtension implements InvocationInterceptor, ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Comm.class
                && AnnotationSupport.isAnnotated(parameter.getDeclaringExecutable(), MpiTest.class);
    }

    /** A placeholder: each rank puts its own world there. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Method method = call.getExecutable();
        JobOptions options = JobOptions.of(
                AnnotationSupport.findAnnotation(method, MpiTest.class).orElseThrow());
        TestCall test = new TestCall(
                context.getRequiredTestInstance(), method, new ArrayList<@Nullable Object>(call.getArguments()));
        if (options.fork()) {
            new ForkedJob(options, test).run();
        } else {
            new ThreadJob(options, test).run();
        }
    }
}
