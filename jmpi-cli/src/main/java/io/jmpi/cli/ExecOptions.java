package io.jmpi.cli;

import io.jmpi.core.settings.Suggestions;
import io.jmpi.launch.JobSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line of jmpiexec. It is declared in code, since reading annotations would slow every job's start. */
final class ExecOptions {
    private final List<String> jvmOptions = new ArrayList<>();
    private final CommandLine commandLine = new CommandLine(declare());
    private final ParseResult parsed;

    ExecOptions(String[] args) throws Refusal {
        commandLine.setStopAtPositional(true).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
        commandLine.setSeparator("=");
        try {
            parsed = commandLine.parseArgs(args);
        } catch (UnmatchedArgumentException e) {
            throw unknownOption(e.getUnmatched().getFirst());
        } catch (ParameterException e) {
            throw Refusal.usage(e.getMessage() + ". See jmpiexec --help.");
        }
    }

    boolean wantsHelp() {
        return parsed.isUsageHelpRequested();
    }

    boolean wantsVersion() {
        return parsed.isVersionHelpRequested();
    }

    String help() {
        return commandLine.getUsageMessage();
    }

    int ranks() throws Refusal {
        return wholeNumber("-n", parsed.matchedOptionValue("-n", "1"), JobSpec.MAX_RANKS);
    }

    @Nullable
    Duration timeout() throws Refusal {
        if (!parsed.hasMatchedOption("--timeout")) {
            return null;
        }
        return Duration.ofSeconds(
                wholeNumber("--timeout", parsed.matchedOptionValue("--timeout", ""), Integer.MAX_VALUE));
    }

    @Nullable
    String classPath() {
        return parsed.hasMatchedOption("-cp") ? parsed.matchedOptionValue("-cp", "") : null;
    }

    /** The -D, -X and -J options as the JVM takes them, in the order given. */
    List<String> jvmOptions() {
        return jvmOptions;
    }

    /** The program and its arguments. */
    List<String> program() throws Refusal {
        List<String> program = parsed.matchedPositionalValue(0, List.of());
        if (program.isEmpty()) {
            throw Refusal.usage("name a program, as in: jmpiexec -n 4 Hello.java. See jmpiexec --help.");
        }
        return program;
    }

    static int wholeNumber(String option, String text, int most) throws Refusal {
        int number;
        try {
            number = Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            number = 0;
        }
        if (number < 1 || number > most) {
            throw Refusal.usage(option + " takes a whole number from 1 to " + most + ", not \"" + text + "\"");
        }
        return number;
    }

    private Refusal unknownOption(String option) {
        String suggestion = Suggestions.didYouMean(
                option, commandLine.getCommandSpec().optionsMap().keySet());
        return Refusal.usage("unknown option " + option + "." + suggestion + " An option for the JVM is written -J"
                + option + ". See jmpiexec --help.");
    }

    private CommandSpec declare() {
        CommandSpec spec = CommandSpec.create().name("jmpiexec");
        spec.usageMessage()
                .sortOptions(false)
                .customSynopsis(
                        "jmpiexec [OPTION]... FILE.java [ARG]...",
                        "   or: jmpiexec [OPTION]... FILE.jar [ARG]...",
                        "   or: jmpiexec [OPTION]... -cp PATH CLASS [ARG]...",
                        "   or: jmpiexec [OPTION]... EXECUTABLE [ARG]...")
                .description("Runs a program as the ranks of one MPI job on this host.");
        spec.addOption(valued("N", "How many ranks to start (default: 1).", "-n", "-np"));
        spec.addOption(valued("PATH", "The program's class path. jmpi is added.", "-cp", "-classpath", "--class-path"));
        spec.addOption(valued("SECONDS", "End the job after this time, with code 110.", "--timeout"));
        spec.addOption(forJvm("-D", "-D", "NAME=VALUE", "A system property or jmpi setting: -Djmpi.transport=shm."));
        spec.addOption(forJvm("-X", "-X", "OPTION", "An -X or -XX option for each JVM: -Xmx2g."));
        spec.addOption(forJvm("-J", "", "OPTION", "Any other option for each JVM: -J-ea."));
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Print this help.")
                .build());
        spec.addOption(OptionSpec.builder("--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
        spec.addPositional(PositionalParamSpec.builder()
                .arity("0..*")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .hidden(true)
                .build());
        return spec;
    }

    private static OptionSpec valued(String label, String help, String... names) {
        return OptionSpec.builder(names)
                .type(String.class)
                .paramLabel(label)
                .description(help)
                .build();
    }

    private OptionSpec forJvm(String name, String prefix, String label, String help) {
        return valued(label, help, name).toBuilder()
                .parameterConsumer(new IParameterConsumer() {
                    @Override
                    public void consumeParameters(Stack<String> args, ArgSpec option, CommandSpec command) {
                        if (args.isEmpty() || !(prefix + args.peek()).startsWith("-")) {
                            throw new ParameterException(
                                    command.commandLine(), name + " needs a JVM option, as in -J-ea, -Xmx2g or -Dn=1");
                        }
                        jvmOptions.add(prefix + args.pop());
                    }
                })
                .build();
    }
}
