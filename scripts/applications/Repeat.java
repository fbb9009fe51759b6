// Usage: Repeat EXAMPLE SIDE WARM_UP_SECONDS TIMED_SECONDS
// Repeats an example, and prints its result and the median microseconds per iteration. repeat.c is the same.
// The examples are compact source files, whose classes only reflection can name.

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;

static final int HEAT_STEPS = 1000;

/** {@code compute} is one whole computation, and returns its number of iterations. All ranks call {@code report}. */
record Application(Callable<Integer> compute, Callable<?> report) {}

void main(String[] args) {
    Mpi.run(world -> {
        Object example = Class.forName(args[0]).getDeclaredConstructor().newInstance();
        int side = Integer.parseInt(args[1]);
        Application application =
                args[0].equals("Heat") ? heat(world, example, side) : solver(world, example, side);
        medianTime(world, application, Double.parseDouble(args[2]));
        double time = medianTime(world, application, Double.parseDouble(args[3]));
        application.report().call();
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "%.3f%n", time);
        }
    });
}

Application heat(Comm world, Object example, int side) {
    Method simulate = method(example, "simulate");
    return new Application(
            () -> {
                simulate.invoke(example, world, side, HEAT_STEPS);
                return HEAT_STEPS;
            },
            () -> method(example, "run").invoke(example, world, side, HEAT_STEPS));
}

Application solver(Comm world, Object example, int side) throws ReflectiveOperationException {
    Object matrix = method(example, "laplacian").invoke(example, side);
    Object rows = method(example, "distribute").invoke(example, world, matrix);
    Method iterate = method(example, "iterate");
    Method iterations = iterate.getReturnType().getMethod("iterations");
    return new Application(
            () -> (Integer) iterations.invoke(iterate.invoke(example, world, rows)),
            () -> method(example, "solve").invoke(example, world, rows));
}

Method method(Object example, String name) {
    return Arrays.stream(example.getClass().getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .findAny()
            .orElseThrow(() -> new IllegalStateException(example.getClass() + " has no method " + name));
}

double medianTime(Comm world, Application application, double seconds) throws Exception {
    List<Double> times = new ArrayList<>();
    long end = System.nanoTime() + (long) (seconds * 1e9);
    do {
        long start = System.nanoTime();
        int iterations = application.compute().call();
        times.add((System.nanoTime() - start) / 1e3 / iterations);
    } while (world.allreduce((double) (end - System.nanoTime()), Op.MIN) > 0);
    Collections.sort(times);
    return times.get(times.size() / 2);
}
