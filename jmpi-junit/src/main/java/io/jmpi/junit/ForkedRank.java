package io.jmpi.junit;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.ReflectionSupport;

/** The main class of one rank of a {@link ForkedJob}. */
final class ForkedRank {
    private ForkedRank() {}

    /** What {@link #main} expects. */
    static List<String> arguments(Mailbox mailbox, long deadlineMillis, TestCall test) {
        return List.of(
                mailbox.folder().toString(),
                Long.toString(deadlineMillis),
                test.instance().getClass().getName(),
                test.method().getName(),
                Stream.of(test.method().getParameterTypes()).map(Class::getName).collect(Collectors.joining(",")));
    }

    public static void main(String[] args) {
        Mailbox mailbox = new Mailbox(Path.of(args[0]), ClassLoader.getSystemClassLoader());
        Mpi.run(world -> {
            watchDeadline(mailbox, world.rank(), Long.parseLong(args[1]));
            try {
                Class<?> testClass = Class.forName(args[2], true, ClassLoader.getSystemClassLoader());
                Method method = ReflectionSupport.findMethod(testClass, args[3], args[4])
                        .orElseThrow();
                new TestCall(instantiate(testClass), method, mailbox.arguments()).invoke(world);
            } catch (Throwable e) {
                fail(mailbox, world, e);
            }
        });
    }

    /** Aborts instead of throwing, since JUnit prints the stack. */
    private static void fail(Mailbox mailbox, Comm world, Throwable failure) throws IOException {
        mailbox.offerFailure(world.rank(), Failures.onRank(world.rank(), failure));
        world.abort(1);
    }

    private static Object instantiate(Class<?> type) {
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        if (Stream.of(type.getDeclaredConstructors()).noneMatch(each -> each.getParameterCount() == (inner ? 1 : 0))) {
            throw new ExtensionConfigurationException(
                    "@MpiTest(fork = true) needs a constructor without parameters in " + type.getName());
        }
        return inner
                ? ReflectionSupport.newInstance(type, instantiate(type.getEnclosingClass()))
                : ReflectionSupport.newInstance(type);
    }

    private static void watchDeadline(Mailbox mailbox, int rank, long deadlineMillis) {
        Thread test = Thread.currentThread();
        Thread.ofPlatform().name("jmpi-test-deadline").daemon().start(() -> {
            try {
                if (!test.join(Duration.ofMillis(deadlineMillis - System.currentTimeMillis()))) {
                    mailbox.putStack(rank, test.getStackTrace());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
