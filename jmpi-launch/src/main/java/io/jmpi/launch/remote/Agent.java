package io.jmpi.launch.remote;

import io.jmpi.launch.SignalHandlers;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * The process that serves the launcher on another host: a {@link Relay}, and the host's {@link AgentRanks}. Only this
 * module's jar is on its class path.
 */
final class Agent {
    static final String READY = "jmpi-agent-ready";
    static final String LISTENING = "jmpi-agent-listens";

    private final Link stdio;
    private final JobSecret secret;
    private final Relay relay;

    /** Guarded by this. Empty until it listens. */
    private String address = "";

    private Agent(Link stdio, JobSecret secret, Path folder) {
        this.stdio = stdio;
        this.secret = secret;
        this.relay = new Relay(Carrier.Factory.of(secret), folder.resolve("files"), this::listenOnLoopback);
    }

    /** The argument is a private folder, which the shell that started this removes. */
    static void main(String[] args) throws InterruptedException {
        outliveWarnings();
        Link stdio = new Link(System.in, new FileOutputStream(FileDescriptor.out));
        try {
            say(stdio, READY);
            Frame role = stdio.receive();
            if (role.kind() == Kind.BRIDGE) {
                AgentListener.bridge(stdio, role.text());
            } else {
                new Agent(stdio, new JobSecret(role), Path.of(args[0])).run(role.kind() == Kind.LISTEN);
            }
        } catch (EOFException e) {
            // The parent has closed the link, or has gone.
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
        System.exit(0);
    }

    private void run(boolean inStep) throws InterruptedException {
        AgentRanks ranks = new AgentRanks(relay);
        // Covers a lost launcher as well as a signal to this process.
        Runtime.getRuntime().addShutdownHook(new Thread(ranks::leave));
        Background.start("jmpiexec-parent", inStep ? this::serveStep : this::serveShell);
        ranks.obey();
    }

    private void serveShell() {
        relay.serve(stdio);
        if (!relay.hasJoined()) {
            relay.leave();
        }
    }

    /** The parent calls. srun's input stays open for as long as the launcher wants the step. */
    private void serveStep() {
        try {
            // The network that leads to srun is one that all nodes are on.
            listen(AgentListener.addressTowards(System.getenv().getOrDefault("SLURM_LAUNCH_NODE_IPADDR", "")));
        } catch (IOException e) {
            // The launcher then starts another agent here.
        }
        say(stdio, LISTENING + " " + address());
        try {
            stdio.receive();
        } catch (IOException e) {
            // The input has ended.
        }
        relay.leave();
    }

    /** The launcher gets there through a shell on this host, so no other host need reach the port. */
    private String listenOnLoopback() {
        try {
            listen(InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            // This host is then lost with its parent.
        }
        return address();
    }

    private synchronized void listen(InetAddress own) throws IOException {
        if (address.isEmpty()) {
            address = new AgentListener(own, secret, relay::serve).address();
        }
    }

    private synchronized String address() {
        return address;
    }

    private static void say(Link link, String line) {
        link.sendRaw(("\n" + line + "\n").getBytes(StandardCharsets.US_ASCII));
    }

    /** A batch system may warn every process of a job. The ranks get their warning from it, or from the launcher. */
    private static void outliveWarnings() {
        try {
            SignalHandlers handlers = new SignalHandlers(_ -> {});
            handlers.take("USR1");
            handlers.take("USR2");
        } catch (ReflectiveOperationException e) {
            System.err.println("this JDK cannot handle SIGUSR1 and SIGUSR2: " + e);
        }
    }
}
