package io.jmpi.fabric;

/**
 * Decides when a small frame should wait for the next, to share its system call. The first frames of a run never do,
 * so an exchange of a few messages loses no time.
 */
final class Bursts {
    private static final int SMALL_BYTES = 1024;
    private static final int FRAMES_SENT_ALONE = 4;

    /** tcp fetches about this much with one read. */
    private static final int FULL_PACKET_BYTES = 8 << 10;

    /** A longer pause between two frames ends a run. It allows for the system call of the first. */
    private static final long GAP_NANOS = 25_000;

    /** While frames keep coming, none waits longer than this. */
    private static final long HOLD_NANOS = 50_000;

    private final Clock clock;
    private int epoch;
    private boolean holding;
    private long holdingSince;

    Bursts(Clock clock) {
        this.clock = clock;
    }

    /** Whether to hold the peer's packet, to which a frame was just added. */
    boolean shouldHold(Peer peer, int payloadBytes, int packetBytes) {
        if (payloadBytes > SMALL_BYTES || peer.burstEpoch != epoch) {
            peer.burstEpoch = epoch;
            peer.burstFrames = 1;
            return false;
        }
        long now = clock.nanos();
        boolean quick = peer.burstFrames == 1 || now - peer.burstNanos < GAP_NANOS;
        peer.burstNanos = now;
        peer.burstFrames = quick ? Math.min(peer.burstFrames, FRAMES_SENT_ALONE) + 1 : 1;
        if (peer.burstFrames <= FRAMES_SENT_ALONE || packetBytes >= FULL_PACKET_BYTES) {
            return false;
        }
        if (!holding) {
            holding = true;
            holdingSince = now;
        }
        return true;
    }

    /** Whether frames are held, and have not waited long. */
    boolean isFilling() {
        return holding && clock.nanos() - holdingSince < HOLD_NANOS;
    }

    boolean isHolding() {
        return holding;
    }

    /** What was held has been posted. */
    void onPosted() {
        holding = false;
    }

    /** The caller has turned from sending to waiting, which ends every run. */
    void endRuns() {
        epoch++;
    }
}
