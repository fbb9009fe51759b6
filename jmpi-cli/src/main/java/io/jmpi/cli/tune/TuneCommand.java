package io.jmpi.cli.tune;

import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.ExecOption;
import io.jmpi.cli.Installation;
import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The user's command line of jmpiexec, which each trial runs with a few more options. */
final class TuneCommand {
    private static final String NAME = "jmpiexec";

    private final List<String> words;

    TuneCommand(List<String> words) throws Refusal {
        if (words.isEmpty()
                || !(words.getFirst().equals(NAME) || words.getFirst().endsWith("/" + NAME))) {
            throw Refusal.usage("end with the command to tune, as in: jmpi tune -- jmpiexec -n 4 Heat.java");
        }
        this.words = List.copyOf(words);
    }

    /** The words after jmpiexec. */
    List<String> arguments() {
        return words.subList(1, words.size());
    }

    /** Refuses what would keep trials from running, or from differing. */
    ExecArguments checked() throws Refusal {
        ExecArguments arguments = new ExecArguments(arguments().toArray(String[]::new));
        Options.Given given = arguments
                .job()
                .last(
                        ExecOption.PROFILE,
                        ExecOption.TRACE,
                        ExecOption.DEBUG,
                        ExecOption.DRY_RUN,
                        ExecOption.HELP,
                        ExecOption.VERSION);
        if (given != null) {
            throw Refusal.usage("leave " + given.name() + " out of the command to tune");
        }
        return arguments;
    }

    List<String> with(List<String> options) {
        List<String> all =
                new ArrayList<>(words.getFirst().equals(NAME) ? Installation.jmpiexec() : words.subList(0, 1));
        all.addAll(options);
        all.addAll(arguments());
        return all;
    }

    /** As a shell would take it. */
    @Override
    public String toString() {
        return NAME + " " + arguments().stream().map(TuneCommand::quoted).collect(Collectors.joining(" "));
    }

    static String quoted(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
