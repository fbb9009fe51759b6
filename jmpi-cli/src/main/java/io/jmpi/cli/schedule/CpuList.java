package io.jmpi.cli.schedule;

import io.jmpi.cli.Refusal;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** CPUs of a network as an option lists them: "all", or numbers and ranges such as 0-3,8. */
final class CpuList {
    private static final Pattern RANGE = Pattern.compile("\\s*(\\d{1,18})\\s*(?:-\\s*(\\d{1,18})\\s*)?");

    private CpuList() {}

    /** Ascending, without repeats. */
    static List<Integer> parse(String option, String text, int cpus) throws Refusal {
        BitSet chosen = new BitSet();
        if (text.strip().equalsIgnoreCase("all")) {
            chosen.set(0, cpus);
            return chosen.stream().boxed().toList();
        }
        for (String part : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                throw Refusal.usage(option + " takes all, or CPUs such as 0-3,8, not \"" + text + "\"");
            }
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (first > last) {
                throw Refusal.usage(option + ": the range " + part.strip() + " runs backwards");
            }
            if (last >= cpus) {
                throw Refusal.usage(
                        option + ": CPU " + last + " is out of range; the network has CPUs 0-" + (cpus - 1));
            }
            chosen.set((int) first, (int) last + 1);
        }
        return chosen.stream().boxed().toList();
    }
}
