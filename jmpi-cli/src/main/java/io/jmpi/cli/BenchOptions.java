package io.jmpi.cli;

import io.jmpi.bench.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that the benchmarks share. Each is a list with commas, in which case, spaces and repeats are ignored. */
final class BenchOptions {
    static final List<String> MODES = List.of("on-demand", "dedicated", "none");

    private static final int LARGEST_SIZE = 256 << 20;
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,9}) *(?:b?|([km])(?:i?b)?)");

    @Option(
            names = "--sizes",
            paramLabel = "SIZE,...",
            description = "Message sizes in bytes: multiples of 8 up to 256m, where k and m are powers of 1,024."
                    + " Default: 64k,1m,4m.")
    private String sizes = "64k,1m,4m";

    @Option(
            names = "--operations",
            paramLabel = "NAME,...",
            description = "Some of send, receive, allreduce, bcast and alltoall. Default: all.")
    private @Nullable String operations;

    @Option(
            names = "--modes",
            paramLabel = "MODE,...",
            description = "Values of jmpi.progress, one job for each: on-demand, dedicated, none."
                    + " Default: all, or the current one if it is set or a launcher started the command.")
    private @Nullable String modes;

    List<Integer> sizes() throws Refusal {
        List<Integer> all = new ArrayList<>();
        for (String item : items(sizes)) {
            all.add(bytes(item));
        }
        return all.stream().distinct().toList();
    }

    List<Operation> operations() throws Refusal {
        List<Operation> all = List.of(Operation.values());
        if (operations == null) {
            return all;
        }
        List<String> labels = all.stream().map(Operation::label).toList();
        return choices("--operations", operations, labels).stream()
                .map(label -> all.get(labels.indexOf(label)))
                .toList();
    }

    List<String> modes(List<String> byDefault) throws Refusal {
        return modes == null ? byDefault : choices("--modes", modes, MODES);
    }

    private static int bytes(String item) throws Refusal {
        Matcher size = SIZE.matcher(item);
        if (size.matches()) {
            int shift = size.group(2) == null ? 0 : size.group(2).equals("k") ? 10 : 20;
            long bytes = Long.parseLong(size.group(1)) << shift;
            if (bytes > 0 && bytes <= LARGEST_SIZE && bytes % Double.BYTES == 0) {
                return (int) bytes;
            }
        }
        throw Refusal.usage("--sizes takes multiples of 8 from 8 to 256m, such as 64k,1m, not \"" + item + "\"");
    }

    private static List<String> choices(String option, String list, List<String> known) throws Refusal {
        List<String> items = items(list);
        for (String item : items) {
            if (!known.contains(item)) {
                throw Refusal.usage(option + " takes " + String.join(", ", known) + ", not \"" + item + "\"");
            }
        }
        return items;
    }

    private static List<String> items(String list) {
        return Arrays.stream(list.toLowerCase(Locale.ROOT).split(",", -1))
                .map(String::strip)
                .distinct()
                .toList();
    }
}
