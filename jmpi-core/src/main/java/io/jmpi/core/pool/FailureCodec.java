package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.TaskException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends an exception as text, so that no class is instantiated by name, and decodes it as a {@link TaskException}. Each
 * link of the chain of causes is its class name, its message, and four strings for each frame.
 *
 * @param rank where the exception was thrown
 */
record FailureCodec(int rank) implements Codec<Throwable> {
    /** Causes can form a cycle. */
    private static final int MOST_LINKS = 16;

    private static final int HEAD = 2;
    private static final int PER_FRAME = 4;

    @Override
    public void encode(Throwable failure, OutputStream out) throws IOException {
        List<List<@Nullable String>> chain = new ArrayList<>();
        for (Throwable link = failure; link != null && chain.size() < MOST_LINKS; link = link.getCause()) {
            List<@Nullable String> words = new ArrayList<>();
            words.add(link.getClass().getName());
            words.add(messageOf(link));
            for (StackTraceElement frame : link.getStackTrace()) {
                words.add(frame.getClassName());
                words.add(frame.getMethodName());
                words.add(frame.getFileName());
                words.add(Integer.toString(frame.getLineNumber()));
            }
            chain.add(words);
        }
        Codec.standard().encode(chain, out);
    }

    private static @Nullable String messageOf(Throwable failure) {
        try {
            return failure.getMessage();
        } catch (RuntimeException e) {
            return "(getMessage threw " + e.getClass().getName() + ")";
        }
    }

    @Override
    public Throwable decode(InputStream in, long length) throws IOException {
        TaskException failure = null;
        for (List<String> words :
                Codec.<List<List<String>>>standard().decode(in, length).reversed()) {
            StackTraceElement[] frames = new StackTraceElement[(words.size() - HEAD) / PER_FRAME];
            for (int i = 0; i < frames.length; i++) {
                int at = HEAD + i * PER_FRAME;
                int line = Integer.parseInt(words.get(at + 3));
                frames[i] = new StackTraceElement(words.get(at), words.get(at + 1), words.get(at + 2), line);
            }
            failure = new TaskException(rank, words.get(0), words.get(1), failure);
            failure.setStackTrace(frames);
        }
        if (failure == null) {
            throw new IOException("a failure with no exception");
        }
        return failure;
    }
}
