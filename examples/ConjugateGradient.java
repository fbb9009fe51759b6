// Solves A x = A 1 by conjugate gradients with a Jacobi preconditioner, so every element of x should come out as 1.
// Each rank owns a block of A's rows and the same block of every vector.
//
//   jmpiexec -n 4 ConjugateGradient.java matrix.mtx   a symmetric positive definite matrix in Matrix Market form
//   jmpiexec -n 4 ConjugateGradient.java [side]       the Laplacian of a square grid
//
// Limits: a file of 1 GiB with 10 million entries, or a side of 1,000.

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;

static final double TOLERANCE = 1e-10;
static final int MAX_ITERATIONS = 100_000;
static final long MAX_FILE_BYTES = 1 << 30;
static final int MAX_ENTRIES = 10_000_000;
static final int MAX_SIDE = 1000;

record Entry(int row, int column, double value) {
    Entry mirrored() {
        return new Entry(/* row= */ column, /* column= */ row, value);
    }
}

/** A square sparse matrix, or some rows of one. Indices count from 0. */
record Matrix(int order, List<Entry> entries) {}

void main(String[] args) {
    Mpi.run(world -> {
        Matrix whole = new Matrix(0, List.of());
        if (world.rank() == 0) {
            String source = args.length > 0 ? args[0] : "100";
            try {
                whole = source.matches("\\d+") ? laplacian(integer(source, 1, MAX_SIDE)) : read(Path.of(source));
            } catch (IOException | IllegalArgumentException e) {
                fail(world, source + ": " + e.getMessage());
            }
        }
        solve(world, distribute(world, whole));
    });
}

void solve(Comm world, Matrix a) {
    int block = Math.ceilDiv(a.order(), world.size());
    int first = world.rank() * block;
    int[] rowsOfRank = new int[world.size()];
    Arrays.setAll(rowsOfRank, rank -> Math.clamp(a.order() - rank * block, 0, block));
    int rows = rowsOfRank[world.rank()];

    double[] b = new double[rows];
    double[] diagonal = new double[rows];
    for (Entry entry : a.entries()) {
        b[entry.row()] += entry.value();
        diagonal[entry.row()] += entry.column() == first + entry.row() ? entry.value() : 0;
    }
    for (int i = 0; i < rows; i++) {
        if (diagonal[i] <= 0) {
            fail(
                    world,
                    "the matrix is not positive definite: its diagonal is " + diagonal[i] + " in row "
                            + (first + i + 1));
        }
    }

    double[] x = new double[rows];
    double[] r = b.clone(); // the residual, b - A x
    double[] z = new double[rows]; // the preconditioned residual
    double[] p = new double[rows]; // the search direction
    double[] ap = new double[rows];
    double[] wholeP = new double[a.order()];
    Blocks<double[]> partsOfP = Buf.of(wholeP).blocks(rowsOfRank);
    double normB = Math.sqrt(dot(world, b, b));
    double lastRz = 1;
    double residual = 1;
    int iterations = 0;
    while (residual > TOLERANCE && iterations < MAX_ITERATIONS) {
        for (int i = 0; i < rows; i++) {
            z[i] = r[i] / diagonal[i];
        }
        double rz = dot(world, r, z);
        for (int i = 0; i < rows; i++) {
            p[i] = z[i] + rz / lastRz * p[i];
        }
        lastRz = rz;

        world.allgatherv(Buf.of(p), partsOfP);
        Arrays.fill(ap, 0);
        for (Entry entry : a.entries()) {
            ap[entry.row()] += entry.value() * wholeP[entry.column()];
        }

        double step = rz / dot(world, p, ap);
        for (int i = 0; i < rows; i++) {
            x[i] += step * p[i];
            r[i] -= step * ap[i];
        }
        residual = Math.sqrt(dot(world, r, r)) / normB;
        iterations++;
    }

    double myError =
            Arrays.stream(x).map(value -> Math.abs(value - 1)).max().orElse(0);
    double error = world.allreduce(myError, Op.MAX);
    if (world.rank() == 0) {
        System.out.printf(
                Locale.ROOT,
                "%d unknowns, %d iterations, relative residual %.2e, largest error %.2e%n",
                a.order(),
                iterations,
                residual,
                error);
        if (Double.isNaN(residual) || residual > TOLERANCE) {
            fail(world, "no convergence: is the matrix symmetric and positive definite?");
        }
    }
}

double dot(Comm world, double[] u, double[] v) {
    double sum = 0;
    for (int i = 0; i < u.length; i++) {
        sum += u[i] * v[i];
    }
    return world.allreduce(sum, Op.SUM);
}

/** Broadcasts rank 0's matrix. Each rank keeps its own block of rows, and numbers them from 0. */
Matrix distribute(Comm world, Matrix whole) {
    int[] shape = {whole.order(), whole.entries().size()};
    world.bcast(shape, 0);
    int[] rows = Arrays.copyOf(whole.entries().stream().mapToInt(Entry::row).toArray(), shape[1]);
    int[] columns =
            Arrays.copyOf(whole.entries().stream().mapToInt(Entry::column).toArray(), shape[1]);
    double[] values =
            Arrays.copyOf(whole.entries().stream().mapToDouble(Entry::value).toArray(), shape[1]);
    world.bcast(rows, 0);
    world.bcast(columns, 0);
    world.bcast(values, 0);

    int block = Math.ceilDiv(shape[0], world.size());
    List<Entry> mine = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
        if (rows[i] / block == world.rank()) {
            mine.add(new Entry(rows[i] % block, columns[i], values[i]));
        }
    }
    return new Matrix(shape[0], mine);
}

void fail(Comm world, String message) {
    System.err.println(message);
    world.abort(1);
}

// The rest makes or reads the matrix, on rank 0 alone.

Matrix laplacian(int side) {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < side * side; i++) {
        entries.add(new Entry(i, i, 4));
        if (i % side > 0) {
            Collections.addAll(entries, new Entry(i, i - 1, -1), new Entry(i - 1, i, -1));
        }
        if (i >= side) {
            Collections.addAll(entries, new Entry(i, i - side, -1), new Entry(i - side, i, -1));
        }
    }
    return new Matrix(side * side, entries);
}

Matrix read(Path file) throws IOException {
    require(Files.exists(file), "no such file");
    require(Files.size(file) <= MAX_FILE_BYTES, "the file is larger than " + MAX_FILE_BYTES + " bytes");
    var lines = new LineNumberReader(new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8));
    try (lines) {
        String banner = String.join(" ", nextLine(lines, "%(?!%matrixmarket).*"));
        require(
                banner.matches("%%matrixmarket matrix coordinate (real|integer) (symmetric|general)"),
                "expected '%%MatrixMarket matrix coordinate', real or integer, and symmetric or general");

        String[] shape = nextLine(lines, "%.*");
        require(shape.length == 3, "expected the numbers of rows, columns and entries");
        int order = integer(shape[0], 1, MAX_ENTRIES);
        require(integer(shape[1], 1, MAX_ENTRIES) == order, "the matrix is not square");
        int count = integer(shape[2], order, MAX_ENTRIES);

        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String[] words = nextLine(lines, "%.*");
            require(words.length > 0, "the file ends after " + i + " of its " + count + " entries");
            require(words.length == 3, "expected a row, a column and a value");
            Entry entry =
                    new Entry(integer(words[0], 1, order) - 1, integer(words[1], 1, order) - 1, real(words[2]));
            entries.add(entry);
            if (banner.endsWith("symmetric") && entry.row() != entry.column()) {
                entries.add(entry.mirrored());
            }
        }
        require(nextLine(lines, "%.*").length == 0, "more than the " + count + " entries that the file declares");
        return new Matrix(order, entries);
    } catch (IllegalArgumentException e) {
        throw new IOException("line " + Math.max(1, lines.getLineNumber()) + ": " + e.getMessage(), e);
    }
}

/** The words, in lower case, of the next line that is neither blank nor a comment; none at the end of the file. */
String[] nextLine(BufferedReader lines, String comment) throws IOException {
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String text = line.replace("\uFEFF", "").strip().toLowerCase(Locale.ROOT);
        if (!text.isEmpty() && !(text.startsWith("%") && text.matches(comment))) {
            return text.split("\\h+", -1);
        }
    }
    return new String[0];
}

int integer(String word, int min, int max) {
    int value = word.matches("\\d{1,9}") ? Integer.parseInt(word) : -1;
    require(
            value >= min && value <= max,
            "expected a whole number from " + min + " to " + max + ", not '" + word + "'");
    return value;
}

double real(String word) {
    double value =
            word.matches("[-+]?(\\d++\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?") ? Double.parseDouble(word) : Double.NaN;
    require(Double.isFinite(value), "expected a finite number such as -1.5e3, not '" + word + "'");
    return value;
}

void require(boolean condition, String problem) {
    if (!condition) {
        throw new IllegalArgumentException(problem);
    }
}
