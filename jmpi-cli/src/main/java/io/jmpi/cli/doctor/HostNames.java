package io.jmpi.cli.doctor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes many names as Slurm does, such as {@code login,node[001-003,007]}. Slurm and jmpiexec read that. */
final class HostNames {
    /** The last number before the domain. */
    private static final Pattern NUMBERED = Pattern.compile("([^.]*?)([0-9]{1,18})([^.0-9]*(?:\\..*)?)");

    private HostNames() {}

    private record Frame(String before, String after) {}

    static String compact(Collection<String> names) {
        Map<Frame, List<String>> numbers =
                new TreeMap<>(Comparator.comparing(Frame::before).thenComparing(Frame::after));
        List<String> parts = new ArrayList<>();
        for (String name : names) {
            Matcher matcher = NUMBERED.matcher(name);
            if (matcher.matches()) {
                numbers.computeIfAbsent(new Frame(matcher.group(1), matcher.group(3)), _ -> new ArrayList<>())
                        .add(matcher.group(2));
            } else {
                parts.add(name);
            }
        }
        numbers.forEach((frame, each) ->
                parts.add(frame.before() + (each.size() == 1 ? each.getFirst() : ranges(each)) + frame.after()));
        parts.sort(null);
        return String.join(",", parts);
    }

    private static String ranges(List<String> numbers) {
        numbers.sort(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        StringJoiner ranges = new StringJoiner(",", "[", "]");
        for (int first = 0, last; first < numbers.size(); first = last + 1) {
            last = first;
            while (last + 1 < numbers.size() && numbers.get(last + 1).equals(next(numbers.get(last)))) {
                last++;
            }
            ranges.add(numbers.get(first) + (last > first ? "-" + numbers.get(last) : ""));
        }
        return ranges.toString();
    }

    private static String next(String number) {
        String digits = Long.toString(Long.parseLong(number) + 1);
        return "0".repeat(Math.max(0, number.length() - digits.length())) + digits;
    }
}
