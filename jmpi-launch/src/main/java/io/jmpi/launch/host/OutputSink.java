package io.jmpi.launch.host;

import java.io.IOException;

/** Takes one stream of one rank, from one thread at a time. */
public interface OutputSink {
    /** Returns when the first {@code length} bytes, of which there is at least one, have been delivered. */
    void write(byte[] bytes, int length) throws IOException, InterruptedException;

    /** The stream has no more. */
    void ended();

    /** The sinks of a job. Rank r's standard output is stream 2r, and its standard error is stream 2r + 1. */
    interface Streams {
        OutputSink sink(int stream);
    }
}
