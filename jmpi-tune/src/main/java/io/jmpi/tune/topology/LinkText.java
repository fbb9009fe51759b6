package io.jmpi.tune.topology;

import io.jmpi.tune.topology.Topology.Channel;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A link as files and options write it: "a b", "a-b" or "a <-> b" for both directions, "a -> b" for one. */
final class LinkText {
    /** In "0 -1" the dash is a sign, so that is no link. */
    private static final Pattern LINK =
            Pattern.compile("\\h*+(\\d++)(?!\\h++-\\d)(?:\\h*+(->|<->|--?|:)\\h*+|\\h++)(\\d++)\\h*+");

    private static final int LONGEST_QUOTE = 40;

    private LinkText() {}

    static List<Channel> channels(String text) {
        Matcher matcher = LINK.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    "expected two router numbers, as in \"0 1\", \"0-1\" or \"0 -> 1\", not \"" + quote(text) + "\"");
        }
        int a = router(matcher.group(1));
        int b = router(matcher.group(3));
        Families.require(a != b, "a link cannot join router " + a + " to itself");
        return "->".equals(matcher.group(2))
                ? List.of(new Channel(a, b))
                : List.of(new Channel(a, b), new Channel(b, a));
    }

    private static int router(String digits) {
        if (digits.length() > 9 || Integer.parseInt(digits) >= Wiring.MAX_ROUTERS) {
            throw new IllegalArgumentException(
                    "routers are numbered from 0 to at most " + (Wiring.MAX_ROUTERS - 1) + ", not " + quote(digits));
        }
        return Integer.parseInt(digits);
    }

    private static String quote(String text) {
        String plain = text.strip().replaceAll("\\p{Cntrl}", " ");
        return plain.length() > LONGEST_QUOTE ? plain.substring(0, LONGEST_QUOTE) + "..." : plain;
    }
}
