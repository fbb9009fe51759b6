package io.jmpi.tune.trace;

import io.jmpi.tune.trace.RankReader.Header;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Puts the ranks' clocks on one time line. */
final class TimeBase {
    private TimeBase() {}

    /**
     * By rank, when it began to record. All ranks were in one collective at some instant. If their wall clocks allow
     * that, they are trusted. If not, each host is taken to have first left the collective at the same time.
     */
    static Map<Integer, Long> offsets(Collection<Header> headers) {
        long lastIn = Long.MIN_VALUE;
        Map<Integer, Long> firstOutByHost = new HashMap<>();
        for (Header header : headers) {
            lastIn = Math.max(lastIn, header.before());
            firstOutByHost.merge(header.hostNumber(), header.after(), Math::min);
        }
        long firstOut = Collections.min(firstOutByHost.values());
        Map<Integer, Long> offsets = new HashMap<>();
        for (Header header : headers) {
            long zero = lastIn <= firstOut ? firstOut : firstOutByHost.getOrDefault(header.hostNumber(), firstOut);
            offsets.put(header.rank(), header.after() - zero);
        }
        return offsets;
    }
}
