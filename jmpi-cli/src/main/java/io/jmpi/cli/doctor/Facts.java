package io.jmpi.cli.doctor;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has been found out about one host, without timing anything.
 *
 * @param advice sentences with a cure, for what jobs survive
 * @param failures why jobs cannot run
 * @param provider what carries messages to other hosts, such as {@code verbs;ofi_rxm}
 */
record Facts(
        List<Row> rows,
        List<String> advice,
        List<String> failures,
        @Nullable String provider,
        @Nullable Limits limits) {
    static final Facts NONE = new Facts(List.of(), List.of(), List.of(), null, null);

    /** @param comparable the text without what differs between like hosts, such as an address or the free space */
    record Row(String label, String text, String comparable) {
        Row(String label, String text) {
            this(label, text, text);
        }
    }

    /** What a job with a rank on each core runs into. {@link Long#MAX_VALUE} is no limit. */
    record Limits(int cores, long openFiles, long processes) {}

    static Facts failure(String cause) {
        return new Facts(List.of(), List.of(), List.of(cause), null, null);
    }

    Facts and(Facts more) {
        return new Facts(
                joined(rows, more.rows),
                joined(advice, more.advice),
                joined(failures, more.failures),
                provider != null ? provider : more.provider,
                limits != null ? limits : more.limits);
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
