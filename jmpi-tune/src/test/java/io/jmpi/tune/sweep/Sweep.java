package io.jmpi.tune.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What {@code scripts/sweep} runs. Arguments: {@code derive} or {@code check}; the most ranks; the table's file; a notebook, if any. */
final class Sweep {
    static final long UNSEEN_SEED = 2;
    static final int UNSEEN_LAYOUTS = 40;

    private Sweep() {}

    static void main(String[] args) throws IOException {
        int mostRanks = Integer.parseInt(args[1]);
        Notebook notebook = new Notebook(args.length > 3 ? Path.of(args[3]) : null);
        if (args[0].equals("derive")) {
            Files.writeString(Path.of(args[2]), new Derivation(mostRanks, notebook, System.err).source());
            return;
        }
        boolean good = report("swept", Grid.swept(mostRanks), notebook);
        report("unseen", Grid.unseen(mostRanks, UNSEEN_SEED, UNSEEN_LAYOUTS), notebook);
        System.exit(good ? 0 : 1);
    }

    /** Returns whether no default is known to be behind. */
    private static boolean report(String title, List<Point> points, Notebook notebook) {
        List<Verdict> verdicts =
                points.stream().map(point -> Verdict.of(point, notebook)).toList();
        verdicts.stream()
                .filter(verdict -> !verdict.isWithin())
                .forEach(verdict ->
                        System.out.println(title + (verdict.isBehind() ? " behind: " : " open: ") + verdict));
        List<Verdict> within = verdicts.stream().filter(Verdict::isWithin).toList();
        long behind = verdicts.stream().filter(Verdict::isBehind).count();
        System.out.printf(
                Locale.ROOT,
                "%s: %d points, %d within 20%% of the best (at most %.3f times it, %d by estimates), %d behind (the worst at least %.2f times), %d open%n",
                title,
                verdicts.size(),
                within.size(),
                within.stream().mapToDouble(Verdict::most).max().orElse(1),
                within.stream().filter(Verdict::estimated).count(),
                behind,
                verdicts.stream().mapToDouble(Verdict::least).max().orElse(1),
                verdicts.size() - within.size() - behind);
        return behind == 0;
    }
}
