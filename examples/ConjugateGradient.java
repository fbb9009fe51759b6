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

/** A square sparse matrix. Indices count from 0. */
record Matrix(int order, List<Entry> entries) {}

/** One rank's rows of a matrix, compressed: row i has the columns and values from starts[i] up to starts[i + 1]. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Rows(int order, int[] starts, int[] columns, double[] values) {}

record Result(int iterations, double residual, double error) {}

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

void solve(Comm world, Rows a) {
    Result result = iterate(world, a);
    if (world.rank() == 0) {
        System.out.printf(
                Locale.ROOT,
                "%d unknowns, %d iterations, relative residual %.2e, largest error %.2e%n",
                a.order(),
                result.iterations(),
                result.residual(),
                result.error());
        if (Double.isNaN(result.residual()) || result.residual() > TOLERANCE) {
            fail(world, "no convergence: is the matrix symmetric and positive definite?");
        }
    }
}

Result iterate(Comm world, Rows a) {
    int block = Math.ceilDiv(a.order(), world.size());
    int[] rowsOfRank = new int[world.size()];
    Arrays.setAll(rowsOfRank, rank -> Math.clamp(a.order() - rank * block, 0, block));
    int rows = rowsOfRank[world.rank()];
    double[] diagonal = diagonal(world, a, world.rank() * block);

    double[] x = new double[rows];
    double[] r = new double[rows]; // the residual, b - A x
    double[] z = new double[rows]; // the preconditioned residual
    double[] p = new double[rows]; // the search direction
    double[] ap = new double[rows];
    double[] wholeP = new double[a.order()];
    Blocks<double[]> partsOfP = Buf.of(wholeP).blocks(rowsOfRank);
    Arrays.fill(wholeP, 1);
    multiply(a, wholeP, r);

    double normB = Math.sqrt(dot(world, r, r));
    double lastRz = 1;
    double residual = 1;
    int iterations = 0;
    while (residual > TOLERANCE && iterations < MAX_ITERATIONS) {
        divide(r, diagonal, z);
        double rz = dot(world, r, z);
        addScaled(z, rz / lastRz, p, p);
        lastRz = rz;

        world.allgatherv(Buf.of(p), partsOfP);
        multiply(a, wholeP, ap);

        double step = rz / dot(world, p, ap);
        addScaled(x, step, p, x);
        addScaled(r, -step, ap, r);
        residual = Math.sqrt(dot(world, r, r)) / normB;
        iterations++;
    }

    double error = 0;
    for (double value : x) {
        error = Math.max(error, Math.abs(value - 1));
    }
    return new Result(iterations, residual, world.allreduce(error, Op.MAX));
}

double[] diagonal(Comm world, Rows a, int firstRow) {
    double[] diagonal = new double[a.starts().length - 1];
    for (int i = 0; i < diagonal.length; i++) {
        for (int k = a.starts()[i]; k < a.starts()[i + 1]; k++) {
            diagonal[i] += a.columns()[k] == firstRow + i ? a.values()[k] : 0;
        }
        if (diagonal[i] <= 0) {
            fail(
                    world,
                    "the matrix is not positive definite: its diagonal is " + diagonal[i] + " in row "
                            + (firstRow + i + 1));
        }
    }
    return diagonal;
}

void multiply(Rows a, double[] v, double[] product) {
    int[] starts = a.starts();
    int[] columns = a.columns();
    double[] values = a.values();
    for (int i = 0; i < product.length; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++) {
            sum += values[k] * v[columns[k]];
        }
        product[i] = sum;
    }
}

void divide(double[] u, double[] v, double[] quotient) {
    for (int i = 0; i < quotient.length; i++) {
        quotient[i] = u[i] / v[i];
    }
}

void addScaled(double[] u, double factor, double[] v, double[] sum) {
    for (int i = 0; i < sum.length; i++) {
        sum[i] = u[i] + factor * v[i];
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
Rows distribute(Comm world, Matrix whole) {
    int[] shape = {whole.order(), whole.entries().size()};
    world.bcast(shape, 0);
    int order = shape[0];
    int[] starts = new int[order + 1];
    int[] columns = new int[shape[1]];
    double[] values = new double[shape[1]];
    if (world.rank() == 0) {
        whole.entries().forEach(entry -> starts[entry.row() + 1]++);
        for (int row = 0; row < order; row++) {
            starts[row + 1] += starts[row];
        }
        int[] next = starts.clone();
        for (Entry entry : whole.entries()) {
            int k = next[entry.row()]++;
            columns[k] = entry.column();
            values[k] = entry.value();
        }
    }
    world.bcast(starts, 0);
    world.bcast(columns, 0);
    world.bcast(values, 0);

    int block = Math.ceilDiv(order, world.size());
    int first = Math.min(order, world.rank() * block);
    int end = Math.min(order, first + block);
    return new Rows(
            order,
            Arrays.stream(starts, first, end + 1)
                    .map(start -> start - starts[first])
                    .toArray(),
            Arrays.copyOfRange(columns, starts[first], starts[end]),
            Arrays.copyOfRange(values, starts[first], starts[end]));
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
