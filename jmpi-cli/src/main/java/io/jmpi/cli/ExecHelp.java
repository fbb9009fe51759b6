package io.jmpi.cli;

import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The text of {@code jmpiexec --help}. */
final class ExecHelp {
    private ExecHelp() {}

    static String text() {
        CommandSpec spec = CommandSpec.create().name("jmpiexec");
        spec.usageMessage()
                .sortOptions(false)
                .longOptionsMaxWidth(36)
                .width(100)
                .customSynopsis(
                        "jmpiexec [OPTION]... FILE.java [ARG]...",
                        "   or: jmpiexec [OPTION]... [-jar] FILE.jar [ARG]...",
                        "   or: jmpiexec [OPTION]... -cp PATH CLASS [ARG]...",
                        "   or: jmpiexec [OPTION]... EXECUTABLE [ARG]...",
                        "   or: jmpiexec [OPTION]... -configfile FILE")
                .description(
                        "Runs programs as the ranks of one MPI job. A colon stands between programs.",
                        "The options up to -J hold for one program. Names take one dash or two.");
        for (ExecOption option : ExecOption.values()) {
            boolean bare = option.isForJvm() || option.label().isEmpty();
            String[] names = option.isForJvm()
                    ? new String[] {option.names().getFirst() + option.label()}
                    : option.names().toArray(String[]::new);
            spec.addOption(OptionSpec.builder(names)
                    .type(bare ? boolean.class : String.class)
                    .paramLabel(option.label())
                    .description(option.help().replace("%", "%%"))
                    .build());
        }
        return new CommandLine(spec).setSeparator(" ").getUsageMessage();
    }
}
