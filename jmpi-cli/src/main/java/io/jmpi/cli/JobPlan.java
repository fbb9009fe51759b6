package io.jmpi.cli;

import io.jmpi.MpiException;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.EndPolicy;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Launcher;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a command line into the job that it asks for. */
public final class JobPlan {
    static final String PROFILE_OPTION = "-Djmpi.profile=";

    /** Lets a shutdown hook of 10 s finish. */
    private static final int USUAL_GRACE_SECONDS = 15;

    private static final int MOST_RESTARTS = 1_000_000;

    private final Options job;
    private final @Nullable JobProfile profile;
    private final RankEnvironment environment;
    private final Debugging debugging;
    private final List<RankSpec> ranks = new ArrayList<>();
    private boolean hasJava;
    private boolean survives;
    private boolean traces;

    private JobPlan(ExecArguments arguments, int size) throws Refusal {
        job = arguments.job();
        environment = new RankEnvironment(arguments);
        debugging = new Debugging(job, size, arguments.notices());
        String file = profileFile(arguments.programs().getFirst());
        profile = file.isBlank() ? null : new JobProfile(file.strip(), arguments);
    }

    /** The setting means the same as the option, so that a placement is applied and other hosts need no file. */
    private String profileFile(Section program) throws Refusal {
        Options.Given option = job.last(ExecOption.PROFILE);
        if (option != null) {
            if (option.value().isBlank()) {
                throw option.takes("a file");
            }
            return option.value();
        }
        Map<String, String> variables = new HashMap<>(environment.inherited(program));
        variables.putAll(environment.of(program, false));
        return new Settings(properties(job), variables).get(CoreSettings.PROFILE);
    }

    public static JobSpec of(ExecArguments arguments) throws Refusal, IOException {
        Options job = arguments.job();
        Mapping mapping = new Mapping(job, arguments.notices());
        RankHosts unaided = RankHosts.of(arguments.programs(), mapping);
        JobPlan plan = new JobPlan(arguments, unaided.size());
        List<List<String>> hosts = plan.profile == null ? unaided.placed() : plan.profile.place(unaided, mapping);
        for (int i = 0; i < hosts.size(); i++) {
            plan.addRanks(i, arguments.programs().get(i), hosts.get(i));
        }
        if (!plan.hasJava) {
            refuseJvmOptions(job, arguments.programs().getFirst());
        }
        return new JobSpec(
                plan.ranks,
                mapping.binding(),
                plan.environment.forwarding(),
                plan.inputRank(),
                OutputOptions.of(job),
                plan.launcher(),
                plan.timeout(),
                plan.policy());
    }

    private void addRanks(int application, Section section, List<String> hosts) throws Refusal, IOException {
        boolean local = true;
        for (String host : hosts) {
            local &= host.equals(RankSpec.THIS_HOST);
        }
        Options.Given folder = section.options().last(ExecOption.FOLDER);
        if (folder != null && (folder.value().isEmpty() || (local && !new File(folder.value()).isDirectory()))) {
            throw folder.takes("a folder that exists");
        }
        Program program = new RankCommand(section, job, local).program();
        boolean isJava = program instanceof Program.Java;
        Map<String, String> variables = environment.of(section, isJava);
        if (profile != null) {
            profile.addVariables(variables, environment.inherited(section));
            program = profile.withProperties(program);
        }
        variables = Map.copyOf(variables);
        checkSettings(variables);
        noteSettings(section, variables);
        hasJava |= isJava;
        if (!isJava) {
            refuseJvmOptions(section.options(), section);
        }
        for (String host : hosts) {
            Program own = forRank(program, ranks.size(), host);
            ranks.add(new RankSpec(host, application, own, variables, folder == null ? null : folder.value()));
        }
    }

    private Program forRank(Program program, int rank, String host) throws Refusal {
        String agent = debugging.agent(rank, host);
        if (agent == null) {
            return program;
        }
        if (!(program instanceof Program.Java java)) {
            throw Refusal.usage("--debug is for Java programs, and rank " + rank + " runs an executable");
        }
        List<String> options = new ArrayList<>(java.jvmOptions());
        options.add(agent);
        return new Program.Java(options, java.classPath(), java.mainClass(), java.arguments());
    }

    private static void refuseJvmOptions(Options options, Section section) throws Refusal {
        Options.Given option = options.last(ExecOption.JVM);
        if (option != null) {
            throw Refusal.usage(
                    option.name() + " is for a JVM, but " + section.words().getFirst() + " is started as"
                            + " it is. Settings can be given as environment variables; see jmpi settings.");
        }
    }

    /** The settings that -D options give to all ranks alike. */
    public static Map<String, String> properties(Options job) {
        Map<String, String> properties = new HashMap<>();
        for (Options.Given given : job.all(ExecOption.JVM)) {
            int equals = given.value().indexOf('=');
            if (equals > 0 && !given.value().contains("%r")) {
                properties.put(given.value().substring(2, equals), given.value().substring(equals + 1));
            }
        }
        return properties;
    }

    /** Finds a mistyped setting once, before every rank would. Warnings are left to the ranks. */
    private void checkSettings(Map<String, String> variables) throws Refusal {
        Map<String, String> all = new HashMap<>(System.getenv());
        all.putAll(variables);
        try {
            Settings settings = new Settings(properties(job), all);
            settings.check(KnownSettings.all());
            CoreSettings.tunes(settings);
        } catch (MpiException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
    }

    private void noteSettings(Section section, Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment.inherited(section));
        all.putAll(variables);
        Settings settings = new Settings(properties(job), all);
        survives |= settings.get(CoreSettings.SURVIVE).equals("on");
        traces |= settings.given(CoreSettings.TRACE) != null;
    }

    private EndPolicy policy() throws Refusal {
        Options.Given grace = job.last(ExecOption.GRACE);
        Options.Given again = job.last(ExecOption.RESTARTS);
        int seconds = grace == null ? USUAL_GRACE_SECONDS : grace.number(0, (int) EndPolicy.LONGEST_GRACE.toSeconds());
        int restarts = again == null ? 0 : again.number(0, MOST_RESTARTS);
        if (restarts > 0 && traces) {
            throw Refusal.usage("--restarts cannot go with --trace or jmpi.trace: a folder holds the trace of one run");
        }
        return new EndPolicy(survives, Duration.ofSeconds(seconds), restarts);
    }

    private int inputRank() throws Refusal {
        Options.Given given = job.last(ExecOption.STDIN);
        if (given == null) {
            return 0;
        }
        if (given.value().equalsIgnoreCase("all")) {
            throw given.takes("one rank, or none");
        }
        return given.value().equalsIgnoreCase("none") ? JobSpec.NO_INPUT : given.number(0, ranks.size() - 1);
    }

    private Launcher launcher() throws Refusal {
        Options.Given name = job.last(ExecOption.LAUNCHER);
        Launcher.Kind kind = Launcher.Kind.AUTO;
        if (name != null) {
            kind = switch (name.value().toLowerCase(Locale.ROOT)) {
                case "ssh" -> Launcher.Kind.SSH;
                case "slurm", "srun" -> Launcher.Kind.SLURM;
                case "fork" -> Launcher.Kind.FORK;
                default -> throw name.takes("ssh, slurm or fork");
            };
        }
        Options.Given fanOut = job.last(ExecOption.FAN_OUT);
        return new Launcher(
                kind,
                launcherCommand(kind),
                fanOut == null ? Launcher.USUAL_FAN_OUT : fanOut.number(1, JobSpec.MAX_RANKS),
                job.has(ExecOption.LAUNCH_REPORT));
    }

    private List<String> launcherCommand(Launcher.Kind kind) throws Refusal {
        Options.Given executable = job.last(ExecOption.LAUNCHER_EXEC);
        if (executable == null) {
            return List.of();
        }
        if (kind == Launcher.Kind.FORK) {
            throw Refusal.usage(executable.name() + " has no use with the launcher fork");
        }
        boolean isOneFile = new File(executable.value()).isFile();
        List<String> command =
                isOneFile ? List.of(executable.value()) : ConfigFile.words(executable.name(), executable.value());
        if (command.isEmpty()) {
            throw executable.takes("a command");
        }
        return command;
    }

    /** 0, and Hydra's -1 in the variable, mean no limit. */
    private @Nullable Duration timeout() throws Refusal {
        Options.Given given = job.last(ExecOption.TIMEOUT);
        String variable = System.getenv().getOrDefault("MPIEXEC_TIMEOUT", "").strip();
        int seconds = 0;
        if (given != null) {
            seconds = given.number(0, Integer.MAX_VALUE);
        } else if (!variable.isEmpty() && !variable.equals("-1")) {
            seconds = Options.wholeNumber("MPIEXEC_TIMEOUT", variable, 0, Integer.MAX_VALUE);
        }
        return seconds == 0 ? null : Duration.ofSeconds(seconds);
    }
}
