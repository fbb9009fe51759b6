package io.jmpi.launch;

import java.util.List;

/** Names hosts in a message. */
public final class HostWording {
    private static final int MOST_NAMED = 8;

    private HostWording() {}

    /** As "host a" or "hosts a, b", and with a count in place of the rest of a long list. */
    public static String describe(List<String> hosts) {
        int named = Math.min(hosts.size(), MOST_NAMED);
        return (hosts.size() == 1 ? "host " : "hosts ")
                + String.join(", ", hosts.subList(0, named))
                + (named < hosts.size() ? " and " + (hosts.size() - named) + " more" : "");
    }
}
