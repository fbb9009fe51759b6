package io.jmpi.tune.simulation;

/**
 * What communication costs, in seconds and bytes.
 *
 * @param latency of one hop
 * @param bandwidth of a channel, and of a port
 * @param memoryBandwidth at which a CPU sends to the others of its router, and at which it receives from them
 * @param overhead for which a sender is busy before each message
 * @param receiveOverhead for which a receiver is busy with each message, once it has waited for it
 * @param localOverhead the most that either overhead is between the CPUs of one router; may be infinite
 * @param copyBandwidth at which a collective copies or combines data; may be infinite
 * @param eagerLimit the longest standard message that needs no handshake
 * @param headerBytes what each message between routers carries besides its data
 * @param rdma whether algorithms are chosen as for RDMA devices, or else as for TCP
 */
public record Costs(
        double latency,
        double bandwidth,
        double memoryBandwidth,
        double overhead,
        double receiveOverhead,
        double localOverhead,
        double copyBandwidth,
        long eagerLimit,
        long headerBytes,
        boolean rdma) {
    /** Round figures for links of 100 Gbit/s that bypass the kernel: 1.6 µs across one switch. */
    public static final Costs INFINIBAND =
            new Costs(0.3e-6, 12.5e9, 10e9, 0.5e-6, 0.5e-6, 0.1e-6, 10e9, 256 << 10, 0, true);

    /** Round figures for TCP on links of 10 Gbit/s: 14 µs across one switch. */
    public static final Costs ETHERNET = new Costs(5e-6, 1.25e9, 10e9, 2e-6, 2e-6, 0.1e-6, 10e9, 256 << 10, 0, false);

    public Costs {
        if (!(bandwidth > 0
                && memoryBandwidth > 0
                && Double.isFinite(bandwidth + memoryBandwidth)
                && copyBandwidth > 0)) {
            throw new IllegalArgumentException("a bandwidth must be above 0");
        }
        if (!(latency >= 0
                && overhead >= 0
                && receiveOverhead >= 0
                && localOverhead >= 0
                && Double.isFinite(latency + overhead + receiveOverhead))) {
            throw new IllegalArgumentException("latency and overhead must be at least 0");
        }
    }

    /** With no time for receiving, copying or combining. */
    public Costs(double latency, double bandwidth, double memoryBandwidth, double overhead, long eagerLimit) {
        this(
                latency,
                bandwidth,
                memoryBandwidth,
                overhead,
                0,
                Double.POSITIVE_INFINITY,
                Double.POSITIVE_INFINITY,
                eagerLimit,
                0,
                false);
    }

    public Costs withEagerLimit(long bytes) {
        return new Costs(
                latency,
                bandwidth,
                memoryBandwidth,
                overhead,
                receiveOverhead,
                localOverhead,
                copyBandwidth,
                bytes,
                headerBytes,
                rdma);
    }

    /** A message is {@code local} if it stays on one router. */
    public double toSend(boolean local) {
        return local ? Math.min(overhead, localOverhead) : overhead;
    }

    public double toReceive(boolean local, long combinedBytes) {
        return (local ? Math.min(receiveOverhead, localOverhead) : receiveOverhead) + toCopy(combinedBytes);
    }

    public double toCopy(long bytes) {
        return bytes / copyBandwidth;
    }
}
