package io.jmpi.launch.placement;

/** Hosts or a mapping that cannot be read or met. The message is for the user. */
public final class PlacementException extends Exception {
    private static final long serialVersionUID = 1;

    PlacementException(String message) {
        super(message);
    }
}
