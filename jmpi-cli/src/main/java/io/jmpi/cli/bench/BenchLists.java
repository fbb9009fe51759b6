package io.jmpi.cli.bench;

import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import io.jmpi.cli.options.Quantity;
import io.jmpi.launch.JobSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads the lists in the options of {@code jmpi bench}. They have commas; case, spaces and repeats are ignored. */
final class BenchLists {
    private static final int LARGEST_SIZE = 256 << 20;

    private interface NumberReader {
        int read(String item) throws Refusal;
    }

    private BenchLists() {}

    static List<Integer> sizes(String list, int multipleOf) throws Refusal {
        return numbers("--sizes", list, item -> bytes(item, multipleOf));
    }

    static List<Integer> ranks(String list) throws Refusal {
        return numbers("--ranks", list, item -> Options.wholeNumber("--ranks", item, 2, JobSpec.MAX_RANKS));
    }

    static List<String> choices(String option, String list, List<String> known) throws Refusal {
        List<String> items = items(list);
        for (String item : items) {
            if (!known.contains(item)) {
                throw Refusal.usage(option + " takes " + String.join(", ", known) + ", not \"" + item + "\"");
            }
        }
        return items;
    }

    static List<String> items(String list) {
        return Arrays.stream(list.toLowerCase(Locale.ROOT).split(",", -1))
                .map(String::strip)
                .distinct()
                .toList();
    }

    /** An item FIRST..LAST doubles from the one, and ends with the other. */
    private static List<Integer> numbers(String option, String list, NumberReader reader) throws Refusal {
        List<Integer> all = new ArrayList<>();
        for (String item : items(list)) {
            String[] ends = item.split(" *\\.\\. *", 2);
            int first = reader.read(ends[0]);
            int last = reader.read(ends[ends.length - 1]);
            if (first > last) {
                throw Refusal.usage(option + " takes a range from low to high, not \"" + item + "\"");
            }
            for (int number = first; number < last; number *= 2) {
                all.add(number);
            }
            all.add(last);
        }
        return all.stream().distinct().toList();
    }

    private static int bytes(String item, int multipleOf) throws Refusal {
        long bytes = Quantity.parseBytes(item).orElse(0);
        if (bytes > 0 && bytes <= LARGEST_SIZE && bytes % multipleOf == 0) {
            return (int) bytes;
        }
        throw Refusal.usage("--sizes takes multiples of " + multipleOf + " from " + multipleOf
                + " to 256m, such as 64k,1m, not \"" + item + "\"");
    }
}
