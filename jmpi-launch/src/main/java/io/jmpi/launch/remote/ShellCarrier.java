package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;

/** An ssh, an srun or a local shell, whose standard input and output are the link. */
final class ShellCarrier implements Carrier {
    private final Target target;
    private final JobSecret secret;
    private final Process process;
    private final LastWords lastWords;

    ShellCarrier(Target target, JobSecret secret) throws IOException {
        this.target = target;
        this.secret = secret;
        process = target.shell().start();
        lastWords = LastWords.of(process.getErrorStream());
    }

    /** Each step waits for an answer, because the shell may read ahead. */
    @Override
    public Link connect() throws IOException {
        Link link = new Link(process.getInputStream(), process.getOutputStream());
        try {
            link.sendRaw(Shell.script().getBytes(StandardCharsets.UTF_8));
            link.awaitLine(Shell.READY);
            target.shell().sendAgent(link);
            link.awaitLine(Agent.READY);
            if (target.way() == Target.Way.BRIDGE) {
                link.send(new Frame(Kind.BRIDGE, 0, target.address()));
                secret.proveAsCaller(link, target.address());
            } else {
                link.send(secret.toFrame(Kind.SERVE));
            }
            return link;
        } catch (IOException e) {
            // The shell cleans up when its input ends.
            link.close();
            throw e;
        }
    }

    @Override
    public String whyGone() {
        String name = target.shell().name();
        try {
            return lastWords.after(
                    process.waitFor(2, TimeUnit.SECONDS)
                            ? name + " exited with code " + process.exitValue()
                            : name + " closed the connection");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "the connection is lost";
        }
    }

    @Override
    public void cancel() {
        process.toHandle().destroy();
    }

    @Override
    public void cut() {
        if (target.shell().isLocal()) {
            // It has to live to remove the agent's folder.
            cancel();
        } else {
            process.toHandle().destroyForcibly();
        }
    }

    @Override
    public void awaitEnd() throws InterruptedException {
        process.waitFor();
    }
}
