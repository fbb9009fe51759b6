package io.jmpi.cli;

import io.jmpi.core.settings.Suggestions;
import io.jmpi.launch.JobSpec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A command line of jmpiexec: options up to the first word that is none, then the program. It is not read by picocli,
 * whose class files are too old for the JVM's AOT cache, so that loading them would double the launcher's start-up.
 */
final class ExecArguments {
    private static final String SEE_HELP = " See jmpiexec --help.";

    private final Map<ExecOption, String> values = new EnumMap<>(ExecOption.class);
    private final List<String> jvmOptions = new ArrayList<>();
    private final Deque<String> words;

    ExecArguments(String[] args) throws Refusal {
        words = new ArrayDeque<>(List.of(args));
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String word = words.removeFirst();
            if (word.equals("--")) {
                break;
            }
            ExecOption prefix = word.length() < 2 ? null : ExecOption.named(word.substring(0, 2));
            if (prefix != null && prefix.isForJvm()) {
                readJvmOption(word, prefix == ExecOption.JVM ? word.substring(2) : word);
            } else {
                readOption(word);
            }
        }
    }

    boolean has(ExecOption option) {
        return values.containsKey(option);
    }

    int ranks() throws Refusal {
        return wholeNumber("-n", values.getOrDefault(ExecOption.RANKS, "1"), JobSpec.MAX_RANKS);
    }

    @Nullable
    Duration timeout() throws Refusal {
        String seconds = values.get(ExecOption.TIMEOUT);
        return seconds == null ? null : Duration.ofSeconds(wholeNumber("--timeout", seconds, Integer.MAX_VALUE));
    }

    @Nullable
    String classPath() {
        return values.get(ExecOption.CLASS_PATH);
    }

    /** The -D, -X and -J options as the JVM takes them, in the order given. */
    List<String> jvmOptions() {
        return jvmOptions;
    }

    /** The program and its arguments. */
    List<String> program() throws Refusal {
        if (words.isEmpty()) {
            throw Refusal.usage("name a program, as in: jmpiexec -n 4 Hello.java." + SEE_HELP);
        }
        return List.copyOf(words);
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

    private void readJvmOption(String word, String jvmOption) throws Refusal {
        if (word.length() == 2 || !jvmOption.startsWith("-")) {
            throw Refusal.usage(word + " is no JVM option. Write each as one word: -Dname=value, -Xmx2g,"
                    + " -J--add-opens=java.base/java.nio=ALL-UNNAMED.");
        }
        jvmOptions.add(jvmOption);
    }

    private void readOption(String word) throws Refusal {
        int equals = word.indexOf('=');
        String name = equals < 0 ? word : word.substring(0, equals);
        ExecOption option = ExecOption.named(name);
        if (option == null) {
            String suggestion = Suggestions.didYouMean(name, ExecOption.allNames());
            throw Refusal.usage("unknown option " + name + "." + suggestion + " If it is for the JVM, write -J" + word
                    + "." + SEE_HELP);
        }
        if (option.label().isEmpty()) {
            values.put(option, "");
        } else if (equals >= 0) {
            values.put(option, word.substring(equals + 1));
        } else if (words.isEmpty()) {
            throw Refusal.usage(name + " needs a value: " + name + " " + option.label() + "." + SEE_HELP);
        } else {
            values.put(option, words.removeFirst());
        }
    }
}
