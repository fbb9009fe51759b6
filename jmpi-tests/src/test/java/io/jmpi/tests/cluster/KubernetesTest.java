package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The manifest's own command and variables, on namespace hosts that have only a JDK and the jars. */
@Tag("process")
class KubernetesTest {
    /** Each pod has its own network, name, processes and /dev/shm, and no libfabric. Its connections are reset while it runs. */
    private static final String PODS = """
            PATH=$PATH:/usr/sbin:/sbin
            mount -t tmpfs run /run
            mount --bind "$IMAGE" /srv
            for library in $(ldconfig -p | sed -n 's/.*libfabric.* => //p'); do mount --bind /dev/null "$library"; done
            ip link add switch up type bridge
            for ((i = 0; i < PODS; i++)); do
              ip netns add pod$i
              ip link add to$i up master switch type veth peer name eth0 netns pod$i
              ip -n pod$i address add 10.77.0.$((i + 1))/24 dev eth0
              ip -n pod$i link set eth0 up
              ip -n pod$i link set lo up
              echo "10.77.0.$((i + 1)) $JOB-$i.$SUBDOMAIN $JOB-$i" >>/run/hosts
            done
            mount --bind /run/hosts /etc/hosts
            while sleep "$PAUSE"; do
              for ((i = 0; i < PODS; i++)); do ip netns exec pod$i ss -KtnH state established; done
            done >/run/resets &
            pods=()
            for ((i = PODS - 1; i >= 0; i--)); do
              ip netns exec pod$i unshare -umpf --mount-proc sh -ec \\
                'hostname "$0"; mount -t tmpfs -o size=64m shm /dev/shm; mount -t tmpfs tmp /tmp; exec "$@"' "$JOB-$i" \\
                env -i PATH="$JAVA_HOME/bin" JOB_COMPLETION_INDEX=$i "$@" &
              pods+=($!)
            done
            for pod in "${pods[@]}"; do wait "$pod"; done
            echo "$(wc -l </run/resets) resets"
            """;

    @Test
    void theSolverRunsWhileConnectionsAreReset(@TempDir Path image) throws IOException {
        Namespaces.require();
        Requires.program("ip");
        buildImage(image.resolve("solver"));
        Map<Object, Object> objects = new HashMap<>();
        String manifest = Files.readString(Checkout.root().resolve("examples/kubernetes/solver.yaml"));
        new Yaml()
                .loadAll(manifest.replace("key: \"\"", "key: filled-in"))
                .forEach(each -> objects.put(at(each, "kind"), each));
        Object job = objects.get("Job");
        Object pod = at(job, "spec.template.spec");
        Object service = objects.get("Service");
        assertEquals(
                List.of("Indexed", "None"), List.of(at(job, "spec.completionMode"), at(service, "spec.clusterIP")));
        assertEquals(at(job, "spec.completions"), at(job, "spec.parallelism"));
        assertEquals(at(service, "metadata.name"), at(pod, "subdomain"));
        assertEquals(at(job, "metadata.name"), at(service, "spec.selector.job-name"));

        Outcome outcome = Command.of(commandOf(listAt(pod, "containers").getFirst(), objects.get("Secret")))
                .prefix("unshare", "-nmpf", "--kill-child", "--mount-proc", "bash", "-ec", PODS, "pods")
                .env("IMAGE", image.toString())
                .env("PODS", at(job, "spec.completions").toString())
                .env("JOB", at(job, "metadata.name").toString())
                .env("SUBDOMAIN", at(pod, "subdomain").toString())
                .env("PAUSE", "0.2")
                .run()
                .assertSuccess();
        Matcher result = Pattern.compile("(?s).*largest error (\\S+)\\s+(\\d+) resets\\s")
                .matcher(outcome.stdout());
        assertTrue(result.matches(), outcome::toString);
        assertTrue(
                Double.parseDouble(result.group(1)) < 1e-6 && Integer.parseInt(result.group(2)) > 8, outcome::toString);
        assertEquals("", outcome.stderr());
    }

    /** As docs/kubernetes.md does. */
    private static void buildImage(Path folder) throws IOException {
        String classPath = Checkout.classPath();
        Path lib = Files.createDirectories(folder.resolve("lib"));
        for (String jar : classPath.split(File.pathSeparator, -1)) {
            Files.copy(Path.of(jar), lib.resolve(Path.of(jar).getFileName()));
        }
        String javac = Path.of(Checkout.java()).resolveSibling("javac").toString();
        Command.of(
                        javac,
                        "-cp",
                        classPath,
                        "-d",
                        folder.resolve("classes").toString(),
                        "examples/ConjugateGradient.java")
                .run()
                .assertSuccess();
    }

    /** The words for {@code env}. */
    private static List<String> commandOf(Object container, Object secret) {
        List<String> words = new ArrayList<>();
        for (Object variable : listAt(container, "env")) {
            Object value = at(variable, "value");
            if (value == null) {
                assertEquals(at(secret, "metadata.name"), at(variable, "valueFrom.secretKeyRef.name"));
                value = at(secret, "stringData." + at(variable, "valueFrom.secretKeyRef.key"));
            }
            words.add(at(variable, "name") + "=" + (String) value);
        }
        listAt(container, "command").forEach(word -> words.add((String) word));
        listAt(container, "args").forEach(word -> words.add((String) word));
        return words;
    }

    private static Object at(Object object, String path) {
        Object found = object;
        for (String name : path.split("\\.", -1)) {
            found = ((Map<?, ?>) found).get(name);
        }
        return found;
    }

    private static List<?> listAt(Object object, String path) {
        return (List<?>) at(object, path);
    }
}
