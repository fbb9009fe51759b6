// Finds clusters among points in the plane with Lloyd's algorithm. Each rank holds a share of the points, and one
// allreduce in each round adds up what every cluster has attracted. The points lie round known places on a circle.
//
//   jmpiexec -n 4 KMeans.java [points [clusters]]

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;

static final int MAX_CLUSTERS = 1000;
static final int MAX_ROUNDS = 100;

record Point(double x, double y) {
    double distanceSquared(Point other) {
        return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y);
    }
}

void main(String[] args) {
    Mpi.run(world -> {
        int points = args.length > 0 ? number(args[0]) : 1_000_000;
        int clusters = args.length > 1 ? number(args[1]) : 4;
        if (clusters >= 1 && clusters <= MAX_CLUSTERS && points >= clusters && args.length <= 2) {
            cluster(world, points, clusters);
        } else if (world.rank() == 0) {
            System.err.printf(
                    "usage: KMeans.java [points [clusters]], with 1 to %d clusters and no fewer points%n",
                    MAX_CLUSTERS);
            world.abort(2);
        }
    });
}

void cluster(Comm world, int points, int clusters) {
    long first = (long) points * world.rank() / world.size();
    long end = (long) points * (world.rank() + 1) / world.size();
    Point[] mine =
            LongStream.range(first, end).mapToObj(i -> point(i, clusters)).toArray(Point[]::new);
    Point[] centres =
            LongStream.range(0, clusters).mapToObj(i -> point(i, clusters)).toArray(Point[]::new);
    int[] owners = new int[mine.length];
    Arrays.fill(owners, -1);

    int rounds = 0;
    for (boolean moved = true; moved && rounds < MAX_ROUNDS; rounds++) {
        double[] sums = new double[3 * clusters]; // for each cluster: x, y and the number of points
        moved = false;
        for (int i = 0; i < mine.length; i++) {
            int owner = nearest(centres, mine[i]);
            moved |= owner != owners[i];
            owners[i] = owner;
            sums[3 * owner] += mine[i].x();
            sums[3 * owner + 1] += mine[i].y();
            sums[3 * owner + 2]++;
        }
        world.allreduce(Buf.of(sums), Op.SUM);
        for (int c = 0; c < clusters; c++) {
            double count = sums[3 * c + 2];
            if (count > 0) {
                centres[c] = new Point(sums[3 * c] / count, sums[3 * c + 1] / count);
            }
        }
        moved = world.allreduce(moved, Op.LOR);
    }

    if (world.rank() == 0) {
        System.out.printf("%d points in %d clusters after %d rounds%n", points, clusters, rounds);
        for (Point centre : centres) {
            System.out.printf(Locale.ROOT, "%.4f %.4f%n", centre.x(), centre.y());
        }
    }
}

int nearest(Point[] centres, Point point) {
    int best = 0;
    for (int c = 1; c < centres.length; c++) {
        if (point.distanceSquared(centres[c]) < point.distanceSquared(centres[best])) {
            best = c;
        }
    }
    return best;
}

/** The point depends on its index alone, so that any number of ranks works on the same data. */
Point point(long index, int clusters) {
    SplittableRandom random = new SplittableRandom(index);
    double angle = 2 * Math.PI * (index % clusters) / clusters;
    return new Point(10 * Math.cos(angle) + random.nextGaussian(), 10 * Math.sin(angle) + random.nextGaussian());
}

/** The whole number in the text, or -1. */
int number(String text) {
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
}
