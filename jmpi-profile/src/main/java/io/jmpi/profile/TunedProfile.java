package io.jmpi.profile;

import io.jmpi.core.profile.Finding;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The profile that a job with {@code --tune} writes. */
public final class TunedProfile {
    private static final String HEADING = "Written by jmpiexec --tune, whose next run with this file replaces it.";

    private static final String UNFINISHED = ", with trials unfinished when the job ended";
    private static final String DEFAULT_STAYS = "; the default stays";
    private static final Pattern VERDICT = Pattern.compile("# (\\S.*\\]), after \\d+ calls(|" + DEFAULT_STAYS + ")");

    /**
     * The rule of a class whose race has ended.
     *
     * @param isDefault whether its algorithm is the one that the job would have used anyway
     */
    public record Verdict(String key, String algorithm, boolean isDefault) {}

    private TunedProfile() {}

    /** Of a file as the job wrote it. */
    public static List<Verdict> verdicts(Path file) throws IOException {
        Map<String, String> rules = Profile.read(file).entries();
        List<Verdict> verdicts = new ArrayList<>();
        for (String line : TextFiles.lines(file, Profile.LARGEST_MIB)) {
            Matcher verdict = VERDICT.matcher(line);
            String algorithm = verdict.matches() ? rules.get(verdict.group(1)) : null;
            if (algorithm != null) {
                verdicts.add(new Verdict(
                        verdict.group(1), algorithm, !verdict.group(2).isEmpty()));
            }
        }
        return verdicts;
    }

    /** Keeps a slip of the command line from destroying another file. */
    public static void checkReplaceable(Path file) throws IOException {
        if (Files.exists(file)
                && !(Files.isRegularFile(file)
                        && (Files.size(file) == 0
                                || TextFiles.read(file, Profile.LARGEST_MIB).contains(HEADING)))) {
            throw new IOException(
                    file + " exists, and is not from an earlier --tune. Name another file, or remove it.");
        }
    }

    static void checkWritable(Path file) throws IOException {
        checkReplaceable(file);
        Path folder = file.toAbsolutePath().resolveSibling("");
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IOException("cannot write " + file + ": " + folder + " is no folder that rank 0 may write in");
        }
    }

    static String text(List<Finding> findings) {
        List<String> comments = new ArrayList<>(List.of(HEADING));
        comments.add(
                findings.isEmpty()
                        ? "No blocking collective was called often enough, and took long enough, to be tuned before rank 0 ended."
                        : "Microseconds for a call on its slowest rank, with each algorithm that was tried. The first is the default.");
        Map<String, String> rules = new LinkedHashMap<>();
        for (Finding finding : findings) {
            rules.put(finding.key(), finding.algorithm());
            boolean stays = finding.nanos().keySet().stream().limit(1).allMatch(finding.algorithm()::equals);
            comments.add(finding.key() + ", after " + finding.calls() + " calls"
                    + (!finding.isFinal() ? UNFINISHED : stays ? DEFAULT_STAYS : ""));
            finding.nanos()
                    .forEach((algorithm, nanos) ->
                            comments.add(String.format(Locale.ROOT, "  %-24s %12.1f", algorithm, nanos / 1e3)));
        }
        return ProfileWriter.text(rules, comments);
    }
}
