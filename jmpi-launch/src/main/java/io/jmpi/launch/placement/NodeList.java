package io.jmpi.launch.placement;

import java.util.ArrayList;
import java.util.List;

/** Slurm's notation for many names: {@code rack[1-2]n[01-03,07],login}. */
final class NodeList {
    private NodeList() {}

    /** The parts between commas that are not inside brackets. Empty ones are dropped. */
    static List<String> split(String list) {
        List<String> parts = new ArrayList<>();
        boolean inBrackets = false;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            if (i == list.length() || (list.charAt(i) == ',' && !inBrackets)) {
                String part = list.substring(start, i).strip();
                if (!part.isEmpty()) {
                    parts.add(part);
                }
                start = i + 1;
            } else if (list.charAt(i) == '[' || list.charAt(i) == ']') {
                inBrackets = list.charAt(i) == '[';
            }
        }
        return parts;
    }

    /** The checked names that one part stands for. The last brackets vary fastest. */
    static List<String> expand(String part) throws PlacementException {
        List<String> names = List.of("");
        int done = 0;
        for (int open = part.indexOf('['); open >= 0; open = part.indexOf('[', done)) {
            int close = part.indexOf(']', open);
            if (close < 0) {
                throw new PlacementException(Host.quoted(part) + " lacks a ]");
            }
            List<String> numbers = numbers(part.substring(open + 1, close));
            checkSize((long) names.size() * numbers.size());
            List<String> longer = new ArrayList<>();
            for (String name : names) {
                for (String number : numbers) {
                    longer.add(name + part.substring(done, open) + number);
                }
                // Stops an absurdly long name before it is multiplied.
                Host.checkName("n" + longer.getLast());
            }
            names = longer;
            done = close + 1;
        }
        List<String> whole = new ArrayList<>();
        for (String name : names) {
            whole.add(Host.checkName(name + part.substring(done)));
        }
        return whole;
    }

    static void checkSize(long entries) throws PlacementException {
        if (entries > Host.MAX_ENTRIES) {
            throw new PlacementException("a list of hosts has at most " + Host.MAX_ENTRIES + " entries");
        }
    }

    private static List<String> numbers(String ranges) throws PlacementException {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            int dash = range.indexOf('-');
            String first = (dash < 0 ? range : range.substring(0, dash)).strip();
            String last = range.substring(dash + 1).strip();
            if (!isNumber(first) || !isNumber(last) || Long.parseLong(first) > Long.parseLong(last)) {
                throw new PlacementException(Host.quoted(range) + " is no range of numbers, such as 01-16");
            }
            checkSize(numbers.size() + Long.parseLong(last) - Long.parseLong(first) + 1);
            for (long number = Long.parseLong(first); number <= Long.parseLong(last); number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, first.length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    private static boolean isNumber(String text) {
        return Host.isDigits(text) && text.length() < 19;
    }
}
