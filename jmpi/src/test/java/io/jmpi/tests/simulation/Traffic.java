package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Message;
import io.jmpi.Operations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.tests.simulation.Ledger.Sent;
import io.jmpi.tests.simulation.Ledger.Wanted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Random messages to one rank of one communicator. Wildcards and cancels make it unknown which receives will match, so
 * {@link #mopUp} ends what is left over when nothing more can happen.
 */
final class Traffic {
    private static final int MOST_WORDS = 70;
    private static final int TAGS = 3;

    final Ledger ledger;
    private final Run run;
    private final Cluster cluster;
    private final int commIndex;
    private final Rank receiver;
    private final Comm comm;
    private final List<Posted> posted = new ArrayList<>();

    private record Posted(Wanted receive, Request request) {}

    Traffic(Run run, Cluster cluster, int commIndex, Rank receiver) {
        this.run = run;
        this.cluster = cluster;
        this.commIndex = commIndex;
        this.receiver = receiver;
        comm = receiver.comms.get(commIndex);
        ledger = new Ledger("rank " + comm.rank() + " of communicator " + commIndex);
    }

    /** Adds a few sends of one rank, and as many attempts to receive them, to the scripts. */
    void scriptBurst() {
        int source = run.below(cluster.size);
        Rank sender = cluster.member(commIndex, source);
        for (int left = run.oneOf(1, 1, 2, 5); left > 0; left--) {
            int tag = run.below(TAGS);
            sender.main.script.add(() -> send(sender, source, tag));
            int from = run.chance(30) ? Comm.ANY_SOURCE : source;
            int with = run.chance(30) ? Comm.ANY_TAG : tag;
            receiver.main.script.add(
                    switch (run.below(6)) {
                        case 0 -> () -> probe(from, with);
                        case 1 -> () -> claim(from, with);
                        default -> () -> receive(new Wanted(from, with));
                    });
        }
    }

    private void send(Rank sender, int source, int tag) {
        int count = run.below(run.oneOf(2, 10, MOST_WORDS + 1, MOST_WORDS + 1));
        Words buffer = new Words(run, count);
        boolean synchronous = run.chance(25);
        Comm from = sender.comms.get(commIndex);
        Sending sending = new Sending(sender, source, tag, count, buffer, synchronous);
        if (run.chance(25)) {
            sending.restart(call(from.persistent(), buffer.buf, tag, synchronous), run.below(3));
        } else {
            Sent message = sending.fill();
            sending.track(message, call(from.nonblocking(), buffer.buf, tag, synchronous), () -> {});
        }
    }

    private <R extends Request> R call(Operations<R> calls, Buf<?> data, int tag, boolean synchronous) {
        return synchronous ? calls.ssend(data, comm.rank(), tag) : calls.send(data, comm.rank(), tag);
    }

    /** One send call, which a persistent request repeats with new data. */
    private final class Sending {
        private final Rank sender;
        private final int source;
        private final int tag;
        private final int count;
        private final Words buffer;
        private final boolean synchronous;

        Sending(Rank sender, int source, int tag, int count, Words buffer, boolean synchronous) {
            this.sender = sender;
            this.source = source;
            this.tag = tag;
            this.count = count;
            this.buffer = buffer;
            this.synchronous = synchronous;
        }

        Sent fill() {
            Sent message = new Sent(source, tag, Run.data(++run.lastTag, count));
            buffer.write(message.data);
            ledger.messages.add(message);
            return message;
        }

        void restart(PersistentRequest request, int repeats) {
            Sent message = fill();
            request.start();
            track(message, request, repeats == 0 ? request::close : () -> restart(request, repeats - 1));
        }

        void track(Sent message, Request request, Runnable next) {
            sender.track(
                    synchronous ? "ssend" : "send",
                    request,
                    status -> {
                        require(buffer.holds(message.data), () -> "a send changed the buffer of " + message);
                        buffer.blank(); // whoever still reads it gets wrong data
                        message.cancelled = status.cancelled();
                        if (message.cancelled) {
                            run.reached.add("send cancelled");
                        } else if (synchronous) {
                            message.acknowledgedAt = run.now();
                        }
                        next.run();
                    },
                    buffer::blank);
            perhapsCancel(sender, request);
        }
    }

    /** At once, or after the rest of the script, when the request may be anywhere in its life. */
    private void perhapsCancel(Rank rank, Request request) {
        if (run.chance(6)) {
            rank.main.script.addFirst(request::cancel);
        } else if (run.chance(6)) {
            rank.main.script.addLast(request::cancel);
        }
    }

    private void receive(Wanted receive) {
        Words buffer = new Words(run, MOST_WORDS);
        if (run.chance(25)) {
            restart(comm.persistent().recv(buffer.buf, receive.source, receive.tag), receive, buffer, run.below(3));
        } else {
            post(receive);
            Request request = comm.irecv(buffer.buf, receive.source, receive.tag);
            track(receive, request, buffer, () -> {});
            perhapsCancel(receiver, request);
        }
    }

    private void restart(PersistentRequest request, Wanted receive, Words buffer, int repeats) {
        buffer.blank();
        post(receive);
        request.start();
        track(receive, request, buffer, () -> {
            if (repeats > 0 && !receive.stranded) {
                restart(request, new Wanted(receive.source, receive.tag), buffer, repeats - 1);
            }
        });
    }

    /** Before the call, during which other threads run. */
    private void post(Wanted receive) {
        receive.postedAt = run.now();
        ledger.receives.add(receive);
    }

    private void probe(int source, int tag) {
        Optional<Status> found = comm.tryProbe(source, tag);
        if (found.isPresent()) {
            run.reached.add("probe");
            Wanted receive = new Wanted(found.get().source(), found.get().tag());
            receive.probedCount = found.get().count();
            receive(receive);
        }
    }

    private boolean claim(int source, int tag) {
        Optional<Message> found = comm.tryClaim(source, tag);
        if (found.isEmpty()) {
            return false;
        }
        run.record(receiver.number, "claim", source, tag);
        Message message = found.get();
        Wanted receive = new Wanted(source, tag);
        receive.probedCount = message.status().count();
        ledger.receives.add(receive);
        receiver.main.script.add(() -> {
            Words buffer = new Words(run, (int) receive.probedCount);
            receive.postedAt = run.now();
            track(receive, message.irecv(buffer.buf), buffer, () -> {});
        });
        return true;
    }

    private void track(Wanted receive, Request request, Words buffer, Runnable next) {
        posted.add(new Posted(receive, request));
        receiver.track(
                "receive",
                request,
                status -> {
                    receive.ended = true;
                    if (status.cancelled()) {
                        run.reached.add("receive cancelled");
                        require(buffer.holds(new long[0]), () -> receive + " was cancelled, yet got data");
                    } else {
                        require(!receive.stranded, () -> receive + " ended only when it was cancelled");
                        ledger.checkData(receive, status, buffer);
                    }
                    next.run();
                },
                () -> receive.ended = true);
    }

    /** Cancels the receives that have no message, and claims the messages that have no receive. */
    void mopUp() {
        for (Posted each : posted) {
            Wanted receive = each.receive();
            if (!receive.ended && !receive.stranded) {
                require(
                        comm.tryProbe(receive.source, receive.tag).isEmpty(),
                        () -> receive + " waits though a message for it is there");
                run.record(receiver.number, "stranded", receive.source, receive.tag);
                receive.stranded = true;
                each.request().cancel();
            }
        }
        boolean more = true;
        while (more) {
            more = claim(Comm.ANY_SOURCE, Comm.ANY_TAG);
        }
    }
}
