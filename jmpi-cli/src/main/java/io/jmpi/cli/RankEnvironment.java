package io.jmpi.cli;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.launch.Forwarding;
import io.jmpi.profile.TunedProfile;
import io.jmpi.trace.TraceFormat;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that pass and set environment variables. A program's own win over the job's. */
public final class RankEnvironment {
    /** Without them a JVM destroys every argument that is not ASCII. */
    private static final List<String> LOCALE = List.of("LANG", "LC_ALL", "LC_CTYPE");

    private final Options job;
    private final List<Section> programs;
    private final List<String> notices;

    public RankEnvironment(ExecArguments arguments) {
        job = arguments.job();
        programs = arguments.programs();
        notices = arguments.notices();
    }

    /** All or nothing: the variables of a list are among those of {@link #of}. */
    Forwarding forwarding() throws Refusal {
        boolean all = restriction(programs.getFirst()) == null;
        for (Section program : programs) {
            if (all != (restriction(program) == null)) {
                throw Refusal.usage("either all programs get the whole environment, or none does."
                        + " Give -envlist or -envnone to each, or -genvlist or -genvnone.");
            }
        }
        return all ? Forwarding.ALL : Forwarding.only(Set.of());
    }

    /** What the program gets of the launcher's environment, beside the variables of {@link #of}. */
    public Map<String, String> inherited(Section program) {
        return restriction(program) == null ? System.getenv() : Map.of();
    }

    public Map<String, String> of(Section program, boolean isJava) throws Refusal {
        Map<String, String> variables = new HashMap<>();
        Options.Given restriction = restriction(program);
        if (restriction != null) {
            List<String> names = new ArrayList<>(isJava ? LOCALE : List.of());
            names.addAll(List.of(restriction.value().split(",", -1)));
            for (String name : names) {
                String value = System.getenv(name.strip());
                if (value != null) {
                    variables.put(name.strip(), value);
                }
            }
        }
        String networkInterface = job.value(ExecOption.INTERFACE);
        if (networkInterface != null) {
            variables.put("JMPI_FABRIC_INTERFACE", networkInterface);
        }
        if (job.last(ExecOption.CHECK) != null) {
            variables.put("JMPI_CHECK", "on");
        }
        if (job.has(ExecOption.SURVIVE)) {
            variables.put("JMPI_SURVIVE", "on");
        }
        Options.Given trace = job.last(ExecOption.TRACE);
        if (trace != null) {
            variables.put("JMPI_TRACE", traceFolder(trace));
        }
        Options.Given tune = job.last(ExecOption.TUNE);
        if (tune != null) {
            variables.put(CoreSettings.TUNE.variable(), tunedProfile(tune));
        }
        set(job.all(ExecOption.GLOBAL_ENV), variables);
        set(programs.getFirst().options().all(ExecOption.EXPORT), variables);
        set(program.options().all(ExecOption.ENV, ExecOption.EXPORT), variables);
        return variables;
    }

    /** Absolute, since ranks may work in other folders. */
    private static String traceFolder(Options.Given given) throws Refusal {
        File folder = new File(given.value());
        if (given.value().isBlank() || (folder.exists() && !folder.isDirectory())) {
            throw given.takes("a folder");
        }
        String obstacle = TraceFormat.obstacleIn(folder.toPath());
        if (obstacle != null) {
            throw Refusal.usage(given.name() + ": " + obstacle);
        }
        return folder.getAbsolutePath();
    }

    /** Absolute, as a trace's folder. Rank 0 checks the rest, on its own host. */
    private static String tunedProfile(Options.Given given) throws Refusal {
        if (given.value().isBlank()) {
            throw given.takes("a file");
        }
        try {
            Path file = Path.of(given.value());
            TunedProfile.checkReplaceable(file);
            return file.toAbsolutePath().toString();
        } catch (IOException | IllegalArgumentException e) {
            throw Refusal.usage(given.name() + ": " + e.getMessage());
        }
    }

    /** Null if the program gets the whole environment. */
    private Options.@Nullable Given restriction(Section program) {
        Options.Given choice = program.options().last(ExecOption.ENV_LIST, ExecOption.ENV_NONE, ExecOption.ENV_ALL);
        if (choice == null) {
            choice = job.last(ExecOption.GLOBAL_ENV_LIST, ExecOption.GLOBAL_ENV_NONE, ExecOption.GLOBAL_ENV_ALL);
        }
        return choice == null || choice.option() == ExecOption.ENV_ALL || choice.option() == ExecOption.GLOBAL_ENV_ALL
                ? null
                : choice;
    }

    private void set(List<Options.Given> options, Map<String, String> variables) throws Refusal {
        for (Options.Given given : options) {
            int equals = given.value().indexOf('=');
            String name = equals < 0 ? given.value() : given.value().substring(0, equals);
            if (name.isEmpty() || name.startsWith("-") || name.contains(" ")) {
                throw given.takes("the name of a variable first");
            }
            if (equals >= 0) {
                variables.put(name, given.value().substring(equals + 1));
            } else if (!pass(name, variables)) {
                String notice = given.name() + " " + name + " passes nothing: there is no such variable";
                if (!notices.contains(notice)) {
                    notices.add(notice);
                }
            }
        }
    }

    /** A name that ends in a star stands for all that start so. */
    private static boolean pass(String name, Map<String, String> variables) {
        boolean found = false;
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            if (name.endsWith("*")
                    ? variable.getKey().startsWith(name.substring(0, name.length() - 1))
                    : variable.getKey().equals(name)) {
                variables.put(variable.getKey(), variable.getValue());
                found = true;
            }
        }
        return found;
    }
}
