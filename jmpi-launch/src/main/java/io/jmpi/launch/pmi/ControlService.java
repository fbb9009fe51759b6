package io.jmpi.launch.pmi;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Words;
import java.net.ProtocolException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's end of {@link io.jmpi.core.bootstrap.JobControl}, in front of a world's {@link PmiService}. A call is any
 * number of {@code jmpi_piece} and then a {@code jmpi_call}, which gets a {@code jmpi_reply}.
 */
public final class ControlService implements PmiHandler {
    /** A reason may quote a long argument, and must still fit a line. */
    private static final int LONGEST_REFUSAL = 2000;

    /** Who acts on the requests. */
    public interface Control {
        void survive();

        void accuse(int rank, String worldId, int accused, String cause);

        /** The answer, if any. It refuses with an {@link IllegalArgumentException} or an {@link MpiException}. */
        @Nullable
        String call(int rank, String verb, Iterator<String> words);

        String reportAllWorlds() throws InterruptedException;
    }

    private final PmiService pmi;
    private final DeathFeed deaths;
    private final Control control;
    private final Map<Integer, StringBuilder> pieces = new ConcurrentHashMap<>();

    public ControlService(PmiService pmi, DeathFeed deaths, Control control) {
        this.pmi = pmi;
        this.deaths = deaths;
        this.control = control;
    }

    @Override
    public void request(int rank, String line, Consumer<String> reply) {
        pmi.countRequest();
        // A rank that was given up may still run, but has no say.
        if (pmi.isDead(rank)) {
            return;
        }
        PmiRequest request = new PmiRequest(line);
        try {
            switch (request.text("cmd")) {
                case "jmpi_survive" -> control.survive();
                case "jmpi_accuse" -> accuse(rank, request);
                case "jmpi_piece" -> addPiece(rank, request);
                case "jmpi_call" -> reply.accept(call(rank, request));
                default -> pmi.answer(rank, request, reply);
            }
        } catch (ProtocolException e) {
            failed("rank " + rank + " broke the PMI protocol: " + e.getMessage());
        }
    }

    @Override
    public void failed(String cause) {
        pmi.failed(cause);
    }

    @Override
    public String describe(boolean ranks) throws InterruptedException {
        return ranks ? control.reportAllWorlds() : pmi.summary();
    }

    @Override
    public DeathFeed deaths() {
        return deaths;
    }

    private void accuse(int rank, PmiRequest request) throws ProtocolException {
        try {
            Iterator<String> words = Words.decode(request.text("hex")).iterator();
            control.accuse(rank, words.next(), Integer.parseInt(words.next()), words.next());
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw request.refused("names no world, rank and cause");
        }
    }

    private StringBuilder addPiece(int rank, PmiRequest request) throws ProtocolException {
        StringBuilder digits = pieces.computeIfAbsent(rank, _ -> new StringBuilder());
        if (digits.append(request.text("hex")).length() > Words.MOST_DIGITS) {
            pieces.remove(rank);
            throw request.refused("makes a call longer than " + Words.MOST_DIGITS + " digits");
        }
        return digits;
    }

    private String call(int rank, PmiRequest request) throws ProtocolException {
        String digits = addPiece(rank, request).toString();
        pieces.remove(rank);
        try {
            String answer = control.call(
                    rank, request.text("verb"), Words.decode(digits).iterator());
            return "cmd=jmpi_reply hex=" + Words.encode(answer == null ? List.of() : List.of(answer));
        } catch (IllegalArgumentException | MpiException e) {
            String reason = String.valueOf(e.getMessage()).replace('\0', ' ');
            return "cmd=jmpi_reply refused=true hex="
                    + Words.encode(List.of(reason.substring(0, Math.min(reason.length(), LONGEST_REFUSAL))));
        } catch (NoSuchElementException e) {
            throw request.refused("has too few words");
        }
    }
}
