package io.jmpi.fabric;

import java.util.HashMap;
import java.util.Map;

/** The cards of the peers that a bridge was introduced to, until their first use. */
final class BridgeDirectory extends Directory {
    /** No peer has it, since their numbers follow those of the job. The receiver of a packet replaces it. */
    static final int OWN_NUMBER = 0;

    private final Map<Integer, Card> unused = new HashMap<>();

    BridgeDirectory() {
        super(OWN_NUMBER, false);
    }

    void add(int peer, Card card) {
        unused.put(peer, card);
    }

    @Override
    int size() {
        return OWN_NUMBER + 1;
    }

    @Override
    boolean lists(int rank) {
        return unused.containsKey(rank);
    }

    @Override
    boolean owesAllAGoodbye() {
        return true;
    }

    @Override
    void fetchCard(Peer peer, Listener listener) {
        Card card = unused.remove(peer.rank);
        if (card != null) {
            listener.onCard(peer, card);
        } else {
            listener.onNoCard(peer, "it was never introduced");
        }
    }
}
