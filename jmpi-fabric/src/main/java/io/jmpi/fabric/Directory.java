package io.jmpi.fabric;

/** Who the peers are, and where their cards come from. It is used under the engine's lock, and no call waits. */
abstract class Directory {
    final int ownRank;

    /**
     * Whether a launcher can tell the others that a rank has finished. All but jmpiexec show a value only after a
     * fence, and some fail or block when asked for a missing one.
     */
    final boolean tellsOfFinish;

    /** Whether a request is open. */
    boolean busy;

    /** Gets the answers, in the order of the questions: at once, or in {@link #takeAnswers}. */
    interface Listener {
        void onCard(Peer peer, Card card);

        void onNoCard(Peer peer, String cause);

        void onFinishKnown(Peer peer, boolean finished);
    }

    Directory(int ownRank, boolean tellsOfFinish) {
        this.ownRank = ownRank;
        this.tellsOfFinish = tellsOfFinish;
    }

    /** The numbers that are in use at the start are below this. */
    abstract int size();

    /** False for a number whose card cannot be fetched. */
    boolean lists(int rank) {
        return true;
    }

    /** Whether every peer gets a goodbye, however many there are. */
    boolean owesAllAGoodbye() {
        return false;
    }

    /** This alone may wait: it is called before there is an engine. */
    void publishCard() {}

    /** Called once for a peer. */
    abstract void fetchCard(Peer peer, Listener listener);

    /** Only if it {@link #tellsOfFinish}. */
    void askWhetherFinished(Peer peer, Listener listener) {
        listener.onFinishKnown(peer, false);
    }

    /** Tells the ranks that get no goodbye: this one has never dealt with them, or the connection loses it. */
    void publishFinish() {}

    /** Prints the notice unless a lower rank fell back to TCP too, so that one rank speaks for the job. After the fence. */
    void announceFallBack(String notice) {}

    /** Returns how many requests have ended. */
    int takeAnswers() {
        return 0;
    }

    void close() {}
}
