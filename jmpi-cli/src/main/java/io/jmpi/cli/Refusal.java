package io.jmpi.cli;

/** A reason not to start a job, which the user sees without a stack trace. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    public Refusal(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    /** The command line is wrong. */
    public static Refusal usage(String message) {
        return new Refusal(2, message);
    }

    public int exitCode() {
        return exitCode;
    }
}
