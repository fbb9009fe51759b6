package io.jmpi.cli.tune;

import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.ExecOption;
import io.jmpi.cli.JobPlan;
import io.jmpi.cli.RankEnvironment;
import io.jmpi.cli.Refusal;
import io.jmpi.cli.Section;
import io.jmpi.core.settings.Settings;
import io.jmpi.profile.Profile;
import io.jmpi.profile.ProfileWriter;
import io.jmpi.profile.TunedProfile.Verdict;
import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.ensemble.Space;
import io.jmpi.tune.session.Budget;
import io.jmpi.tune.session.CollectiveParameters;
import io.jmpi.tune.session.Narrowing;
import io.jmpi.tune.session.TuningProblem;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import io.jmpi.tune.trace.TraceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tunes a command line of jmpiexec by running it. */
final class TuneApplication implements TuneTarget {
    /** The default of a user's parameter: the profile says nothing of it. */
    private static final String UNSET = "(unset)";

    private final TuneCommand command;
    private final @Nullable String verify;
    private final Budget budget;
    private final Narrowing filter;
    private final ExecArguments arguments;
    private final JobShape job;
    private final TunedMapping mapping;
    private final Map<String, String> variables = new HashMap<>();
    /** Of the space's parameters and the user's. A trial's profile leaves them out. */
    private final Map<String, String> defaults = new HashMap<>();

    private double firstSeconds;
    private boolean fromFirstRelease;

    TuneApplication(TuneCommand command, @Nullable String verify, Budget budget, Narrowing filter) throws Refusal {
        this.filter = filter;
        this.command = command;
        this.verify = verify;
        this.budget = budget;
        arguments = command.checked();
        job = JobShape.of(command.arguments());
        mapping = new TunedMapping(job);
        RankEnvironment environment = new RankEnvironment(arguments);
        for (Section program : arguments.programs()) {
            variables.putAll(environment.inherited(program));
            variables.putAll(environment.of(program, true));
        }
        for (String setting : List.of("jmpi.profile", "jmpi.trace", "jmpi.tune")) {
            if (job.fixedSettings().contains(setting)) {
                throw Refusal.usage(
                        "the search sets " + setting + " itself. Take it out of the command or environment.");
            }
        }
    }

    @Override
    public String subject() {
        return command + (verify == null ? "" : ", verified by " + TuneCommand.quoted(verify));
    }

    @Override
    public String times() {
        return fromFirstRelease
                ? "Times are of the whole command, with its start-up."
                : "Times are from when the ranks have started MPI until they end, or of the whole command if they never start it.";
    }

    /** About how many runs the budget holds; known once it is prepared. */
    long expectedRuns(double seconds) {
        return (long) (seconds / firstSeconds);
    }

    /** Times of one program say nothing about another. */
    void requireSameProgram(Path folder) throws Refusal, IOException {
        if (ApplicationRuns.programHasChanged(command, folder)) {
            throw new IOException("the program has changed since the search in " + folder
                    + " began. Choose another folder with --output, or remove this one.");
        }
    }

    @Override
    public TuningProblem prepare(Path folder) throws Refusal, IOException, InterruptedException {
        ApplicationRuns application = new ApplicationRuns(command, verify, folder);
        Summary summary = summary(application.trace(budget.seconds()));
        firstSeconds = application.firstSeconds();
        fromFirstRelease = application.isFromFirstRelease();
        Settings given = new Settings(JobPlan.properties(arguments.job()), variables);
        List<Parameter> parameters = new ArrayList<>(mapping.parameters());
        parameters.addAll(
                TunedSettings.of(job, mapping.sharesHosts() && job.ranks() > 1, given, summary, fromFirstRelease));
        List<Configuration> seeds = new ArrayList<>();
        if (summary != null) {
            seeds.addAll(mapping.seeds(summary.bytes()));
            List<Parameter> collectives = CollectiveParameters.of(summary, job.fixedSettings());
            if (!fromFirstRelease && collectives.stream().anyMatch(filter::isWanted)) {
                List<Verdict> verdicts = application.races(budget.seconds() / 2);
                collectives = CollectiveParameters.besideRaces(summary, job.fixedSettings(), verdicts);
                Map<String, String> winners = new LinkedHashMap<>();
                verdicts.stream()
                        .filter(verdict -> !verdict.isDefault())
                        .forEach(verdict -> winners.put(verdict.key(), verdict.algorithm()));
                if (!winners.isEmpty()) {
                    seeds.addFirst(new Configuration(winners));
                }
            }
            parameters.addAll(collectives);
        }
        parameters.forEach(parameter -> defaults.putIfAbsent(parameter.name(), parameter.defaultValue()));
        return new TuningProblem(new Space(parameters), seeds, (configuration, limit) -> {
            Map<String, String> changes = new LinkedHashMap<>(configuration.values());
            changes.entrySet().removeAll(defaults.entrySet());
            return application.trial(profile(changes, List.of(), Map.of()), limit);
        });
    }

    private static @Nullable Summary summary(Path folder) {
        try {
            Trace trace = TraceFiles.open(folder);
            trace.warnings().forEach(warning -> System.err.println("jmpi tune: " + warning));
            return Summary.of(trace);
        } catch (IOException e) {
            System.err.println("jmpi tune: " + e.getMessage() + "\nWithout a trace, the mapping has no seed, and"
                    + " collectives are tuned only if --vary names them. All hosts must see " + folder + ".");
            return null;
        }
    }

    @Override
    public Parameter extra(String name, List<String> values) throws Refusal {
        boolean isSetting = name.startsWith("jmpi.");
        if (!isSetting && !name.startsWith(Profile.PROPERTY) && !name.startsWith(Profile.VARIABLE)) {
            throw Refusal.usage("--vary " + name + ": a name of your own starts with " + Profile.PROPERTY + " or "
                    + Profile.VARIABLE + ", and the mapping and ranks per host take only what --list shows");
        }
        if (isGiven(name)) {
            throw Refusal.usage("--vary " + name + ": the command or the environment sets it, and would win over"
                    + " every trial. Take it out there.");
        }
        values.forEach(value -> Profile.of(Map.of(name, value)));
        String known = TunedSettings.defaultOf(name.replaceFirst("\\[.*", ""));
        String defaultValue = known == null ? UNSET : known;
        defaults.put(name, defaultValue);
        List<String> all = new ArrayList<>(values);
        if (!all.contains(defaultValue)) {
            all.addFirst(defaultValue);
        }
        return values.stream().allMatch(value -> Character.isDigit(value.charAt(0)))
                ? Parameter.ordered(name, all, defaultValue)
                : Parameter.choice(name, all, defaultValue);
    }

    private boolean isGiven(String name) {
        String bare = name.substring(name.indexOf('.') + 1);
        if (name.startsWith(Profile.VARIABLE)) {
            return variables.containsKey(bare);
        } else if (name.startsWith(Profile.PROPERTY)) {
            return arguments.programs().stream()
                    .flatMap(program -> program.options().all(ExecOption.JVM).stream())
                    .anyMatch(option -> (option.value() + "=").startsWith("-D" + bare + "="));
        }
        return job.fixedSettings().contains(name.replaceFirst("\\[.*", ""));
    }

    @Override
    public String shown(String name, String value) {
        return name.equals(Profile.MAPPING) ? mapping.hosts(value) : value;
    }

    @Override
    public String profile(Map<String, String> changes, List<String> heading, Map<String, String> notes) {
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put(Profile.RANKS, Integer.toString(job.ranks()));
        if (changes.containsKey(Profile.MAPPING) || changes.containsKey(Profile.RANKS_PER_HOST)) {
            entries.put(Profile.HOSTS, Integer.toString(job.hosts().size()));
        }
        changes.forEach((name, value) -> entries.put(name, shown(name, value)));
        List<String> comments = new ArrayList<>(heading);
        notes.forEach((name, note) -> comments.add(name + ": " + note));
        return ProfileWriter.text(entries, comments);
    }
}
