package io.jmpi.launch.pmi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The deaths that one world hears of, as lines for its ranks. Each reader has a thread, so none can hold up another. */
public final class DeathFeed implements AutoCloseable {
    private final List<String> lines = new ArrayList<>();
    private boolean closed;

    public void add(String worldId, int rank) {
        add("cmd=jmpi_death job=" + worldId + " rank=" + rank);
    }

    /** Takes a line of another feed. */
    public synchronized void add(String line) {
        lines.add(line);
        notifyAll();
    }

    public synchronized boolean isEmpty() {
        return lines.isEmpty();
    }

    /** Hands over every line, from the first, until the feed is closed or the thread is interrupted. */
    public void follow(Consumer<String> reader) {
        try {
            String line;
            for (int next = 0; (line = await(next)) != null; next++) {
                reader.accept(line);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    private synchronized @Nullable String await(int index) throws InterruptedException {
        while (!closed && index == lines.size()) {
            wait();
        }
        return closed ? null : lines.get(index);
    }
}
