package io.jmpi.fabric;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * What a rank publishes of its endpoint.
 *
 * @param place its host, interface and address, for messages
 * @param fellBack whether it uses TCP although its host has an RDMA device
 * @param name the endpoint's, as libfabric gives it
 */
@SuppressWarnings("ArrayRecordComponent") // Cards are never compared.
record Card(String provider, int protocol, String place, boolean fellBack, byte[] name) {
    /** rxm has one protocol number, whichever provider is below it. */
    boolean canTalkTo(Card other) {
        return protocol == other.protocol && Offer.coreOf(provider).equals(Offer.coreOf(other.provider));
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(provider);
            out.writeInt(protocol);
            out.writeUTF(place);
            out.writeBoolean(fellBack);
            out.write(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Card decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new Card(in.readUTF(), in.readInt(), in.readUTF(), in.readBoolean(), in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("a peer's address is malformed; all ranks need the same version of jmpi", e);
        }
    }
}
