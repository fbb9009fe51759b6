package io.jmpi.tune.simulation;

/**
 * What communication costs, in seconds and bytes.
 *
 * @param latency of one hop
 * @param bandwidth of a channel, and of a port
 * @param memoryBandwidth at which a CPU sends to the others of its router, and at which it receives from them
 * @param overhead for which a sender is busy before each message
 * @param eagerLimit the longest standard message that needs no handshake
 */
public record Costs(double latency, double bandwidth, double memoryBandwidth, double overhead, long eagerLimit) {
    public Costs {
        if (!(bandwidth > 0 && memoryBandwidth > 0 && Double.isFinite(bandwidth + memoryBandwidth))) {
            throw new IllegalArgumentException("a bandwidth must be above 0");
        }
        if (!(latency >= 0 && overhead >= 0 && Double.isFinite(latency + overhead))) {
            throw new IllegalArgumentException("latency and overhead must be at least 0");
        }
    }

    public Costs withEagerLimit(long bytes) {
        return new Costs(latency, bandwidth, memoryBandwidth, overhead, bytes);
    }
}
