package io.jmpi.cli;

import io.jmpi.cli.bench.Bench;
import io.jmpi.cli.doctor.DoctorCommand;
import io.jmpi.cli.report.Report;
import io.jmpi.cli.schedule.ScheduleCommand;
import io.jmpi.cli.simulate.Simulate;
import io.jmpi.cli.tune.Tune;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.RankJvm;
import io.jmpi.text.HeapShortage;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/** The {@code jmpi} command. */
@Command(
        name = "jmpi",
        description = "Tools around jmpi. Jobs are started with jmpiexec.",
        mixinStandardHelpOptions = true,
        versionProvider = Jmpi.Version.class,
        subcommands = {
            Bench.class,
            DoctorCommand.class,
            Report.class,
            JobStatus.class,
            Simulate.class,
            ScheduleCommand.class,
            Tune.class
        },
        scope = ScopeType.INHERIT)
final class Jmpi {
    private Jmpi() {}

    static void main(String[] args) {
        System.exit(new CommandLine(new Jmpi())
                .setExpandAtFiles(false)
                .setExecutionStrategy(Jmpi::execute)
                .execute(args));
    }

    /** Only the last command runs, so what stands before it would be ignored in silence. */
    private static int execute(ParseResult parsed) {
        ParseResult outer = parsed.subcommand();
        if (outer != null && outer.hasSubcommand() && !outer.matchedArgs().isEmpty() && !outer.isUsageHelpRequested()) {
            return refused(Refusal.usage(outer.subcommand().commandSpec().name() + " must directly follow "
                    + outer.commandSpec().name()));
        }
        try {
            return new RunLast().execute(parsed);
        } catch (OutOfMemoryError | RuntimeException e) {
            if (!HeapShortage.caused(e)) {
                throw e;
            }
            return refused(new Refusal(1, HeapShortage.message("run jmpi " + String.join(" ", parsed.originalArgs()))));
        }
    }

    @Command(name = "classpath", description = "Print the jars that a program needs, for javac and for java.")
    int classPath(
            @Option(
                            names = "--compat",
                            paramLabel = "API",
                            description = "With the package mpi: openmpi, mpj or mpijava.")
                    @Nullable
                    String api) {
        try {
            List<String> jars = api == null
                    ? Installation.rankClassPath()
                    : Compat.named(api).classPath();
            jars.addAll(Installation.readerClassPath());
            jars.addAll(Installation.annotationClassPath());
            System.out.println(String.join(File.pathSeparator, jars));
            return 0;
        } catch (Refusal e) {
            return refused(e);
        }
    }

    private static int refused(Refusal refusal) {
        System.err.println("jmpi: " + refusal.getMessage());
        return refusal.exitCode();
    }

    @Command(name = "jvm-options", description = "Print the options that make a rank fast under another launcher.")
    int jvmOptions(
            @Option(
                            names = {"-n", "--ranks"},
                            paramLabel = "N",
                            description = "Divide this host's memory and cores among N ranks.")
                    @Nullable
                    String ranks) {
        try {
            System.out.println(String.join(
                    " ",
                    ranks == null
                            ? RankJvm.optionsWithoutShare()
                            : RankJvm.options(Options.wholeNumber("-n", ranks, 1, JobSpec.MAX_RANKS))));
            return 0;
        } catch (Refusal e) {
            return refused(e);
        }
    }

    @Command(name = "settings", description = "List every setting with its values, its default and its help.")
    void settings() {
        Settings current = Settings.ofProcess(Map.of());
        for (Setting<?> setting : KnownSettings.all()) {
            String given = current.given(setting);
            given = given != null && setting.equals(JoinSettings.KEY) ? "(not shown)" : given;
            System.out.printf(
                    "%s (%s)%n    %s%n    takes: %s%n    default: %s%n%s%n",
                    setting.name(),
                    setting.variable(),
                    setting.help(),
                    setting.expected(),
                    setting.defaultText(),
                    given == null ? "" : "    now: " + given + "\n");
        }
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {Installation.version()};
        }
    }
}
