package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Sheet;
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
        CollectiveCase call = new CollectiveCase(
                run, cluster, forBoard && run.chance(20) ? Collective.BCAST : run.oneOf(List.of(Collective.values())));
        int rounds = forBoard && !call.isLong ? run.oneOf(1, 3, Sheet.DEPTH + 5) : run.oneOf(1, 1, 2);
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
        long posts = board == null ? 0 : board.load(board.rank, Sheet.ROUND);
        program.enter(name);
        call.call(program.rank.comms.get(commIndex), in.buf, out.buf);
        ended[member]++;
        if (board != null && board.load(board.rank, Sheet.ROUND) != posts) {
            run.reached.add(call.kind.label() + " on a board");
            if (ended[member] - Arrays.stream(ended).min().orElseThrow() >= Sheet.DEPTH - 2) {
                run.reached.add("root far ahead");
            }
            run.mutation.afterPost(board);
        }
        call.check(name, member, round, in, out);
        require(
                call.kind != Collective.BARRIER || Arrays.stream(begun).allMatch(rounds -> rounds > round),
                () -> "rank " + program.rank.number + " left " + name + " before all had entered");
    }
}
