package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** What {@code jmpi.check=on} keeps track of for one rank. Its state is under the engine's lock. */
public final class Checks {
    private static final int MOST_LISTED = 10;
    private static final long NO_CHECKSUM = -1;

    private final Engine engine;
    private final Leftovers leftovers;

    /** The program's requests that it has not yet been told are complete. */
    private final Map<Operation, Watch> open = new LinkedHashMap<>();

    private final byte[] piece = new byte[8192];

    /** {@code mayBeFreed}: the mpi.* layers let a program give up a request, and do not say so. */
    private record Watch(@Nullable Send send, long checksum, boolean mayBeFreed) {}

    private Checks(Engine engine) {
        this.engine = engine;
        leftovers = new Leftovers(engine);
    }

    /** Null if checks are off. */
    static @Nullable Checks of(Engine engine, Settings settings) {
        return settings.get(CoreSettings.CHECK).equals("on") ? new Checks(engine) : null;
    }

    /** Null if checks are off, or the context has nothing to compare: one rank, or messages that make a group. */
    public static @Nullable Checks ofCollectives(Context context) {
        return context.size() > 1 && context.id < Context.ASIDE ? context.engine.checks : null;
    }

    /** Compares a collective call with the other ranks', now if {@code wait}, or else as their notes come. */
    public void compare(Context context, String name, boolean wait, IntFunction<CallNote> noteForMember) {
        Agreement agreement = new Agreement(this, context, name, noteForMember);
        if (wait) {
            engine.run(agreement);
        } else {
            engine.start(agreement);
        }
    }

    void onStart(Operation operation) {
        if (operation instanceof Send note
                && Frames.isCollective(note.envelope)
                && (int) note.envelope == Agreement.TAG) {
            return; // there is one for each peer, and walking the stack is dear
        }
        if (operation.parent != null && !(operation instanceof Send part && Leftovers.isPlain(part.envelope))) {
            operation.origin = operation.parent.origin;
            return;
        }
        CallSite site = CallSite.here();
        if (!site.internal() || operation.origin == null) {
            operation.origin = site.line();
        }
        if (site.internal() || site.line() == null) {
            return;
        }
        if (operation instanceof Send send && send.peer >= 0 && Leftovers.isPlain(send.envelope)) {
            leftovers.onSend(send, site.line());
            send.unbuffered = send.protocol == Step.Protocol.STANDARD && !(send.parent instanceof SendBuffer.Parcel);
        }
        if (operation.handedOut) {
            Send send = operation.outgoing();
            open.put(operation, new Watch(send, send == null ? NO_CHECKSUM : checksum(send), site.layered()));
        }
    }

    /** The program is being told that the operation is complete. Without the lock. */
    void onReport(Operation operation) {
        if (!operation.handedOut) {
            return;
        }
        engine.runLocked(() -> {
            Watch watch = open.remove(operation);
            Send send = watch == null ? null : watch.send;
            if (watch == null || send == null || watch.checksum == NO_CHECKSUM || operation.failure != null) {
                return;
            }
            long now = checksum(send);
            if (now != NO_CHECKSUM && now != watch.checksum) {
                operation.fail(found(
                        ErrorClass.BUFFER,
                        "a send buffer changed while in flight: " + describe(operation) + ", and completed"
                                + CallSite.at(CallSite.here().line())));
            }
        });
    }

    /** Covers only the bytes that are sent, so the gaps of a derived type may change. */
    private long checksum(Send send) {
        if (send.peer < 0) {
            return NO_CHECKSUM;
        }
        CRC32C sum = new CRC32C();
        try {
            for (long done = 0; done < send.bytes; done += piece.length) {
                int length = (int) Math.min(piece.length, send.bytes - done);
                Memory.read(send.base, send.offset + done, MemorySegment.ofArray(piece), 0, length);
                sum.update(piece, 0, length);
            }
        } catch (IllegalStateException freedMemory) {
            return NO_CHECKSUM; // the send reports it, if it still needs the memory
        }
        return sum.getValue();
    }

    private static String describe(Operation operation) {
        Transfer transfer = operation instanceof Transfer own ? own : operation.outgoing();
        String address = "";
        if (transfer != null) {
            int tag = (int) transfer.envelope;
            String peer = transfer.member >= 0
                    ? "rank " + transfer.member
                    : transfer.member == Comm.PROC_NULL ? "PROC_NULL" : "any rank";
            address = (transfer instanceof Send ? " to " : " from ") + peer + " with "
                    + (tag < 0 ? "any tag" : "tag " + tag);
        }
        return "rank " + operation.context.rank() + "'s " + operation.name + address + ", started"
                + CallSite.at(operation.origin);
    }

    Failure found(ErrorClass errorClass, String what) {
        return engine.failForMistake(new Failure(errorClass, -1, "check failed: " + what));
    }

    /** For a send that no rank is left to receive. */
    Failure neverReceived(Send send) {
        String text = Leftovers.describe(engine.world().rank(), send.peer, send, send.origin);
        boolean own = send.peer == engine.world().rank() && send.unbuffered;
        return found(
                ErrorClass.OTHER, own ? text + ". It was sent to the rank itself, and counts on being buffered" : text);
    }

    /** Under the lock, before the rank leaves. Fails the rank if anything is left over. */
    void atClose() {
        List<String> left = new ArrayList<>();
        open.forEach((operation, watch) -> {
            if (operation.isActive() && !watch.mayBeFreed) {
                left.add("a request was never waited for: " + describe(operation));
            }
        });
        ErrorClass errorClass = left.isEmpty() ? ErrorClass.OTHER : ErrorClass.REQUEST;
        if (left.isEmpty()) {
            left.addAll(leftovers.collect());
        }
        if (!left.isEmpty()) {
            String more = left.size() > MOST_LISTED ? "\n  and " + (left.size() - MOST_LISTED) + " more" : "";
            found(errorClass, String.join("\n  ", left.subList(0, Math.min(MOST_LISTED, left.size()))) + more);
        }
    }
}
