package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a command under a deadline and captures its output. It sees the tests' JDK, and none of the caller's settings. */
public final class Command {
    /** Set by scripts/test --quick, which builds too little for the commands and installs nothing. */
    private static final boolean QUICK = Boolean.getBoolean("jmpitest.quick");

    private final ProcessBuilder builder;
    private Duration timeout = Duration.ofMinutes(2);
    private String input = "";

    private Command(List<String> words) {
        builder = new ProcessBuilder(words).directory(Checkout.root().toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("JMPI_"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    }

    public static Command of(String... words) {
        return of(List.of(words));
    }

    public static Command of(List<String> words) {
        return new Command(new ArrayList<>(words));
    }

    /** {@code bin/jmpiexec} with these arguments. */
    public static Command jmpiexec(String... arguments) {
        return of(arguments).prefix(Checkout.file("bin/jmpiexec"));
    }

    /** Puts words in front, such as {@code unshare -n}. */
    public Command prefix(String... words) {
        builder.command().addAll(0, List.of(words));
        return this;
    }

    public Command append(String... words) {
        builder.command().addAll(List.of(words));
        return this;
    }

    public Command env(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Command env(Map<String, String> variables) {
        builder.environment().putAll(variables);
        return this;
    }

    public Command transport(Transport transport) {
        return env(transport.environment());
    }

    /** The working folder, instead of the root of the checkout. */
    public Command directory(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    /** The whole standard input, instead of an empty one. */
    public Command stdin(String text) {
        input = text;
        return this;
    }

    public Command timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs to the end. Missing the deadline fails the test. */
    public Outcome run() {
        try (Running running = start()) {
            return running.await();
        }
    }

    /** Starts the command, for a test that acts while it runs. */
    public Running start() {
        assertFalse(QUICK, "a test that starts a process needs @Tag(\"process\")");
        try {
            return new Running(builder, input, timeout);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
