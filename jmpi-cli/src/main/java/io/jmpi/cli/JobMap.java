package io.jmpi.cli;

import io.jmpi.launch.Binding;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What {@code --display-map} and {@code --dry-run} print: a line for each rank. */
final class JobMap {
    private JobMap() {}

    static String text(JobSpec spec) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < spec.size(); i++) {
            RankSpec rank = spec.ranks().get(i);
            text.append("rank " + i + " on " + rank.host() + binding(spec.binding()));
            text.append(rank.folder() == null ? ":" : " in " + quoted(rank.folder()) + ":");
            for (Map.Entry<String, String> variable : new TreeMap<>(rank.environment()).entrySet()) {
                text.append(" " + variable.getKey() + "=" + quoted(variable.getValue()));
            }
            for (String word : words(rank.program(), i)) {
                text.append(' ').append(quoted(word));
            }
            text.append('\n');
        }
        return text.toString();
    }

    private static String binding(Binding binding) {
        int count = binding.coresPerRank();
        return binding.unit() == Binding.Unit.NONE || binding.unit() == Binding.Unit.SHARE
                ? ""
                : " bound to " + count + " " + binding.unit().name().toLowerCase(Locale.ROOT) + (count > 1 ? "s" : "");
    }

    /** The user's own words, without the class path and the options that each host adds. */
    private static List<String> words(Program program, int rank) {
        if (!(program instanceof Program.Java java)) {
            return ((Program.Executable) program).words();
        }
        List<String> words = new ArrayList<>(List.of("java"));
        words.addAll(java.jvmOptionsOf(Integer.toString(rank)));
        if (java.mainClass() != null) {
            words.add(java.mainClass());
        }
        words.addAll(java.arguments());
        return words;
    }

    private static String quoted(String word) {
        boolean plain = !word.isEmpty()
                && word.chars().allMatch(c -> Character.isLetterOrDigit(c) || "-_./:=,+%@".indexOf(c) >= 0);
        return plain ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
