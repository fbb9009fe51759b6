package io.jmpi.bench;

/**
 * A fixed amount of arithmetic that touches no memory. It never looks at the clock, so time that another thread takes
 * from it makes it end later, and does not pass for overlap.
 */
final class Computation {
    private static final int WARM_UP_CALLS = 20_000;
    private static final int WARM_UP_STEPS = 100;
    private static final int CALIBRATION_RUNS = 21;

    /** Few enough that most runs are not interrupted. */
    private static final int CALIBRATION_STEPS = 20_000;

    /** Kept so that the JIT cannot drop the loop. */
    private double result;

    private double nanosPerStep = 1;

    void run(long steps) {
        double value = result;
        for (long step = 0; step < steps; step++) {
            value = value * 0.999 + 1;
        }
        result = value;
    }

    void warmUp() {
        for (int call = 0; call < WARM_UP_CALLS; call++) {
            run(WARM_UP_STEPS);
        }
    }

    /** To be repeated before each measurement, since a processor's speed drifts. */
    void calibrate() {
        double[] nanos = new double[CALIBRATION_RUNS];
        for (int i = 0; i < nanos.length; i++) {
            long start = System.nanoTime();
            run(CALIBRATION_STEPS);
            nanos[i] = (double) (System.nanoTime() - start);
        }
        nanosPerStep = Median.of(nanos) / CALIBRATION_STEPS;
    }

    /** The steps that take so long when nothing else runs. */
    long stepsFor(double nanos) {
        return Math.round(nanos / nanosPerStep);
    }
}
