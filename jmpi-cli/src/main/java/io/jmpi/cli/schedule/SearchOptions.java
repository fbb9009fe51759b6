package io.jmpi.cli.schedule;

import io.jmpi.cli.Refusal;
import io.jmpi.tune.search.Search;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long {@code jmpi schedule} searches. */
final class SearchOptions {
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?:\\.\\d*)?|\\.\\d+) ?(ms|s|sec|m|min|h|)");
    private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(20);
    private static final Duration NO_LIMIT = Duration.ofDays(36_500);

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            description = "Seconds, or 500ms, 90s, 2m, 1h. Default: 20s, or none with --iterations.")
    private @Nullable String timeLimit;

    @Option(names = "--seed", paramLabel = "N", description = "Of the search's random choices. Default: 1.")
    private long seed = 1;

    @Option(
            names = "--iterations",
            paramLabel = "N",
            description = "Stop after N iterations. With the same seed, the schedule is the same on any machine.")
    private @Nullable Long iterations;

    long seed() {
        return seed;
    }

    /** Also checks the other options. */
    Duration timeLimit() throws Refusal {
        if (iterations != null && iterations < 0) {
            throw Refusal.usage("--iterations takes a whole number from 0, not " + iterations);
        }
        if (timeLimit == null) {
            return iterations == null ? DEFAULT_LIMIT : NO_LIMIT;
        }
        Matcher time = TIME.matcher(timeLimit.strip().toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            throw Refusal.usage("--time-limit takes a time such as 20, 500ms, 90s or 2m, not \"" + timeLimit + "\"");
        }
        int unitMillis = switch (time.group(2)) {
            case "ms" -> 1;
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            default -> 1000;
        };
        return Duration.ofMillis(
                Math.min(NO_LIMIT.toMillis(), Math.round(Double.parseDouble(time.group(1)) * unitMillis)));
    }

    Search.Settings settings(Duration timeLeft) {
        return new Search.Settings(
                seed,
                iterations == null ? Long.MAX_VALUE : iterations,
                timeLeft.isNegative() ? Duration.ZERO : timeLeft,
                Runtime.getRuntime().availableProcessors());
    }
}
