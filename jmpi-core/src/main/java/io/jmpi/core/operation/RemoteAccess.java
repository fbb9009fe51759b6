package io.jmpi.core.operation;

import io.jmpi.core.memory.Addresses;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.Failure;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One put or get by RDMA. */
final class RemoteAccess extends Operation implements RemoteMemory.Outcome {
    private final RemoteWindow window;
    private final Context context;
    private final int member;
    private final Object base;
    private final int unusedTag;
    private Addresses.@Nullable Lease lease;
    private @Nullable Receive cause;

    RemoteAccess(RemoteWindow window, Context context, String name, int member, Object base, int unusedTag) {
        super(context, name);
        this.context = context;
        this.window = window;
        this.member = member;
        this.base = base;
        this.unusedTag = unusedTag;
    }

    /** Under the lock. Returns false if the link does not take it. It ends only in a later poll. */
    boolean tryStart(
            RemoteMemory network, RemoteMemory.Link link, boolean put, long offset, long position, long bytes) {
        lease = network.takesAddresses() ? context.home.addresses.lease(base, !network.isDevice()) : null;
        long address = lease == null ? 0 : lease.address(offset);
        context.home.remoteAccesses.add(this);
        context.engine.progress.outsideWaits++; // it ends with no frame, which would look like a deadlock
        boolean started = link.start(new RemoteMemory.Access(put, base, offset, address, position, bytes, this));
        if (!started) {
            releaseBuffer();
        }
        return started;
    }

    /** It has begun in {@link #tryStart}. */
    @Override
    public void begin() {}

    @Override
    public int awaitedMember() {
        return member;
    }

    boolean uses(MemorySegment.Scope scope) {
        return Buffers.isIn(base, scope);
    }

    @Override
    public void onDone() {
        releaseBuffer();
        complete();
    }

    @Override
    public void onBadBuffer(IllegalStateException problem) {
        fail(Failure.unusableBuffer(member, problem));
        onDone();
    }

    /**
     * The target is lost or has finished, or the window is barred, and this rank may not have heard which. A receive
     * that nothing matches ends as soon as it has, with the error that a message would get.
     */
    @Override
    public void onCutOff() {
        releaseBuffer();
        cause = new Receive(context, name).aim(Memory.NOTHING, 0, 0, ElementType.BYTE, member, unusedTag);
        cause.beginFor(this);
    }

    @Override
    protected void partCompleted() {
        fail(Objects.requireNonNullElse(Objects.requireNonNull(cause).failure(), Failure.sessionClosed()));
        complete();
    }

    private void releaseBuffer() {
        context.home.remoteAccesses.remove(this);
        context.engine.progress.outsideWaits--;
        window.onBufferFree();
        if (lease != null) {
            lease.release();
            lease = null;
        }
    }
}
