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
final class LauncherDirectory extends Directory {
    private static final String ADDRESS_KEY = "fabric";
    private static final String FINISHED_KEY = "finished";

    /** A launcher that hangs must not keep a failed rank from ending. */
    private static final long CLOSING_SECONDS = 1;

    private final Bootstrap bootstrap;
    private final Executor thread;
    private final Card own;
    private final ArrayDeque<Request> open = new ArrayDeque<>();

    /** Held during a request. */
    private final ReentrantLock asking = new ReentrantLock();

    private volatile boolean closed;

    LauncherDirectory(Bootstrap bootstrap, Executor thread, Card own) {
        super(bootstrap.rank(), bootstrap.statusLine() != null);
        this.bootstrap = bootstrap;
        this.thread = thread;
        this.own = own;
    }

    @Override
    int size() {
        return bootstrap.size();
    }

    @Override
    void publishCard() {
        bootstrap.put(ADDRESS_KEY, own.encode());
    }

    @Override
    void fetchCard(Peer peer, Listener listener) {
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

    @Override
    void askWhetherFinished(Peer peer, Listener listener) {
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

    @Override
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

    @Override
    void announceFallBack(String notice) {
        submit(new Request() {
            @Override
            void ask() {
                // Downwards, so that all ranks together read each card once at most.
                for (int rank = bootstrap.rank() - 1; rank >= 0; rank--) {
                    if (cardOf(rank).fellBack()) {
                        return;
                    }
                }
                System.err.println(notice);
            }
        });
    }

    @Override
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
    @Override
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
