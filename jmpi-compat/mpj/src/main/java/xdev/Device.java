package xdev;

/** What {@link mpjdev.MPJDev#init} returns. Messages go through {@link mpjdev.Comm}. */
public interface Device {
    /** Matches any sender. */
    int ANY_SOURCE = -2;
    /** Matches any tag. */
    int ANY_TAG = -2;

    /** The bytes that a buffer to send needs for a header. */
    int getSendOverhead();

    /** The bytes that a buffer to receive into needs for a header. */
    int getRecvOverhead();
}
