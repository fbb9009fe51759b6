package io.jmpi.core.window;

import io.jmpi.core.memory.Buffers;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Service;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.BitSet;

/** Carries out the orders of origins that cannot reach this rank's part themselves. Under the engine's lock. */
final class Server implements Service.Handler {
    private static final byte[] YES = {1};
    private static final byte[] NO = {0};

    final Order inbox = new Order();
    private final Part part;
    private final ArrayDeque<Locker> lockers = new ArrayDeque<>();

    /** The origins with a failed write that their next flush must report. */
    private final BitSet faulted = new BitSet();

    private record Locker(int origin, long ticket, boolean exclusive) {}

    Server(Part part) {
        this.part = part;
    }

    @Override
    public void serve(Service service, int origin, long bytes) {
        for (inbox.rewind(); inbox.offset() < bytes; inbox.skip()) {
            carryOut(service, origin);
        }
    }

    private void carryOut(Service service, int origin) {
        int kind = inbox.kind();
        switch (kind) {
            case Order.LONG_PUT -> receiveLong(service, origin);
            case Order.FLUSH -> acknowledge(service, origin);
            case Order.LOCK_SHARED, Order.LOCK_EXCLUSIVE -> {
                boolean exclusive = kind == Order.LOCK_EXCLUSIVE;
                lockers.add(new Locker(origin, part.control.takeTicket(exclusive), exclusive));
                grant(service);
            }
            case Order.UNLOCK_SHARED, Order.UNLOCK_EXCLUSIVE -> {
                part.control.release(kind == Order.UNLOCK_EXCLUSIVE);
                acknowledge(service, origin);
                grant(service);
            }
            case Order.TRY_SHARED -> service.reply(origin, Tags.GRANT, part.control.tryShared() ? YES : NO, 0, 1);
            case Order.RELEASED -> grant(service);
            default -> access(service, origin);
        }
    }

    @Override
    public void bodyFailed(int origin) {
        faulted.set(origin);
    }

    private void access(Service service, int origin) {
        if (!inbox.fetches()) {
            if (!part.apply(inbox, null, 0)) {
                faulted.set(origin);
            }
            return;
        }
        long bytes = inbox.totalLength();
        if (bytes <= Order.MOST_DATA) {
            Object old = Memory.allocate(bytes);
            service.reply(origin, Tags.REPLY, old, 0, part.apply(inbox, old, 0) ? bytes : 0);
            return;
        }
        // Only a get of one run is longer, and it goes straight from the window.
        WindowRegion region = part.find(inbox.start(0), bytes);
        if (region == null || !Buffers.isAlive(region.base())) {
            service.reply(origin, Tags.REPLY, Memory.NOTHING, 0, 0);
        } else {
            service.reply(origin, Tags.REPLY, region.base(), region.offsetOf(inbox.start(0)), bytes);
        }
    }

    private void receiveLong(Service service, int origin) {
        WindowRegion region = part.find(inbox.start(0), inbox.length(0));
        if (region == null) {
            service.receiveBody(origin, Tags.BODY, Memory.NOTHING, 0, 0); // fails, as it is truncated
        } else {
            service.receiveBody(origin, Tags.BODY, region.base(), region.offsetOf(inbox.start(0)), inbox.length(0));
        }
    }

    private void acknowledge(Service service, int origin) {
        VarHandle.fullFence();
        service.reply(origin, Tags.REPLY, YES, 0, faulted.get(origin) ? 0 : 1);
        faulted.clear(origin);
    }

    /** Tickets are served in the order in which they were taken. */
    private void grant(Service service) {
        part.control.setQueued(lockers.size());
        for (Locker next; (next = lockers.peek()) != null && part.control.isServed(next.ticket, next.exclusive); ) {
            lockers.remove();
            service.reply(next.origin, Tags.GRANT, Memory.NOTHING, 0, 0);
        }
        part.control.setQueued(lockers.size());
    }
}
