// Sorts random keys across ranks. Samples of each rank's sorted keys give the borders between the ranks' ranges, and
// one alltoallv then sends every key to the rank whose range holds it.
//
//   jmpiexec -n 4 SampleSort.java [keys]

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;

static final int SAMPLES_PER_RANK = 64;

void main(String[] args) {
    Mpi.run(world -> {
        if (args.length == 0 || (args.length == 1 && args[0].matches("\\d{1,9}"))) {
            long total = args.length == 0 ? 4_000_000 : Long.parseLong(args[0]);
            long[] keys = LongStream.range(
                            total * world.rank() / world.size(), total * (world.rank() + 1) / world.size())
                    .map(index -> new SplittableRandom(index).nextLong())
                    .toArray();
            report(world, sort(world, keys));
        } else if (world.rank() == 0) {
            System.err.println("usage: SampleSort.java [keys], with up to 999999999 keys");
            world.abort(2);
        }
    });
}

/** Returns this rank's part of all keys in order: none is greater than a key of a higher rank. */
long[] sort(Comm world, long[] keys) {
    Arrays.sort(keys);
    long[] own = new long[Math.min(SAMPLES_PER_RANK, keys.length)];
    Arrays.setAll(own, i -> keys[(int) ((long) i * keys.length / own.length)]);
    long[] samples = world.allgathered(Buf.of(own)).array();
    Arrays.sort(samples);

    int[] outgoing = new int[world.size()];
    int rank = 0;
    for (long key : keys) {
        while (rank + 1 < world.size() && key >= samples[(int) ((rank + 1L) * samples.length / world.size())]) {
            rank++;
        }
        outgoing[rank]++;
    }

    // world.exchanged(...) does these three steps in one call.
    int[] incoming = new int[world.size()];
    world.alltoall(Buf.of(outgoing), Buf.of(incoming));
    long[] mine = new long[Arrays.stream(incoming).sum()];
    world.alltoallv(Buf.of(keys).blocks(outgoing), Buf.of(mine).blocks(incoming));

    Arrays.sort(mine);
    return mine;
}

/** The checksum weighs each key by its place in the whole, so it changes if any two are swapped. */
void report(Comm world, long[] sorted) {
    long[] before = {0};
    world.exscan(Buf.of(new long[] {sorted.length}), Buf.of(before), Op.SUM);
    long checksum = 0;
    for (int i = 0; i < sorted.length; i++) {
        checksum += sorted[i] * (before[0] + i + 1);
    }
    checksum = world.allreduce(checksum, Op.SUM);
    int total = world.allreduce(sorted.length, Op.SUM);
    int most = world.allreduce(sorted.length, Op.MAX);
    if (world.rank() == 0) {
        System.out.printf("%d keys sorted, checksum %016x%nat most %d on one rank%n", total, checksum, most);
    }
}
