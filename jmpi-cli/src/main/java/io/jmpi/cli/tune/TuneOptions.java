package io.jmpi.cli.tune;

import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.ensemble.Space;
import io.jmpi.tune.session.Budget;
import io.jmpi.tune.session.Narrowing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code jmpi tune} that hold for every kind of search. */
final class TuneOptions {
    private static final Pattern TIME = Pattern.compile("(\\d{1,6}(?:\\.\\d*)?|\\.\\d+) ?(s|sec|m|min|h|)");

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "For everything, such as 90s, 10m or 2h. Default: 10m, or none with --trials.")
    private @Nullable String budget;

    @Option(names = "--trials", paramLabel = "N", description = "The most runs, with those that confirm the result.")
    private @Nullable String trials;

    @Option(names = "--seed", paramLabel = "N", description = "Of the search's random choices. Default: 1.")
    private long seed = 1;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "For the journal, the profile and the report. Default: jmpi-tuning.")
    private Path folder = Path.of("jmpi-tuning");

    @Option(names = "--only", paramLabel = "NAME", split = ",", description = "Search only these. * matches any text.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--skip", paramLabel = "NAME", split = ",", description = "Leave these at their defaults.")
    private List<String> skip = new ArrayList<>();

    @Option(
            names = "--vary",
            paramLabel = "NAME=VALUES",
            description = "Try these values, beside the default, for a parameter or a setting, or for your own"
                    + " property.NAME or env.NAME, as in property.tile=32,64,128.")
    private List<String> vary = new ArrayList<>();

    Path folder() {
        return folder;
    }

    long seed() {
        return seed;
    }

    Duration budget() throws Refusal {
        if (budget == null) {
            return trials == null ? Duration.ofMinutes(10) : Duration.ofDays(36_500);
        }
        Matcher time = TIME.matcher(budget.strip().toLowerCase(Locale.ROOT));
        if (!time.matches() || Double.parseDouble(time.group(1)) == 0) {
            throw Refusal.usage("--budget takes a time above 0, such as 90s, 10m or 2h, not \"" + budget + "\"");
        }
        int unitMillis = switch (time.group(2)) {
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            default -> 1000;
        };
        return Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * unitMillis));
    }

    Budget limits() throws Refusal {
        return new Budget(
                budget().toMillis() / 1e3,
                trials == null ? Budget.MOST_TRIALS : Options.wholeNumber("--trials", trials, 1, Budget.MOST_TRIALS));
    }

    boolean steersSearch() {
        return trials != null || !only.isEmpty() || !skip.isEmpty() || !vary.isEmpty();
    }

    /** One {@code --vary}. */
    record Varied(String name, List<String> values) {}

    List<Varied> varied() throws Refusal {
        List<Varied> all = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (String text : vary) {
            int equals = text.indexOf('=');
            List<String> values = Arrays.stream(text.substring(equals + 1).split(",", -1))
                    .map(String::strip)
                    .distinct()
                    .toList();
            if (equals <= 0 || values.contains("")) {
                throw Refusal.usage("--vary takes a name and values, as in property.tile=32,64, not \"" + text + "\"");
            }
            String name = text.substring(0, equals).strip();
            if (!names.add(name)) {
                throw Refusal.usage("--vary names " + name + " twice. Give all its values at once.");
            }
            all.add(new Varied(name, values));
        }
        return all;
    }

    /** Without what {@code --vary} adds. */
    Narrowing filter() {
        return new Narrowing(only, skip, List.of());
    }

    Narrowing narrowing(Space space, TuneTarget target) throws Refusal {
        List<Parameter> parameters = new ArrayList<>();
        for (Varied varied : varied()) {
            Parameter known = space.parameters().stream()
                    .filter(parameter -> parameter.name().equals(varied.name()))
                    .findFirst()
                    .orElse(null);
            if (known != null && known.values().containsAll(varied.values())) {
                List<String> values = known.values().stream()
                        .filter(value -> varied.values().contains(value) || value.equals(known.defaultValue()))
                        .toList();
                parameters.add(
                        known.kind() == Parameter.Kind.ORDERED
                                ? Parameter.ordered(known.name(), values, known.defaultValue())
                                : Parameter.choice(known.name(), values, known.defaultValue()));
            } else {
                parameters.add(target.extra(varied.name(), varied.values()));
            }
        }
        return new Narrowing(only, skip, parameters);
    }
}
