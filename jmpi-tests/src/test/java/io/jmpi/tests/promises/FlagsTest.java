package io.jmpi.tests.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Every released flag is still accepted, with as many values as before. */
class FlagsTest {
    private static final String VALUE = " VALUE";
    private static final List<String> ENDING = List.of("-h", "--help", "-V", "--version");

    /** A line of the help: a flag's names, and then what its values are called. -D, -X and -J are prefixes. */
    private static final Pattern HELP_LINE =
            Pattern.compile("(?m)^ {2,6}(-(?![DXJ])[\\w-]+(?:, -[\\w-]+)*)((?: {1,2}[A-Z]\\S*)*)  ");

    @Test
    void jmpiKeepsItsCommandsAndFlags() throws Exception {
        Set<String> current = new TreeSet<>();
        collect(new CommandLine(Class.forName("io.jmpi.cli.Jmpi")), current);
        assertEquals(
                List.of(),
                Released.lines("jmpi-flags.txt").stream()
                        .filter(line -> !current.contains(line))
                        .toList(),
                "no longer accepted");
        if (Released.RENEWING) {
            Released.write("jmpi-flags.txt", current);
        }
    }

    private static void collect(CommandLine command, Set<String> lines) {
        String words = command.getCommandSpec().qualifiedName();
        lines.add(words);
        for (OptionSpec option : command.getCommandSpec().options()) {
            for (String name : option.names()) {
                for (int values = option.arity().min();
                        values <= Math.min(1, option.arity().max());
                        values++) {
                    lines.add(words + " " + name + VALUE.repeat(values));
                }
            }
        }
        command.getSubcommands().values().forEach(each -> collect(each, lines));
    }

    @Test
    @Tag("process")
    void jmpiexecKeepsItsFlags() throws IOException {
        Set<String> flags = new TreeSet<>(Released.lines("jmpiexec-flags.txt"));
        if (Released.RENEWING) {
            flags.addAll(flagsInHelp());
        }
        List<String> words = new ArrayList<>();
        for (String flag : flags) {
            if (!ENDING.contains(flag)) {
                words.addAll(List.of(flag.split(" ", -1)));
                // If the flag now takes more values or fewer, a word is left over and is taken for the program.
                words.addAll(List.of("-n", "1"));
            }
        }
        words.addAll(ENDING);
        String printed = Command.jmpiexec(words.toArray(String[]::new))
                .run()
                .assertSuccess()
                .stdout();
        assertTrue(printed.contains("--dry-run"), printed);
        if (Released.RENEWING) {
            Released.write("jmpiexec-flags.txt", flags);
        }
    }

    @Test
    @Tag("process")
    void jmpiexecWouldRefuseAFlagThatIsGoneOrChanged() {
        Command.jmpiexec("--gone", "-n", "1", "--help").run().assertFailure();
        Command.jmpiexec("--timeout", "-n", "1", "--help").run().assertFailure();
    }

    private static List<String> flagsInHelp() {
        List<String> flags = new ArrayList<>();
        Matcher line = HELP_LINE.matcher(
                Command.jmpiexec("--help").run().assertSuccess().stdout());
        while (line.find()) {
            int values = line.group(2).split(" +", -1).length - 1;
            for (String name : line.group(1).split(", ", -1)) {
                flags.add(name + VALUE.repeat(values));
            }
        }
        return flags;
    }
}
