package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import java.util.Arrays;
import java.util.List;

/** A blocking collective, called for some rounds on the same buffers, as a solver does. */
final class BlockingCollective {
    private final Run run;
    private final int commIndex;
    private final CollectiveCase call;
    private final String name;

    // By member, how many rounds it has begun and ended.
    private final int[] begun;
    private final int[] ended;

    private BlockingCollective(Run run, Cluster cluster, int commIndex, CollectiveCase call) {
        this.run = run;
        this.commIndex = commIndex;
        this.call = call;
        name = "blocking " + cluster.algorithm(call.kind);
        begun = new int[cluster.size];
        ended = new int[cluster.size];
    }

    static void script(Run run, Cluster cluster, int commIndex, List<Program> programs) {
        boolean forBoard = cluster.hasBoards && run.chance(70);
        List<Collective> kinds = forBoard ? Cluster.BOARD_COLLECTIVES : List.of(Collective.values());
        CollectiveCase call = new CollectiveCase(run, cluster, run.oneOf(kinds));
        int rounds = forBoard && !call.isLong ? run.oneOf(1, 3, 2 * Board.DEPTH + 3) : run.oneOf(1, 1, 2);
        BlockingCollective collective = new BlockingCollective(run, cluster, commIndex, call);
        boolean arrays = forBoard && run.chance(70); // only on those can a call take the short cut for repeats
        for (Program program : programs) {
            int member = program.rank.comms.get(commIndex).rank();
            Words in = new Words(run, call.input(member, 0).length, arrays);
            Words out = call.inPlace ? in : new Words(run, call.result(member, 0).length, arrays);
            for (int round = 0; round < rounds; round++) {
                program.script.add(() -> collective.play(program, member, in, out));
            }
        }
    }

    private void play(Program program, int member, Words in, Words out) {
        int round = begun[member]++;
        out.blank();
        in.write(call.input(member, round));
        Board board = program.rank.boards.get(commIndex);
        long posts = board == null ? 0 : latestPosts(board, member);
        program.enter(name);
        call.call(program.rank.comms.get(commIndex), in.buf, out.buf);
        ended[member]++;
        if (board != null && latestPosts(board, member) != posts) {
            run.reached.add(call.kind.label() + " on a board");
            if (ended[member] - Arrays.stream(ended).min().orElseThrow() >= Board.DEPTH - 2) {
                run.reached.add("root far ahead");
            }
            run.mutation.afterPost(board, member);
        }
        call.check(name, member, round, in, out);
        require(
                call.kind != Collective.BARRIER || Arrays.stream(begun).allMatch(rounds -> rounds > round),
                () -> "rank " + program.rank.number + " left " + name + " before all had entered");
    }

    /** Changes with every post, since a signature has the call's number. */
    private static long latestPosts(Board board, int member) {
        long sum = 0;
        for (int slot = 0; slot < Board.DEPTH; slot++) {
            sum += board.signature(member, slot);
        }
        return sum;
    }
}
