package io.jmpi.cli;

import io.jmpi.core.settings.Suggestions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Reads the words of one program: options up to the first word that is none, then the program. It is not done by
 * picocli, whose class files are too old for the JVM's AOT cache, so that loading them would double the start-up.
 */
final class OptionReader {
    static final String SEE_HELP = " See jmpiexec --help.";

    private final Options own = new Options();
    private final Options job;
    private final List<String> notices;
    private final String where;
    private final Deque<String> words;

    /** @param job receives the options of the whole job */
    OptionReader(String where, List<String> words, Options job, List<String> notices) {
        this.where = where;
        this.words = new ArrayDeque<>(words);
        this.job = job;
        this.notices = notices;
    }

    Section read() throws Refusal {
        while (!words.isEmpty() && startsWithDash(words.getFirst())) {
            String word = words.removeFirst();
            if (word.equals("--")) {
                break;
            } else if (!word.startsWith("-")) {
                throw refusal(word + " starts with a typographic dash. Write -" + word.substring(1) + ".");
            } else if (word.startsWith("-D") || word.startsWith("-X") || word.startsWith("-J")) {
                readJvmOption(word, word.startsWith("-J") ? word.substring(2) : word);
            } else if (word.equals("-jar")) {
                if (words.isEmpty() || !words.getFirst().endsWith(".jar")) {
                    throw refusal("-jar must be followed by a file whose name ends in .jar");
                }
            } else if (isForModules(word)) {
                readJvmOption(word, word);
            } else if (word.length() > 2 && word.startsWith("-n") && Character.isDigit(word.charAt(2))) {
                add(ExecOption.RANKS, "-n", word.substring(2));
            } else {
                readOption(word);
            }
        }
        return new Section(where, own, List.copyOf(words));
    }

    /** These need no -J, and may have two words, as with {@code java}. */
    private static boolean isForModules(String word) {
        return List.of("--add-modules", "--add-exports", "--add-opens", "--enable-preview")
                .contains(word.split("=", 2)[0]);
    }

    private static boolean startsWithDash(String word) {
        return !word.isEmpty() && "-\u2013\u2014\u2212".indexOf(word.charAt(0)) >= 0;
    }

    private void readJvmOption(String word, String jvmOption) throws Refusal {
        if (word.length() == 2 || !jvmOption.startsWith("-")) {
            throw refusal(word + " is no JVM option. Write each as one word: -Dname=value, -Xmx2g,"
                    + " -J--add-opens=java.base/java.nio=ALL-UNNAMED.");
        }
        if (isForModules(jvmOption) && !jvmOption.contains("=") && !jvmOption.equals("--enable-preview")) {
            // The value is the next word, with -J or without.
            String value = take(word, "VALUE");
            readJvmOption(word, jvmOption + "=" + (value.startsWith("-J") ? value.substring(2) : value));
            return;
        }
        // Ranks must agree on their settings.
        Options options = jvmOption.startsWith("-Djmpi.") ? job : own;
        options.add(new Options.Given(ExecOption.JVM, where + word, jvmOption));
    }

    private void readOption(String word) throws Refusal {
        int equals = word.indexOf('=');
        String name = equals < 0 ? word : word.substring(0, equals);
        ExecOption option = ExecOption.named(ExecOption.withoutDashes(name));
        if (equals >= 0) {
            words.addFirst(word.substring(equals + 1));
        }
        if (option == null) {
            readForeignOption(name, word);
        } else if (option.label().isEmpty()) {
            if (equals >= 0) {
                throw refusal(name + " takes no value");
            }
            add(option, name, "");
        } else {
            String value = take(name, option.label());
            boolean pair = option == ExecOption.ENV || option == ExecOption.GLOBAL_ENV;
            add(option, name, pair && !value.contains("=") ? value + "=" + take(name, option.label()) : value);
        }
    }

    private void readForeignOption(String name, String word) throws Refusal {
        ForeignOption foreign = ForeignOption.named(ExecOption.withoutDashes(name));
        if (foreign == null) {
            throw refusal("unknown option " + name + "." + suggestion(name) + " If it is for the JVM, write -J" + word
                    + "." + SEE_HELP);
        }
        if (foreign.treatment == ForeignOption.Treatment.REFUSE) {
            throw refusal(name + " is not supported. " + foreign.advice);
        }
        if (foreign.values == 0 && !name.equals(word)) {
            throw refusal(name + " takes no value");
        }
        StringBuilder whole = new StringBuilder(name);
        for (int i = 0; i < foreign.values; i++) {
            whole.append(' ').append(take(name, foreign.values == 2 ? "NAME VALUE" : "VALUE"));
        }
        if (foreign.treatment == ForeignOption.Treatment.WARN) {
            notices.add(where + whole + " is ignored: " + foreign.advice);
        }
    }

    /** Every word is near a name of one letter, so those are not offered. */
    private static String suggestion(String name) {
        List<String> known = new ArrayList<>();
        for (String each : ExecOption.allNames()) {
            if (each.length() > 2) {
                known.add((name.startsWith("--") ? "--" : "-") + ExecOption.withoutDashes(each));
            }
        }
        return Suggestions.didYouMean(name, known);
    }

    private String take(String name, String label) throws Refusal {
        if (words.isEmpty()) {
            throw refusal(name + " needs a value: " + name + " " + label + "." + SEE_HELP);
        }
        return words.removeFirst();
    }

    private void add(ExecOption option, String name, String value) {
        (option.isForJob() ? job : own).add(new Options.Given(option, where + name, value));
    }

    private Refusal refusal(String message) {
        return Refusal.usage(where + message);
    }
}
