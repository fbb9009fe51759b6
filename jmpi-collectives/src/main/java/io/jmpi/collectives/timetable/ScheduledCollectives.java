package io.jmpi.collectives.timetable;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.collectives.timetable.Timetable.Pattern;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The schedule files that a setting names, by the standard collective that follows each. Immutable. */
public final class ScheduledCollectives {
    /** The root is 0 where the operation has none, as in a {@link Call}. */
    private record Use(Collective collective, int root) {}

    private final String setting;
    private final Map<Use, Timetable> timetables = new HashMap<>();

    /** Reads files, listed with commas. Throws for one that is bad, or that no call would follow. */
    public ScheduledCollectives(String setting, String files) {
        this.setting = setting;
        for (String file : files.split(",", -1)) {
            if (!file.isBlank()) {
                add(Following.read(Path.of(file.strip()), setting + ": "));
            }
        }
        if (timetables.isEmpty()) {
            throw refusal("\"" + files + "\" names no file");
        }
    }

    private void add(Timetable timetable) {
        int ranks = timetable.leastCpus();
        List<Integer> senders = timetable.senders();
        List<Integer> receivers = timetable.receivers();
        boolean allToAll = senders.size() == ranks && receivers.size() == ranks;
        boolean oneToAll = senders.size() == 1 && receivers.size() + (receivers.containsAll(senders) ? 0 : 1) == ranks;
        if (!allToAll && !oneToAll) {
            throw refusal(timetable.file() + " has " + senders.size() + " senders and " + receivers.size()
                    + " receivers among " + ranks + " ranks, but a standard collective goes from one rank or from all,"
                    + " to all. Follow it with Comm.manyToMany.");
        }
        int root = allToAll ? 0 : senders.getFirst();
        if (timetable.pattern() != Pattern.BROADCAST) {
            assign(new Use(allToAll ? Collective.ALLTOALL : Collective.SCATTER, root), timetable);
        }
        if (timetable.pattern() != Pattern.SCATTER) {
            assign(new Use(allToAll ? Collective.ALLGATHER : Collective.BCAST, root), timetable);
        }
    }

    private void assign(Use use, Timetable timetable) {
        Timetable other = timetables.put(use, timetable);
        if (other != null) {
            String root = timetable.senders().size() == 1 ? " from root " + use.root() : "";
            throw refusal(other.file() + " and " + timetable.file() + " are both for "
                    + use.collective().label() + root);
        }
    }

    /** Throws if a file is for an operation whose algorithm another setting forces, since one would have to yield. */
    public void checkNotForced(Collective collective, String forcing) {
        for (Map.Entry<Use, Timetable> entry : timetables.entrySet()) {
            if (entry.getKey().collective() == collective) {
                throw refusal(entry.getValue().file() + " is for " + collective.label() + ", but " + forcing
                        + " forces an algorithm. Leave one of them out.");
            }
        }
    }

    public void checkJob(int ranks) {
        for (Timetable timetable : timetables.values()) {
            if (timetable.leastCpus() != ranks) {
                throw refusal(
                        timetable.file() + " is for " + timetable.leastCpus() + " ranks, but the job has " + ranks);
            }
        }
    }

    /** Never 0, and the same in whichever order the files were listed. */
    public long fingerprint() {
        long sum = 0;
        for (Timetable timetable : timetables.values()) {
            sum += Fingerprint.of(timetable);
        }
        return sum == 0 ? 1 : sum;
    }

    /** Null if no file fits the call. */
    public @Nullable Schedule plan(Call call) {
        Timetable timetable = timetables.get(new Use(call.collective(), call.root()));
        if (timetable == null || timetable.leastCpus() != call.size()) {
            return null;
        }
        int rank = call.rank();
        Slice input = Slice.input(0, call.count());
        Slice output = Slice.output(0, call.count());
        Schedule.Builder schedule = new Schedule.Builder();
        return switch (call.collective()) {
            case BCAST -> Following.follow(timetable, rank, schedule, _ -> output, _ -> output);
            case SCATTER -> {
                if (rank == call.root() && !call.inPlace()) {
                    schedule.copy(call.inputBlock(rank), output);
                }
                yield Following.follow(timetable, rank, schedule, call::inputBlock, _ -> output);
            }
            case ALLGATHER -> {
                if (!call.inPlace()) {
                    schedule.copy(input, call.outputBlock(rank));
                }
                yield Following.follow(timetable, rank, schedule, _ -> input, call::outputBlock);
            }
            default -> {
                Slice blocks = outgoingBlocks(schedule, call);
                yield Following.follow(
                        timetable,
                        rank,
                        schedule,
                        to -> blocks.part(to * call.count(), call.count()),
                        call::outputBlock);
            }
        };
    }

    /** What an alltoall sends. In place that is a copy, since a peer's block may land before this one leaves. */
    private static Slice outgoingBlocks(Schedule.Builder schedule, Call call) {
        Slice blocks = Slice.input(0, call.size() * call.count());
        if (!call.inPlace()) {
            schedule.copy(call.inputBlock(call.rank()), call.outputBlock(call.rank()));
            return blocks;
        }
        Slice saved = schedule.scratch(blocks.count());
        schedule.copy(blocks, saved);
        return saved;
    }

    private MpiException refusal(String cause) {
        return new MpiException(ErrorClass.ARG, setting + ": " + cause);
    }
}
