package io.jmpi.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of a job or of one of its programs, in the order given. */
public final class Options {
    /** One option, whose {@code name} is as it was typed, after its file and line if it has any. */
    public record Given(ExecOption option, String name, String value) {
        int number(int least, int most) throws Refusal {
            return wholeNumber(name, value, least, most);
        }

        Refusal takes(String what) {
            return Refusal.usage(name + " takes " + what + ", not \"" + value + "\"");
        }
    }

    private final List<Given> given = new ArrayList<>();

    public static int wholeNumber(String option, String text, int least, int most) throws Refusal {
        int number;
        try {
            number = Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            number = -1;
        }
        if (number < least || number > most) {
            throw Refusal.usage(
                    option + " takes a whole number from " + least + " to " + most + ", not \"" + text + "\"");
        }
        return number;
    }

    void add(Given option) {
        given.add(option);
    }

    /** Later hosts replace these, instead of adding to them. */
    Options followedBy(Options later) {
        Options both = new Options();
        both.given.addAll(given);
        if (later.has(ExecOption.HOSTS)) {
            both.given.removeAll(all(ExecOption.HOSTS));
        }
        both.given.addAll(later.given);
        return both;
    }

    public boolean has(ExecOption option) {
        return last(option) != null;
    }

    /** Of options that contradict each other, the last one counts. */
    @Nullable
    public Given last(ExecOption... options) {
        List<Given> all = all(options);
        return all.isEmpty() ? null : all.getLast();
    }

    @Nullable
    String value(ExecOption option) {
        Given last = last(option);
        return last == null ? null : last.value();
    }

    public List<Given> all(ExecOption... options) {
        List<Given> all = new ArrayList<>();
        for (Given each : given) {
            if (List.of(options).contains(each.option())) {
                all.add(each);
            }
        }
        return all;
    }
}
