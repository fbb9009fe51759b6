package io.jmpi.launch;

import io.jmpi.Spawn;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.bootstrap.SpawnRequest;
import io.jmpi.launch.placement.Host;
import io.jmpi.launch.placement.PlacementException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns a rank's request into the ranks of a new world. It refuses with an {@link IllegalArgumentException}. */
record SpawnPlan(RankSpec parent, SpawnRequest request, HostLoads loads) {
    private static final Set<String> CLASS_PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path");

    List<RankSpec> ranks() {
        checkCounts();
        List<RankSpec> ranks = new ArrayList<>();
        int application = 0;
        for (Spawn spawn : request.programs()) {
            spawn.hosts().forEach(SpawnPlan::checkHost);
            Program program = programOf(spawn);
            Map<String, String> variables = variablesOf(spawn);
            Path folder = spawn.folder();
            for (int i = 0; i < spawn.ranks(); i++) {
                String host = spawn.hosts().isEmpty()
                        ? loads.leastLoaded()
                        : loads.resolve(spawn.hosts().get(i % spawn.hosts().size()));
                ranks.add(new RankSpec(
                        loads.add(host),
                        application,
                        program,
                        variables,
                        folder == null ? parent.folder() : folder.toString()));
            }
            application++;
        }
        return ranks;
    }

    private void checkCounts() {
        if (request.programs().isEmpty()) {
            throw new IllegalArgumentException("there is no program to spawn");
        }
        long total = loads.total();
        for (Spawn spawn : request.programs()) {
            if (spawn.ranks() < 1) {
                throw new IllegalArgumentException("a spawned program has at least 1 rank, not " + spawn.ranks());
            }
            total += spawn.ranks();
        }
        if (total > JobSpec.MAX_RANKS) {
            throw new IllegalArgumentException(
                    "a job runs at most " + JobSpec.MAX_RANKS + " ranks at a time, and this would make " + total);
        }
    }

    private static void checkHost(String name) {
        try {
            Host.checkName(name);
        } catch (PlacementException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private Program programOf(Spawn spawn) {
        String mainClass = spawn.mainClass();
        if (mainClass == null) {
            if (!spawn.options().isEmpty()) {
                throw new IllegalArgumentException(
                        "JVM options are for a main class, but a command is started as it is");
            }
            return new Program.Executable(spawn.arguments());
        }
        if (mainClass.isBlank() || mainClass.startsWith("-") || mainClass.startsWith("@")) {
            throw new IllegalArgumentException("\"" + mainClass + "\" is no name of a class");
        }
        List<String> options = new ArrayList<>();
        List<String> classPath = new ArrayList<>();
        if (parent.program() instanceof Program.Java java && java.mainClass() != null) {
            options.addAll(java.jvmOptions());
            // The parent has the debugger's port.
            options.removeIf(option -> option.startsWith("-agentlib:jdwp") || option.startsWith("-Xrunjdwp"));
            classPath.addAll(java.classPath());
        } else {
            classPath.addAll(entriesOf(request.classPath()));
        }
        // An empty property lets the program's own variable count.
        new TreeMap<>(request.settings())
                .forEach((name, value) -> options.add(
                        "-D" + name + "=" + (spawn.environment().containsKey(variableOf(name)) ? "" : literal(value))));
        for (Iterator<String> own = spawn.options().iterator(); own.hasNext(); ) {
            String option = own.next();
            if (!CLASS_PATH_OPTIONS.contains(option)) {
                options.add(option);
            } else if (own.hasNext()) {
                classPath.addAll(entriesOf(own.next()));
            } else {
                throw new IllegalArgumentException(option + " must be followed by a class path");
            }
        }
        return new Program.Java(options, classPath, mainClass, spawn.arguments());
    }

    /** Relative ones start from the parent's folder. */
    private List<String> entriesOf(String classPath) {
        List<String> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            entries.add(new File(entry).isAbsolute() ? entry : new File(parent.folder(), entry).getAbsolutePath());
        }
        return entries;
    }

    private Map<String, String> variablesOf(Spawn spawn) {
        Map<String, String> variables = new HashMap<>(parent.environment());
        request.settings().forEach((name, value) -> {
            // An empty property alone would let an inherited variable through.
            if (spawn.mainClass() == null || value.isBlank()) {
                variables.put(variableOf(name), value);
            }
        });
        variables.putAll(spawn.environment());
        for (String name : variables.keySet()) {
            if (name.isEmpty() || name.contains("=")) {
                throw new IllegalArgumentException("\"" + name + "\" is no name of a variable");
            }
        }
        variables.put(JobControl.PARENT_VARIABLE, request.port());
        return Map.copyOf(variables);
    }

    private static String literal(String option) {
        return option.replace("%r", "%%r");
    }

    private static String variableOf(String setting) {
        return setting.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }
}
