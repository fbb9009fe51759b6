package io.jmpi.fabric;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The memory that peers may read over jmpi's own TCP, by key. Each range is for one peer: the first that asks for it. */
final class TcpExposures {
    private final Map<Long, Exposure> open = new HashMap<>();
    private long lastKey;

    Exposure add(long address, long bytes) {
        Exposure exposure = new Exposure(++lastKey, address, bytes);
        open.put(exposure.key, exposure);
        return exposure;
    }

    /** For a request that has come over the link. */
    Exposure claim(long key, TcpLink link) throws ProtocolException {
        Exposure exposure = open.get(key);
        if (exposure == null || (exposure.reader != null && !exposure.reader.equals(link))) {
            throw new ProtocolException();
        }
        exposure.reader = link;
        exposure.openRequests++;
        return exposure;
    }

    final class Exposure implements RmaWire.Registration {
        final long address;
        final long bytes;

        /** The requests that are not yet wholly in the reader's backlog, and where in that stream its last piece ends. */
        int openRequests;

        long neededUntil;

        private final long key;
        private @Nullable TcpLink reader;

        private Exposure(long key, long address, long bytes) {
            this.key = key;
            this.address = address;
            this.bytes = bytes;
        }

        @Override
        public long remoteAddress() {
            return 0;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public boolean closesAtOnce() {
            return true;
        }

        /** A stream cannot skip what it has promised, so the link ends if the reader lacks some of it. Only a failure does that. */
        @Override
        public void close() {
            if (open.remove(key) != null
                    && reader != null
                    && (openRequests > 0 || reader.backlog.acknowledged < neededUntil)) {
                reader.fail(TcpLink.GIVEN_UP);
            }
        }
    }
}
