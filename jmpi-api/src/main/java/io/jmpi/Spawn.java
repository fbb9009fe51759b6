package io.jmpi;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some ranks for {@link Comm#spawn(int, Spawn...)} to start, all of one program.
 *
 * {@snippet :
 * Spawn workers = Spawn.of(4, Worker.class, "input.txt").onHosts("node7", "node8").withOptions("-Xmx8g");
 * }
 *
 * @param mainClass the name of a class on the parent's class path, or null if the arguments are a command
 * @param hosts the ranks go to these in turn. With none, each goes to that host of the parent's job which runs the fewest
 * @param options for the JVM, after the parent's own. A {@code -cp} and its value add to the class path
 * @param environment variables to set, beside those that the parent was started with
 * @param folder the working folder, or null for the parent's
 */
public record Spawn(
        int ranks,
        @Nullable String mainClass,
        List<String> arguments,
        List<String> hosts,
        List<String> options,
        Map<String, String> environment,
        @Nullable Path folder) {
    /** Copies the lists and the map. */
    public Spawn {
        arguments = List.copyOf(arguments);
        hosts = List.copyOf(hosts);
        options = List.copyOf(options);
        environment = Map.copyOf(environment);
    }

    /** So many ranks of a class that has a main method. */
    public static Spawn of(int ranks, Class<?> main, String... arguments) {
        return new Spawn(ranks, main.getName(), List.of(arguments), List.of(), List.of(), Map.of(), null);
    }

    /** So many ranks of an executable that runs a jmpi program, such as a script. No shell reads the words. */
    public static Spawn ofCommand(int ranks, String... words) {
        return new Spawn(ranks, null, List.of(words), List.of(), List.of(), Map.of(), null);
    }

    /** The same on these hosts, which need not be the job's. */
    public Spawn onHosts(String... names) {
        return new Spawn(ranks, mainClass, arguments, List.of(names), options, environment, folder);
    }

    /** The same with these JVM options. */
    public Spawn withOptions(String... jvmOptions) {
        return new Spawn(ranks, mainClass, arguments, hosts, List.of(jvmOptions), environment, folder);
    }

    /** The same with these variables. */
    public Spawn withEnvironment(Map<String, String> variables) {
        return new Spawn(ranks, mainClass, arguments, hosts, options, variables, folder);
    }

    /** The same in this working folder. */
    public Spawn inFolder(Path path) {
        return new Spawn(ranks, mainClass, arguments, hosts, options, environment, path);
    }
}
