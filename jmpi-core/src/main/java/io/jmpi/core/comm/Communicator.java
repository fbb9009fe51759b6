package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Message;
import io.jmpi.Nonblocking;
import io.jmpi.Operations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Engine;
import io.jmpi.core.engine.Messaging;
import io.jmpi.core.engine.Probe;
import io.jmpi.core.file.ParallelFiles;
import io.jmpi.core.pool.TaskPools;
import io.jmpi.core.window.Windows;
import io.jmpi.spi.BufView;
import io.jmpi.spi.FileFactory;
import io.jmpi.spi.PartitionFactory;
import io.jmpi.spi.Primitive;
import io.jmpi.spi.RuntimeComm;
import io.jmpi.spi.TaskPoolFactory;
import io.jmpi.spi.TopologyFactory;
import io.jmpi.spi.WindowFactory;
import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Comm}: it checks arguments and hands the work on. */
public class Communicator extends BlockingCollectives implements RuntimeComm {
    private final Job job;
    private final Membership membership;
    private final Context context;
    private final Engine engine;
    private final NonblockingOperations nonblocking;
    private final PersistentOperations persistent;

    public Communicator(Job job, Membership membership) {
        super(job, membership);
        this.job = job;
        this.membership = membership;
        context = membership.context();
        engine = context.engine();
        nonblocking = new NonblockingOperations(context, check, collectives);
        persistent = new PersistentOperations(context, check, collectives);
    }

    public final Job job() {
        return job;
    }

    public final Membership membership() {
        return membership;
    }

    @Override
    public WindowFactory windows() {
        return new Windows(this);
    }

    @Override
    public FileFactory files() {
        return new ParallelFiles(this);
    }

    @Override
    public TopologyFactory topologies() {
        return new Topologies(this);
    }

    @Override
    public PartitionFactory partitions() {
        return new Partitions(this);
    }

    @Override
    public TaskPoolFactory pools() {
        return new TaskPools(this);
    }

    @Override
    public int rank() {
        return context.rank();
    }

    @Override
    public int size() {
        return context.size();
    }

    @Override
    public Group group() {
        return context.group();
    }

    @Override
    public Nonblocking nonblocking() {
        return nonblocking;
    }

    @Override
    public Operations<PersistentRequest> persistent() {
        return persistent;
    }

    @Override
    public void send(Buf<?> data, int dest, int tag) {
        BufView<?> view = check.view("send", data);
        send(view.base(), view.offset(), view.bytes(), view.type(), dest, tag);
    }

    @Override
    void sendArray(Object array, Primitive<?> type, int dest, int tag) {
        send(array, 0, (long) Array.getLength(check.present("send", array)) << type.shift(), type, dest, tag);
    }

    private void send(Object base, long offset, long bytes, Primitive<?> type, int dest, int tag) {
        check.destination("send", dest, tag);
        if (check.isConfined("send", base, false)) {
            send(Staging.copyOf(new BufView<>(base, offset, bytes, type)), dest, tag);
        } else {
            Messaging.send(context, base, offset, bytes, type, dest, tag);
        }
    }

    @Override
    public Status recv(Buf<?> data, int source, int tag) {
        BufView<?> view = check.view("recv", data);
        return recv(view.base(), view.offset(), view.bytes(), view.type(), source, tag);
    }

    @Override
    Status receiveArray(Object array, Primitive<?> type, int source, int tag) {
        return recv(array, 0, (long) Array.getLength(check.present("recv", array)) << type.shift(), type, source, tag);
    }

    private Status recv(Object base, long offset, long bytes, Primitive<?> type, int source, int tag) {
        check.source("recv", source, tag);
        if (check.isConfined("recv", base, true)) {
            return Staging.receive(new BufView<>(base, offset, bytes, type), staged -> recv(staged, source, tag));
        }
        return Messaging.receive(context, base, offset, bytes, type, source, tag);
    }

    @Override
    public Request isend(Buf<?> data, int dest, int tag) {
        BufView<?> view = check.sharedView("isend", data, false);
        check.destination("isend", dest, tag);
        return Messaging.isend(context, view.base(), view.offset(), view.bytes(), view.type(), dest, tag);
    }

    @Override
    public Request irecv(Buf<?> data, int source, int tag) {
        BufView<?> view = check.sharedView("irecv", data, true);
        check.source("irecv", source, tag);
        return Messaging.irecv(context, view.base(), view.offset(), view.bytes(), view.type(), source, tag);
    }

    @Override
    public void ssend(Buf<?> data, int dest, int tag) {
        check.destination("ssend", dest, tag);
        engine.run(Messaging.prepareSend(context, "ssend", readable("ssend", data), dest, tag, true));
    }

    private BufView<?> readable(String operation, Buf<?> data) {
        BufView<?> view = check.view(operation, data);
        return check.isConfined(operation, view.base(), false) ? Staging.copyOf(view) : view;
    }

    @Override
    public Status sendrecv(Buf<?> outgoing, int dest, int sendTag, Buf<?> incoming, int source, int recvTag) {
        BufView<?> into = check.view("sendrecv", incoming);
        if (check.isConfined("sendrecv", into.base(), true)) {
            return Staging.receive(into, staged -> sendrecv(outgoing, dest, sendTag, staged, source, recvTag));
        }
        BufView<?> from = readable("sendrecv", outgoing);
        return engine.run(nonblocking.prepareExchange(from, dest, sendTag, into, source, recvTag, false));
    }

    @Override
    public Status sendrecv(Buf<?> data, int dest, int sendTag, int source, int recvTag) {
        return sendrecv(Staging.copyOf(readable("sendrecv", data)), dest, sendTag, data, source, recvTag);
    }

    @Override
    public Status probe(int source, int tag) {
        return engine.run(newProbe("probe", source, tag, false));
    }

    @Override
    public Optional<Status> tryProbe(int source, int tag) {
        Probe probe = newProbe("tryProbe", source, tag, false);
        return engine.tryProbe(probe) ? Optional.of(probe.status()) : Optional.empty();
    }

    @Override
    public Message claim(int source, int tag) {
        Probe probe = newProbe("claim", source, tag, true);
        engine.run(probe);
        return new ClaimedMessage(engine, check, probe);
    }

    @Override
    public Optional<Message> tryClaim(int source, int tag) {
        Probe probe = newProbe("tryClaim", source, tag, true);
        return engine.tryProbe(probe) ? Optional.of(new ClaimedMessage(engine, check, probe)) : Optional.empty();
    }

    private Probe newProbe(String operation, int source, int tag, boolean claims) {
        check.source(operation, source, tag);
        return new Probe(context, operation, source, tag, claims);
    }

    @Override
    public Comm dup() {
        return duplicateOn(Splitting.split(this, membership, job.host(), 0, 0).orElseThrow());
    }

    /** Makes the result of every form of {@code dup}. A subclass overrides it to keep its kind and its topology. */
    protected Communicator duplicateOn(Membership twin) {
        return new Communicator(job, twin);
    }

    @Override
    public @Nullable Comm split(int color, int key) {
        if (color < 0 && color != UNDEFINED) {
            throw check.error(ErrorClass.ARG, "split", "colour " + color + " is negative and not UNDEFINED");
        }
        Optional<Membership> part = Splitting.split(this, membership, job.host(), color, key);
        return part.isPresent() ? new Communicator(job, part.get()) : null;
    }

    @Override
    public Arena newArena() {
        return engine.newArena();
    }

    @Override
    public Map<String, Long> counters() {
        return engine.counters();
    }

    @Override
    public void abort(int exitCode) {
        job.abort(exitCode);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void close() {
        if (context != engine.world()) {
            check.close();
        }
    }

    @Override
    public String toString() {
        return "Comm[rank " + rank() + " of " + size() + "]";
    }
}
