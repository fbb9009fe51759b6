package io.jmpi.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.profile.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunedProfileTest {
    @Test
    void theVerdictsOfFinishedRacesReadBack(@TempDir Path folder) throws IOException {
        Map<String, Long> nanos = new LinkedHashMap<>();
        nanos.put("binomial", 5L);
        nanos.put("chain[piece 8192]", 4L);
        String kept = "jmpi.collective.bcast[5..8][ranks 4][hosts 2]";
        String changed = "jmpi.collective.bcast[65537..131072][ranks 4][hosts 2]";
        Path file = Files.writeString(
                folder.resolve("p"),
                TunedProfile.text(List.of(
                        new Finding(kept, "binomial", 40, true, nanos),
                        new Finding(changed, "chain[piece 8192]", 40, true, nanos),
                        new Finding("jmpi.collective.barrier[0][ranks 4][hosts 2]", "direct", 3, false, Map.of()))));
        assertEquals(
                List.of(
                        new TunedProfile.Verdict(kept, "binomial", true),
                        new TunedProfile.Verdict(changed, "chain[piece 8192]", false)),
                TunedProfile.verdicts(file));
        assertEquals(3, Profile.read(file).entries().size());
    }
}
