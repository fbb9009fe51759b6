package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.Request;
import io.jmpi.Status;
import java.time.Duration;
import java.util.List;

/** One message whose ends block. Its tag is its own, and its communicator has no other traffic that could take it. */
final class Exchange {
    private static final int MOST_WORDS = 70;

    private final Run run;
    private final int commIndex;
    private final Program sender;
    private final Program receiver;
    private final int tag;
    private final long[] data;
    private final Words in;
    private final Words out;
    private boolean receiveBegun;

    /** Whether the end that does not compute is over, well or badly. */
    private boolean over;

    private Exchange(Run run, int commIndex, Program sender, Program receiver, int count) {
        this(run, commIndex, sender, receiver, count, false);
    }

    private Exchange(Run run, int commIndex, Program sender, Program receiver, int count, boolean plainArrays) {
        this.run = run;
        this.commIndex = commIndex;
        this.sender = sender;
        this.receiver = receiver;
        tag = ++run.lastTag;
        data = Run.data(~tag, count);
        in = new Words(run, count + run.below(3), plainArrays);
        out = new Words(run, count, plainArrays);
        out.write(data);
    }

    private static Exchange between(Run run, int commIndex, List<Program> programs, int count) {
        int source = run.below(programs.size());
        int dest = (source + 1 + run.below(programs.size() - 1)) % programs.size();
        return new Exchange(run, commIndex, programs.get(source), programs.get(dest), count);
    }

    private static int count(Run run) {
        return run.below(run.oneOf(2, 10, MOST_WORDS, MOST_WORDS));
    }

    static void scriptPair(Run run, int commIndex, List<Program> programs) {
        Exchange exchange = between(run, commIndex, programs, count(run));
        exchange.sender.script.add(exchange::send);
        exchange.receiver.script.add(exchange::receive);
    }

    /** Two ranks take turns with short arrays, for which the engine has short cuts. */
    static void scriptDialogue(Run run, int commIndex, List<Program> programs) {
        Exchange last = between(run, commIndex, programs, 0);
        for (int turns = 2 + run.below(8); turns > 0; turns--) {
            Program answerer = last.receiver;
            Program asker = last.sender;
            last = new Exchange(run, commIndex, answerer, asker, run.below(8), true);
            last.sender.script.add(last::send);
            last.receiver.script.add(run.chance(80) ? last::receivePlainly : last::receive);
        }
    }

    /** Every rank sends to the one that is some places further on. */
    static void scriptShift(Run run, int commIndex, List<Program> programs) {
        int size = programs.size();
        int shift = run.below(size);
        Exchange[] from = new Exchange[size];
        for (int rank = 0; rank < size; rank++) {
            from[rank] =
                    new Exchange(run, commIndex, programs.get(rank), programs.get((rank + shift) % size), count(run));
        }
        for (Exchange incoming : from) {
            Exchange outgoing = from[incoming.dest()];
            outgoing.sender.script.add(() -> {
                outgoing.sender.enter("sendrecv");
                incoming.check(outgoing.comm(outgoing.sender)
                        .sendrecv(
                                outgoing.out.buf,
                                outgoing.dest(),
                                outgoing.tag,
                                incoming.in.buf,
                                incoming.source(),
                                incoming.tag));
            });
        }
    }

    /** One end starts a rendezvous and computes, until the other's blocking call has returned. */
    static void scriptOverlap(Run run, int commIndex, List<Program> programs, long eagerLimit) {
        Exchange exchange = between(run, commIndex, programs, (int) eagerLimit / Long.BYTES + 1 + count(run));
        boolean senderComputes = run.chance(50);
        exchange.sender.script.add(
                senderComputes ? exchange::sendAndCompute : () -> exchange.thenRelease(exchange::send));
        exchange.receiver.script.add(
                senderComputes ? () -> exchange.thenRelease(exchange::receive) : exchange::receiveAndCompute);
    }

    private void thenRelease(Runnable call) {
        try {
            call.run();
        } finally {
            over = true;
        }
    }

    private void sendAndCompute() {
        Request request = comm(sender).isend(out.buf, dest(), tag);
        sender.computeUntil("computing beside a send", () -> over);
        thenReuse(() -> await(sender, request));
    }

    private void receiveAndCompute() {
        receiveBegun = true;
        Request request = comm(receiver).irecv(in.buf, source(), tag);
        receiver.computeUntil("computing beside a receive", () -> over);
        check(await(receiver, request));
    }

    /** After an error too, the buffer is the program's again. Whoever still reads it gets wrong data. */
    private void thenReuse(Runnable call) {
        try {
            call.run();
        } finally {
            out.blank();
        }
    }

    private void send() {
        thenReuse(this::sendSomehow);
    }

    private void sendSomehow() {
        Comm comm = comm(sender);
        switch (run.below(3)) {
            case 0 -> {
                sender.enter("blocking send");
                comm.send(out.buf, dest(), tag);
            }
            case 1 -> {
                sender.enter("blocking ssend");
                comm.ssend(out.buf, dest(), tag);
                require(receiveBegun, () -> "a synchronous send ended before its receive began");
            }
            default -> await(sender, comm.isend(out.buf, dest(), tag));
        }
    }

    private void receive() {
        Comm comm = comm(receiver);
        int wildcard = run.below(4);
        int from = wildcard == 0 ? Comm.ANY_SOURCE : source();
        int with = wildcard == 1 ? Comm.ANY_TAG : tag;
        if (run.chance(25)) {
            receiver.enter("blocking probe");
            checkStatus(comm.probe(from, with));
        }
        receiveBegun = true;
        switch (run.below(4)) {
            case 0 -> check(await(receiver, comm.irecv(in.buf, from, with)));
            case 1 -> {
                receiver.enter("blocking claim");
                check(comm.claim(from, with).recv(in.buf));
            }
            default -> {
                receiver.enter("blocking recv");
                check(comm.recv(in.buf, from, with));
            }
        }
    }

    private void receivePlainly() {
        receiveBegun = true;
        receiver.enter("blocking recv");
        Comm comm = comm(receiver);
        check(
                run.chance(60)
                        ? comm.recv(in.buf, source(), tag)
                        : comm.irecv(in.buf, source(), tag).await());
    }

    private Status await(Program program, Request request) {
        program.enter("await");
        if (run.chance(30) && !request.await(Duration.ofNanos(run.oneOf(0, 30_000, 5_000_000)))) {
            run.record(program.rank.number, "timed out", -1, 0);
        }
        return request.await();
    }

    private void check(Status status) {
        checkStatus(status);
        require(in.holds(data), () -> "rank " + dest() + " got wrong data with tag " + tag);
    }

    private void checkStatus(Status status) {
        require(
                status.source() == source() && status.tag() == tag && status.count() == data.length,
                () -> "the message with tag " + tag + " was overtaken by " + status);
    }

    private Comm comm(Program program) {
        return program.rank.comms.get(commIndex);
    }

    private int source() {
        return sender.rank.number;
    }

    private int dest() {
        return receiver.rank.number;
    }
}
