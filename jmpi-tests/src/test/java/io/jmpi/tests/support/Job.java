package io.jmpi.tests.support;

import io.jmpi.junit.MpiTest;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.platform.commons.JUnitException;
import org.opentest4j.AssertionFailedError;

/**
 * Runs the {@code main} of a test class on several ranks through {@code bin/jmpiexec}. The ranks may use JUnit's
 * assertions. For a deadline, variables or input of its own, go on from {@link #command()}.
 */
public final class Job {
    private final Class<?> main;
    private final int ranks;
    private final List<String> options = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private Map<String, String> environment = Map.of();

    private Job(Class<?> main, int ranks) {
        this.main = main;
        this.ranks = ranks;
    }

    public static Job of(Class<?> main, int ranks) {
        return new Job(main, ranks);
    }

    public Job transport(Transport transport) {
        environment = transport.environment();
        return this;
    }

    public Job setting(String name, String value) {
        return jvmOptions("-D" + name + "=" + value);
    }

    public Job settings(Map<String, String> settings) {
        settings.forEach(this::setting);
        return this;
    }

    public Job jvmOptions(String... jvmOptions) {
        for (String option : jvmOptions) {
            options.add(option.startsWith("-D") || option.startsWith("-X") ? option : "-J" + option);
        }
        return this;
    }

    public Job args(Object... values) {
        Stream.of(values).map(String::valueOf).forEach(arguments::add);
        return this;
    }

    public Command command() {
        List<String> words = new ArrayList<>(List.of("-n", String.valueOf(ranks)));
        words.addAll(options);
        words.addAll(List.of("-cp", testClassPath(), main.getName()));
        words.addAll(arguments);
        return Command.jmpiexec(words.toArray(String[]::new)).env(environment);
    }

    public Outcome run() {
        return command().run();
    }

    /** The test classes with what their annotations and assertions need, but not the runtime. */
    public static String testClassPath() {
        return Stream.of(
                        Job.class,
                        Requires.class,
                        MpiTest.class,
                        Assertions.class,
                        JUnitException.class,
                        AssertionFailedError.class)
                .map(Job::locationOf)
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** The same with the runtime, for a JVM that jmpiexec does not start. */
    public static String wholeClassPath() {
        return RankJars.CLASS_PATH + File.pathSeparator + testClassPath();
    }

    /** Asking for them starts a JVM, so that is done once, and only if needed. */
    private static final class RankJars {
        static final String CLASS_PATH = Checkout.classPath();
    }

    /** The jar or folder that a class was loaded from. */
    public static String locationOf(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
