package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.MpiException;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Sheet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;

/** The kinds of {@link Task}. An instance has the messages of one: a tag, and the same number of words from each member. */
final class Tasks {
    private final Run run;
    private final int tag;
    private final int salt;
    private final int count;

    /** Whether a member may acknowledge deaths on the communicator. */
    private final boolean acknowledges;

    private Tasks(Run run, int tag, boolean acknowledges) {
        this.acknowledges = acknowledges;
        this.run = run;
        this.tag = tag;
        salt = run.below(1 << 30);
        count = run.oneOf(1, 1, 6, 6, 60, 60, 520);
    }

    /** For a communicator of so many members, on which no other task has the tag. */
    static Task any(Stage stage, int size, int tag, boolean acknowledges) {
        Run run = stage.run;
        if (size == 1 || run.chance(55)) {
            Collective kind = run.oneOf(List.of(Collective.values()));
            CollectiveCase call = new CollectiveCase(run, stage.cluster, kind, size);
            int rounds = stage.cluster.hasBoards && size <= 8 && !call.isLong ? run.oneOf(1, 2, 6) : 1;
            return switch (run.oneOf(List.of("blocking", "blocking", "blocking", "started", "started", "persistent"))) {
                case "blocking" -> (program, comm, _) -> callBlocking(run, call, rounds, program, comm);
                case "started" -> (program, comm, waits) -> start(run, call, program, comm, waits);
                default -> (program, comm, _) -> persist(run, call, program, comm);
            };
        } else if (run.chance(10)) {
            return split();
        }
        Tasks messages = new Tasks(run, tag, acknowledges);
        int collector = run.below(size);
        int distance = 1 + run.below(size - 1);
        return !acknowledges || run.chance(30)
                ? (program, comm, waits) -> messages.shift(distance, program, comm, waits)
                : (program, comm, _) -> messages.collect(collector, program, comm);
    }

    /** Repeats on the same arrays take the short cut on a board. */
    private static void callBlocking(Run run, CollectiveCase call, int rounds, Program program, Comm comm) {
        int member = comm.rank();
        String name = "blocking " + call.kind.label();
        Words in = new Words(run, call.input(member, 0).length, rounds > 1);
        Words out = call.inPlace ? in : new Words(run, call.result(member, 0).length, rounds > 1);
        long posts = postsOn(comm);
        for (int round = 0; round < rounds; round++) {
            out.blank();
            in.write(call.input(member, round));
            program.enter(name);
            try {
                call.call(comm, in.buf, out.buf);
                call.check(name, member, round, in, out);
            } catch (MpiException e) {
                run.reached.add(e.errorClass() + (postsOn(comm) == posts ? " in a collective" : " on a board"));
                throw e;
            } finally {
                in.blank();
            }
        }
    }

    private static long postsOn(Comm comm) {
        BoardRunner runner = ((Communicator) comm).membership().board();
        return runner == null ? 0 : runner.board.load(runner.board.rank, Sheet.ROUND);
    }

    private static void start(Run run, CollectiveCase call, Program program, Comm comm, Queue<Runnable> waits) {
        int member = comm.rank();
        String name = "non-blocking " + call.kind.label();
        Words in = new Words(run, call.input(member, 0).length);
        Words out = call.inPlace ? in : new Words(run, call.result(member, 0).length);
        in.write(call.input(member, 0));
        program.enter(name);
        Request request = call.call(comm.nonblocking(), member, in.buf, out.buf);
        waits.add(() -> {
            program.enter(name);
            try {
                request.await();
                call.check(name, member, 0, in, out);
            } finally {
                in.blank();
            }
        });
    }

    private static void persist(Run run, CollectiveCase call, Program program, Comm comm) {
        int member = comm.rank();
        String name = "persistent " + call.kind.label();
        Words in = new Words(run, call.input(member, 0).length);
        Words out = call.inPlace ? in : new Words(run, call.result(member, 0).length);
        program.enter(name);
        try (PersistentRequest request = call.call(comm.persistent(), member, in.buf, out.buf)) {
            for (int round = 0; round < 2; round++) {
                out.blank();
                in.write(call.input(member, round));
                request.start();
                request.await();
                call.check(name, member, round, in, out);
            }
        }
    }

    /** It may succeed on some members only, so they make no call on the result. They keep it, as {@link Survivor} does its own. */
    private static Task split() {
        List<Comm> made = new ArrayList<>();
        return (program, comm, _) -> {
            program.enter("split");
            made.add(Objects.requireNonNull(comm.split(0, -comm.rank())));
            require(
                    Survivor.ranksOf(made.getLast())
                            .equals(Survivor.ranksOf(comm).reversed()),
                    () -> "a split got wrong data: " + Survivor.ranksOf(made.getLast()));
        };
    }

    /** Each member sends to the one so many places on. */
    private void shift(int distance, Program program, Comm comm, Queue<Runnable> waits) {
        int dest = (comm.rank() + distance) % comm.size();
        int source = Math.floorMod(comm.rank() - distance, comm.size());
        // Once a death is acknowledged, a wildcard would wait for a dead source for ever.
        int asked = run.chance(30) && !acknowledges ? Comm.ANY_SOURCE : source;
        Words out = messageOf(comm.rank());
        Words in = new Words(run, count);
        if (run.chance(40)) {
            program.enter("sendrecv");
            try {
                check(comm.sendrecv(out.buf, dest, tag, in.buf, asked, tag), in);
            } finally {
                out.blank();
            }
            return;
        }
        program.enter("irecv and isend");
        Request receive = comm.irecv(in.buf, asked, tag);
        waits.add(() -> {
            program.enter("irecv");
            check(receive.await(), in);
        });
        Request send = comm.isend(out.buf, dest, tag);
        waits.add(() -> {
            program.enter("isend");
            try {
                send.await();
            } finally {
                out.blank();
            }
        });
    }

    /** All send to one member, which receives with wildcards, and does without those that die. */
    private void collect(int collector, Program program, Comm comm) {
        if (comm.rank() != collector) {
            send(collector, program, comm);
            return;
        }
        BitSet awaited = new BitSet();
        awaited.set(0, comm.size());
        awaited.clear(collector);
        clearFailed(comm, awaited);
        while (!awaited.isEmpty()) {
            try {
                awaited.clear(receiveAny(program, comm));
            } catch (MpiException e) {
                if (e.errorClass() != ErrorClass.PROC_FAILED) {
                    throw e;
                }
                run.record(program.rank.number, "failures acknowledged", -1, 0);
                require(comm.failed().size() > 0, () -> "a receive has failed for a death, but failed() is empty");
                comm.acknowledgeFailures();
                clearFailed(comm, awaited);
            }
        }
    }

    private void send(int dest, Program program, Comm comm) {
        Words out = messageOf(comm.rank());
        try {
            if (run.chance(25)) {
                program.enter("ssend");
                comm.ssend(out.buf, dest, tag);
            } else {
                program.enter("send");
                comm.send(out.buf, dest, tag);
            }
        } finally {
            out.blank();
        }
    }

    /** Returns the sender. */
    private int receiveAny(Program program, Comm comm) {
        Words in = new Words(run, count);
        String how = run.oneOf(List.of("recv", "probe", "claim"));
        program.enter("wildcard " + how);
        Status status = switch (how) {
            case "probe" -> comm.recv(in.buf, comm.probe(Comm.ANY_SOURCE, tag).source(), tag);
            case "claim" -> comm.claim(Comm.ANY_SOURCE, tag).recv(in.buf);
            default -> comm.recv(in.buf, Comm.ANY_SOURCE, tag);
        };
        check(status, in);
        return status.source();
    }

    private static void clearFailed(Comm comm, BitSet members) {
        Group failed = comm.failed();
        for (int i = 0; i < failed.size(); i++) {
            members.clear(failed.translate(i, comm.group()));
        }
    }

    private long[] dataOf(int member) {
        return Run.data((long) salt << 8 | member, count);
    }

    private Words messageOf(int member) {
        Words words = new Words(run, count);
        words.write(dataOf(member));
        return words;
    }

    private void check(Status status, Words in) {
        require(
                status.count() == count && in.holds(dataOf(status.source())),
                () -> "a receive got wrong data: " + status);
    }
}
