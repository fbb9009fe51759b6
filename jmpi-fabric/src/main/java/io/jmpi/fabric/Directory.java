package io.jmpi.fabric;

import io.jmpi.core.bootstrap.Bootstrap;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks tell each other through the launcher. A request may take any time, so it runs on another thread, and
 * {@link #takeAnswers} brings its result back under the engine's lock.
 */
final class Directory {
    private static final String ADDRESS_KEY = "fabric";
    private static final String FINISHED_KEY = "finished";

    /** A launcher that hangs must not keep a failed rank from ending. */
    private static final long CLOSING_SECONDS = 1;

    /**
     * Whether the launcher can tell the others that a rank has finished. All but jmpiexec show a value only after a
     * fence, and some fail or block when asked for a missing one.
     */
    final boolean tellsOfFinish;

    private final Bootstrap bootstrap;
    private final Executor thread;
    private final Card own;
    private final Listener listener;
    private final ArrayDeque<Request> open = new ArrayDeque<>();

    /** Held during a request. */
    private final ReentrantLock asking = new ReentrantLock();

    private volatile boolean closed;

    /** Whether a request is open. */
    boolean busy;

    /** Gets the answers, in the order of the questions. */
    interface Listener {
        void onCard(Peer peer, Card card);

        void onNoCard(Peer peer, String cause);

        void onFinishKnown(Peer peer, boolean finished);
    }

    Directory(Bootstrap bootstrap, Executor thread, Card own, Listener listener) {
        this.bootstrap = bootstrap;
        this.thread = thread;
        this.own = own;
        this.listener = listener;
        tellsOfFinish = bootstrap.statusLine() != null;
    }

    /** This alone waits: it is called before there is an engine. */
    void publishCard() {
        bootstrap.put(ADDRESS_KEY, own.encode());
    }

    void fetchCard(Peer peer) {
        submit(new Request() {
            private @Nullable Card card;

            @Override
            void ask() {
                card = cardOf(peer.rank);
            }

            @Override
            void onEnd() {
                if (card != null) {
                    listener.onCard(peer, card);
                } else {
                    listener.onNoCard(
                            peer,
                            "its address cannot be read: "
                                    + Objects.requireNonNull(failure).getMessage());
                }
            }
        });
    }

    /** Only if the launcher {@link #tellsOfFinish}. */
    void askWhetherFinished(Peer peer) {
        submit(new Request() {
            private byte @Nullable [] name;

            @Override
            void ask() {
                name = bootstrap.get(peer.rank, FINISHED_KEY); // fails while there is no such entry
            }

            @Override
            void onEnd() {
                // A rank may be a script that runs one program after another, so the entry names the endpoint.
                listener.onFinishKnown(peer, peer.card != null && Arrays.equals(name, peer.card.name()));
            }
        });
    }

    /** Tells the ranks that get no goodbye: this one has never dealt with them, or the connection loses it. */
    void publishFinish() {
        if (tellsOfFinish) {
            submit(new Request() {
                @Override
                void ask() {
                    bootstrap.put(FINISHED_KEY, own.name()); // if it fails, the launcher has gone, and the job with it
                }
            });
        }
    }

    /** Prints the notice unless a lower rank fell back to TCP too, so that one rank speaks for the job. After the fence. */
    void announceFallBack(String notice) {
        submit(new Request() {
            @Override
            void ask() {
                for (int rank = 0; rank < bootstrap.rank(); rank++) {
                    if (cardOf(rank).fellBack()) {
                        return;
                    }
                }
                System.err.println(notice);
            }
        });
    }

    /** Returns how many requests have ended. */
    int takeAnswers() {
        int taken = 0;
        for (; busy && open.getFirst().ended; taken++) {
            Request request = open.removeFirst();
            busy = !open.isEmpty();
            request.onEnd();
        }
        return taken;
    }

    /** Drops the requests that wait, and lets one that is under way end, since the line to the launcher is closed next. */
    void close() {
        closed = true;
        try {
            if (asking.tryLock(CLOSING_SECONDS, TimeUnit.SECONDS)) {
                asking.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Card cardOf(int rank) {
        return Card.decode(bootstrap.get(rank, ADDRESS_KEY));
    }

    private void submit(Request request) {
        thread.execute(request);
        open.addLast(request);
        busy = true;
    }

    private abstract class Request implements Runnable {
        /** Publishes what {@link #ask} wrote. */
        private volatile boolean ended;

        @Nullable
        Throwable failure;

        /** On the other thread. */
        abstract void ask();

        /** Under the engine's lock. */
        void onEnd() {}

        @Override
        public final void run() {
            asking.lock();
            try {
                if (!closed) {
                    ask();
                }
            } catch (RuntimeException | Error e) {
                failure = e;
            } finally {
                asking.unlock();
            }
            ended = true;
        }
    }
}
