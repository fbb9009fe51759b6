package io.jmpi.collectives;

import io.jmpi.MpiException;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One operation's algorithm: a name, or rules such as {@code binomial[..8k], chain[1m..][ranks 4..16]}. */
final class AlgorithmSetting extends Setting<AlgorithmChoice> {
    private final Collective collective;
    private final List<String> names = new ArrayList<>();

    AlgorithmSetting(String name, Collective collective) {
        super(
                name,
                CollectiveSettings.AUTO,
                "The algorithm of every " + collective.label()
                        + ", or rules by size; auto chooses by ranks, hosts and size.");
        this.collective = collective;
        names.add(CollectiveSettings.AUTO);
        names.addAll(Catalogue.names(collective));
    }

    @Override
    public String expected() {
        return String.join(", ", names);
    }

    @Override
    protected String expectedInsteadOf(String text) {
        boolean hasRange = text.contains("[") || text.contains("]");
        return expected()
                + (hasRange
                        ? ", with ranges such as [..8k], [1k..1m] or [1m..][ranks 4..16][hosts 2..], and [piece 64k]"
                        : "");
    }

    @Override
    protected List<String> choices() {
        return names;
    }

    @Override
    public boolean takesRules() {
        return true;
    }

    @Override
    protected AlgorithmChoice parse(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (names.contains(lower)) {
            return new AlgorithmChoice(lower, List.of());
        }
        List<Rule> rules = new ArrayList<>();
        for (String rule : lower.split(",", -1)) {
            rules.add(rule(rule));
        }
        return new AlgorithmChoice(CollectiveSettings.AUTO, rules);
    }

    private Rule rule(String text) {
        String[] parts = text.split("\\[", -1);
        String algorithm = parts[0].strip();
        require(names.contains(algorithm));
        Rule rule = Rule.wherePossible(collective, algorithm);
        Set<String> seen = new HashSet<>();
        for (int i = 1; i < parts.length; i++) {
            String part = parts[i].strip();
            require(part.endsWith("]"));
            String word = "";
            for (String known : List.of("ranks", "hosts", "piece")) {
                word = part.startsWith(known) ? known : word;
            }
            require(seen.add(word));
            long[] ends =
                    range(part.substring(word.length(), part.length() - 1), word.isEmpty() ? Long.MAX_VALUE : Rule.ANY);
            switch (word) {
                case "ranks" -> rule.ranks((int) ends[0], (int) ends[1]);
                case "hosts" -> rule.hosts((int) ends[0], (int) ends[1]);
                case "piece" -> {
                    require(ends[0] == ends[1] && ends[0] > 0 && ends[0] <= PieceSetting.LARGEST);
                    rule.inPieces(ends[0]);
                }
                default -> rule.from(ends[0]).upTo(ends[1]);
            }
        }
        return rule;
    }

    /** The two ends of A..B, ..B, A.. or a lone A. */
    private long[] range(String text, long most) {
        require(!text.isBlank());
        int dots = text.indexOf("..");
        long from = number(dots < 0 ? text : text.substring(0, dots), 0, most);
        long to = dots < 0 ? from : number(text.substring(dots + 2), most, most);
        require(from <= to);
        return new long[] {from, to};
    }

    private long number(String text, long ifBlank, long most) {
        try {
            return new Settings(Map.of(name(), text), Map.of())
                    .get(Setting.number(name(), Long.toString(ifBlank), 0, most, help()));
        } catch (MpiException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }
}
