package io.jmpi.tests.p2p;

import io.jmpi.Comm;
import io.jmpi.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;

/** Sends one lane's messages in the order of the plan, several at a time, in random modes. */
final class TrafficSender {
    private static final int WINDOW = 6;

    private record InFlight(Request request, TrafficBuffer buffer) {}

    private final Comm comm;
    private final SplittableRandom random;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();

    TrafficSender(Comm comm, SplittableRandom random) {
        this.comm = comm;
        this.random = random;
    }

    void send(List<TrafficPlan.Item> items) {
        for (TrafficPlan.Item item : items) {
            TrafficBuffer buffer = TrafficBuffer.allocate(comm, random, item.bytes());
            item.fill(buffer.memory());
            switch (random.nextInt(6)) {
                case 0, 1 -> {
                    comm.send(buffer.buf(), item.dest(), item.tag());
                    buffer.release();
                }
                case 2 ->
                    inFlight.add(new InFlight(comm.nonblocking().ssend(buffer.buf(), item.dest(), item.tag()), buffer));
                default -> inFlight.add(new InFlight(comm.isend(buffer.buf(), item.dest(), item.tag()), buffer));
            }
            drainTo(WINDOW);
        }
        drainTo(0);
    }

    private void drainTo(int limit) {
        while (inFlight.size() > limit) {
            InFlight oldest = inFlight.remove();
            oldest.request().await();
            oldest.buffer().release();
        }
    }
}
