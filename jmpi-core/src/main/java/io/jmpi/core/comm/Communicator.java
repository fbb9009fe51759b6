package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Hardware;
import io.jmpi.Intercomm;
import io.jmpi.ManyToMany;
import io.jmpi.Message;
import io.jmpi.Nonblocking;
import io.jmpi.Op;
import io.jmpi.Operations;
import io.jmpi.Pending;
import io.jmpi.PersistentRequest;
import io.jmpi.Phase;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.operation.BackgroundWork;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.protocol.Probe;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Affinity;
import io.jmpi.core.shm.Locality;
import io.jmpi.core.tuning.Tuner;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Connections;
import io.jmpi.spi.FileFactory;
import io.jmpi.spi.GroupView;
import io.jmpi.spi.PartitionFactory;
import io.jmpi.spi.Recovery;
import io.jmpi.spi.TaskPoolFactory;
import io.jmpi.spi.TopologyFactory;
import io.jmpi.spi.WindowFactory;
import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Comm}: it checks arguments and hands the work on. */
public class Communicator implements LocalCalls, BlockingCollectives, ArrayOverloads, ObjectCalls {
    final Arguments check;
    final CollectiveCalls calls;
    private final Job job;
    private final Membership membership;
    private final Context context;
    private final Labels labels = new Labels();
    private final @Nullable BoardCollectives board;
    private boolean permanent;

    // Made on first use. They are immutable, so threads may race to make them.
    private @Nullable NonblockingOperations nonblocking;
    private @Nullable Operations<PersistentRequest> persistent;

    public Communicator(Job job, Membership membership) {
        this(job, membership, null);
    }

    /** {@code inter} makes the collectives of an intercommunicator. */
    Communicator(Job job, Membership membership, @Nullable BiFunction<Context, Arguments, InterCollectives> inter) {
        this.job = job;
        this.membership = membership;
        context = membership.context();
        var _ = context.calls(); // from now on it has a log
        check = new Arguments(context.rank(), context.size());
        Tuner tuner = tunerFor(context, job);
        calls = inter == null
                ? new Collectives(
                        membership, check, new PlanCache(membership, plannerFor(context, job), job.blueprints()), tuner)
                : inter.apply(context, check);
        // A tuner must count every call, and a repeated one would pass it by.
        board = inter == null && tuner == null ? calls.dispatcher.board : null;
    }

    /** The ranks of another job may not be tuning. */
    private static @Nullable Tuner tunerFor(Context context, Job job) {
        Tuner tuner = context.size() > 1 ? job.tuner() : null;
        for (int member = 0; tuner != null && member < context.size(); member++) {
            if (context.peerOf(member) >= job.hosts().ranks()) {
                return null;
            }
        }
        return tuner;
    }

    /** A schedule file is made for where the job's ranks sit in a network, and would not suit another numbering. */
    private static Planner plannerFor(Context context, Job job) {
        boolean same = context.size() == job.hosts().ranks();
        for (int member = 0; same && member < context.size(); member++) {
            same = context.peerOf(member) == member;
        }
        return same ? job.planner() : job.planner().withoutFiles();
    }

    /** A communicator that lasts as long as its session. */
    public static Communicator predefined(Job job, Membership membership, String name) {
        Communicator comm = new Communicator(job, membership);
        comm.permanent = true;
        comm.setName(name);
        return comm;
    }

    public final Job job() {
        return job;
    }

    public final Membership membership() {
        return membership;
    }

    /**
     * For the window that owns this communicator: starts a barrier that ends when all ranks have come to close it. It is no
     * collective call, so it does not disagree with one that a peer is making meanwhile.
     */
    public final OperationRequest startClosing() {
        context.markClosing();
        return context.start(calls.dispatcher.closingBarrier());
    }

    /** Throws on an intercommunicator, and on a communicator that is closed. */
    public final void requireOneGroup(String operation) {
        check.open(operation);
        calls.requireOneGroup(operation);
    }

    /** For a file's call. A confined segment passes only if the calling thread will do all the copying. */
    public final BufView<?> checkedView(String operation, Buf<?> data, boolean written, boolean onCallingThread) {
        if (!onCallingThread) {
            return check.sharedView(operation, data, written);
        }
        BufView<?> view = written ? check.target(operation, data) : check.view(operation, data);
        check.isConfined(operation, view.base(), written);
        return view;
    }

    @Override
    public final Labels labels() {
        return labels;
    }

    @Override
    public final Labels openLabels(String operation) {
        check.open(operation);
        return labels;
    }

    /** The callbacks may still communicate. */
    public final void deleteAttributes() {
        labels.removeAttributes(this);
    }

    @Override
    public final CollectiveCalls calls() {
        return calls;
    }

    @Override
    public final boolean repeats(
            Collective collective,
            boolean inPlace,
            @Nullable Op<?> op,
            int root,
            @Nullable Buf<?> data,
            @Nullable Buf<?> result) {
        return board != null && board.repeat(collective, inPlace, op, root, data, result);
    }

    @Override
    public final <A> void bcastArray(A array, ElementType<A> type, int root) {
        bcast(BufView.ofArray(array, Array.getLength(check.present("bcast", array)), type), root);
    }

    @Override
    public final void allreduceBox(Buf<?> box, Op<?> op) {
        if (!repeats(Collective.ALLREDUCE, true, op, 0, box, box)) {
            calls.allreduceInPlace(Mode.BLOCKING, box, op);
        }
    }

    @Override
    public final void sendArray(Object array, ElementType<?> type, int dest, int tag) {
        long bytes = (long) Array.getLength(check.present("send", array)) << type.shift();
        check.destination("send", dest, tag);
        context.gateway.send(context, array, 0, bytes, type, dest, tag);
    }

    @Override
    public final Status receiveArray(Object array, ElementType<?> type, int source, int tag) {
        long bytes = (long) Array.getLength(check.present("recv", array)) << type.shift();
        check.source("recv", source, tag);
        return context.gateway.receive(context, array, 0, bytes, type, source, tag);
    }

    @Override
    public final @Nullable Phase asOneCall(String name) {
        return context.gateway.asOneCall(name);
    }

    @Override
    public final Phase phase(String name) {
        Phase traced = context.gateway.phase(Objects.requireNonNull(name, "name"));
        return traced != null ? traced : Untraced.PHASE;
    }

    /** No lambda, whose linking would delay a rank's start. */
    private enum Untraced implements Phase {
        PHASE;

        @Override
        public void close() {}
    }

    @Override
    public WindowFactory windows() {
        calls.requireOneGroup("a window");
        return job.windows(this);
    }

    @Override
    public FileFactory files() {
        calls.requireOneGroup("a parallel file");
        return job.files(this);
    }

    @Override
    public TopologyFactory topologies() {
        calls.requireOneGroup("a topology");
        return new Topologies(this);
    }

    @Override
    public PartitionFactory partitions() {
        return new Partitions(this);
    }

    @Override
    public TaskPoolFactory pools() {
        calls.requireOneGroup("a task pool");
        return job.pools(this);
    }

    @Override
    public Recovery recovery() {
        return new Recovering(this);
    }

    @Override
    public Connections connections() {
        return job.connections(this);
    }

    @Override
    public ManyToMany manyToMany(int[] senders, int[] receivers) {
        return ManyToManyGroup.direct(this, senders, receivers);
    }

    @Override
    public ManyToMany manyToMany(Path scheduleFile) {
        return ManyToManyGroup.following(this, scheduleFile);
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
        NonblockingOperations operations = nonblocking;
        if (operations == null) {
            operations = new NonblockingOperations(this);
            nonblocking = operations;
        }
        return operations;
    }

    @Override
    public Operations<PersistentRequest> persistent() {
        Operations<PersistentRequest> operations = persistent;
        if (operations == null) {
            operations = new PersistentOperations(this);
            persistent = operations;
        }
        return operations;
    }

    @Override
    public void send(Buf<?> data, int dest, int tag) {
        BufView<?> view = check.isPlain(data, dest, tag) ? (BufView<?>) data : readable("send", data, dest, tag);
        context.gateway.send(context, view.base(), view.offset(), view.bytes(), view.type(), dest, tag);
    }

    @Override
    public Status recv(Buf<?> data, int source, int tag) {
        if (!check.isPlain(data, source, tag)) {
            BufView<?> target = check.target("recv", data);
            check.source("recv", source, tag);
            if (check.isConfined("recv", target.base(), true)) {
                return Staging.receive(target, staged -> recv(staged, source, tag));
            }
        }
        BufView<?> view = (BufView<?>) data;
        return context.gateway.receive(context, view.base(), view.offset(), view.bytes(), view.type(), source, tag);
    }

    @Override
    public Request isend(Buf<?> data, int dest, int tag) {
        BufView<?> view =
                check.isPlain(data, dest, tag) ? (BufView<?>) data : check.message("isend", data, false, dest, tag);
        return context.gateway.isend(context, view.base(), view.offset(), view.bytes(), view.type(), dest, tag);
    }

    @Override
    public Request irecv(Buf<?> data, int source, int tag) {
        BufView<?> view =
                check.isPlain(data, source, tag) ? (BufView<?>) data : check.message("irecv", data, true, source, tag);
        return context.irecv(view.base(), view.offset(), view.bytes(), view.type(), source, tag);
    }

    @Override
    public void ssend(Buf<?> data, int dest, int tag) {
        context.run(Messaging.prepareSend(context, "ssend", readable("ssend", data, dest, tag), dest, tag, true));
    }

    @Override
    public void bsend(Buf<?> data, int dest, int tag) {
        check.destination("bsend", dest, tag);
        BufView<?> view = check.view("bsend", data);
        // A confined segment needs no stand-in, since this thread makes the copy.
        check.isConfined("bsend", view.base(), false);
        context.run(job.sendBuffer().prepare(context, view, dest, tag));
    }

    @Override
    public void rsend(Buf<?> data, int dest, int tag) {
        context.run(Messaging.prepareSend(context, "rsend", readable("rsend", data, dest, tag), dest, tag, false));
    }

    @Override
    public void setBufferLimit(long bytes) {
        if (bytes < 0) {
            throw check.error(ErrorClass.ARG, "setBufferLimit", "the limit " + bytes + " is negative");
        }
        job.sendBuffer().setLimit(bytes);
    }

    @Override
    public void flushBuffered() {
        job.sendBuffer().flush(false);
    }

    /** Checks a blocking send, and returns its buffer or a stand-in that any thread may read. */
    private BufView<?> readable(String operation, Buf<?> data, int dest, int tag) {
        BufView<?> view = check.view(operation, data);
        check.destination(operation, dest, tag);
        return check.isConfined(operation, view.base(), false) ? Staging.copyOf(view) : view;
    }

    @Override
    public Status sendrecv(Buf<?> outgoing, int dest, int sendTag, Buf<?> incoming, int source, int recvTag) {
        BufView<?> into = check.view("sendrecv", incoming);
        if (check.isConfined("sendrecv", into.base(), true)) {
            check.disjoint(check.view("sendrecv", outgoing), dest, check.target("sendrecv", into), source);
            return Staging.receive(into, staged -> sendrecv(outgoing, dest, sendTag, staged, source, recvTag));
        }
        BufView<?> from = readable("sendrecv", outgoing, dest, sendTag);
        check.source("sendrecv", source, recvTag);
        check.disjoint(from, dest, check.target("sendrecv", into), source);
        return Messaging.exchange(context, from, dest, sendTag, into, source, recvTag);
    }

    @Override
    public Status sendrecv(Buf<?> data, int dest, int sendTag, int source, int recvTag) {
        return sendrecv(
                Staging.copyOf(readable("sendrecv", data, dest, sendTag)), dest, sendTag, data, source, recvTag);
    }

    @Override
    public Status probe(int source, int tag) {
        return context.run(newProbe("probe", source, tag, false));
    }

    @Override
    public Optional<Status> tryProbe(int source, int tag) {
        Probe probe = newProbe("tryProbe", source, tag, false);
        return Messaging.tryProbe(probe) ? Optional.of(probe.status()) : Optional.empty();
    }

    @Override
    public Message claim(int source, int tag) {
        Probe probe = newProbe("claim", source, tag, true);
        context.run(probe);
        return new ClaimedMessage(context, check, probe);
    }

    @Override
    public Optional<Message> tryClaim(int source, int tag) {
        Probe probe = newProbe("tryClaim", source, tag, true);
        return Messaging.tryProbe(probe) ? Optional.of(new ClaimedMessage(context, check, probe)) : Optional.empty();
    }

    private Probe newProbe(String operation, int source, int tag, boolean claims) {
        check.source(operation, source, tag);
        return new Probe(context, operation, source, tag, claims);
    }

    @Override
    public Comm self() {
        return job.self();
    }

    @Override
    public Comm dup() {
        return new Duplication(this, Map.of()).run();
    }

    @Override
    public Comm dup(Map<String, String> info) {
        return new Duplication(this, info).run();
    }

    /** Makes the result of every form of {@code dup}. A subclass overrides it to keep its kind and its topology. */
    protected Communicator duplicateOn(Membership twin) {
        return new Communicator(job, twin);
    }

    /** Makes the result of {@code shrink}, of the ranks that have made an offer. */
    Comm shrunken(Offers offers) {
        return new Communicator(job, offers.join(offers.alike(0, size())));
    }

    /** All ranks that take part in this communicator's collectives, as one group. */
    Communicator everyone() {
        return this;
    }

    @Override
    public @Nullable Comm split(int color, int key) {
        try (Phase _ = asOneCall("split")) {
            checkColor(color);
            Membership part = Splitting.split(this, color, key);
            return part == null ? null : new Communicator(job, part);
        }
    }

    /**
     * A copy for a window or a file, with none of the program's attributes and no topology. All its calls fail once it has lost a
     * rank, or this one is revoked.
     *
     * @param brief whether its collectives are all short
     */
    public final Communicator dependentCopy(boolean brief) {
        check.open("split");
        Membership copy = Objects.requireNonNull(
                Splitting.split(this, 0, 0, brief ? Offers.Wish.NARROW_SHEET : Offers.Wish.WIDE_SHEET));
        context.engine.runLocked(() -> copy.context().dependOn(context));
        return new Communicator(job, copy);
    }

    final void checkColor(int color) {
        check.open("split");
        if (color < 0 && color != UNDEFINED) {
            throw check.error(ErrorClass.ARG, "split", "colour " + color + " is negative and not UNDEFINED");
        }
    }

    @Override
    public Comm splitByHost(int key) {
        try (Phase _ = asOneCall("splitByHost")) {
            requireOneGroup("splitByHost");
            BitSet neighbours = job.host().members();
            int first = 0;
            while (!neighbours.get(context.peerOf(first))) {
                first++;
            }
            return Objects.requireNonNull(split(first, key));
        }
    }

    @Override
    public @Nullable Comm splitBy(Hardware part, int key) {
        try (Phase _ = asOneCall("splitBy")) {
            Locality own = Locality.ofThisProcess(Affinity.allowedProcessors());
            int place = switch (part) {
                case NUMA_NODE -> own.node();
                case CACHE -> own.cache();
            };
            try (Comm host = splitByHost(key)) {
                return host.split(place < 0 ? UNDEFINED : place, 0);
            }
        }
    }

    @Override
    public <T extends @Nullable Object> Pending<T> requestOf(CompletableFuture<T> work) {
        check.open("requestOf");
        return BackgroundWork.ofFuture(context, "requestOf", work);
    }

    @Override
    public @Nullable Comm create(Group group) {
        try (Phase _ = asOneCall("create")) {
            GroupView members = Splitting.subset(this, group);
            Comm made = split(members.rank() == UNDEFINED ? UNDEFINED : members.translate(0, group()), members.rank());
            if (made != null) {
                Splitting.checkAgreement((Communicator) made, group);
            }
            return made;
        }
    }

    @Override
    public @Nullable Comm create(Group group, int tag) {
        try (Phase _ = asOneCall("create")) {
            requireOneGroup("create with a tag");
            check.destination("create", PROC_NULL, tag);
            GroupView members = Splitting.subset(this, group);
            return members.rank() == UNDEFINED
                    ? null
                    : new Communicator(job, Splitting.among(job, context.aside(members), tag));
        }
    }

    @Override
    public Intercomm intercomm(int leader, @Nullable Comm via, int remoteLeader, int tag) {
        try (Phase _ = asOneCall("intercomm")) {
            return Bridging.join(this, leader, via, remoteLeader, tag);
        }
    }

    @Override
    public Arena newArena() {
        return context.home.newArena();
    }

    @Override
    public Map<String, Long> counters() {
        return context.home.counters();
    }

    @Override
    public void abort(int exitCode) {
        job.abort(exitCode);
    }

    @Override
    public void close() {
        if (permanent) {
            return;
        }
        deleteAttributes();
        check.close();
        BoardRunner shared = membership.board();
        if (shared != null) {
            shared.queue.close();
        }
    }

    @Override
    public String toString() {
        return "Comm[rank " + rank() + " of " + size() + "]";
    }
}
