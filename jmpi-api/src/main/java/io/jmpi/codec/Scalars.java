package io.jmpi.codec;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.BitSet;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;

/** Both directions for the values that hold no other object and name no class. */
final class Scalars {
    private Scalars() {}

    static void write(Kind kind, Object value, Sink out) throws IOException {
        switch (kind) {
            case BOOLEAN -> out.putByte((Boolean) value ? 1 : 0);
            case BYTE -> out.putByte((Byte) value);
            case CHAR -> out.room(Character.BYTES).putChar((Character) value);
            case SHORT -> out.room(Short.BYTES).putShort((Short) value);
            case INT -> out.putInt((Integer) value);
            case LONG -> out.putLong((Long) value);
            case FLOAT -> out.room(Float.BYTES).putFloat((Float) value);
            case DOUBLE -> out.room(Double.BYTES).putDouble((Double) value);
            case STRING -> out.putString((String) value);
            case PRIMITIVES -> {
                Bulk bulk = Bulk.of(value.getClass().componentType());
                out.putByte(bulk.code());
                out.putArray(bulk, value);
            }
            case OPTIONAL_INT -> {
                OptionalInt optional = (OptionalInt) value;
                writeOptional(optional.isPresent(), optional.orElse(0), out);
            }
            case OPTIONAL_LONG -> {
                OptionalLong optional = (OptionalLong) value;
                writeOptional(optional.isPresent(), optional.orElse(0), out);
            }
            case OPTIONAL_DOUBLE -> {
                OptionalDouble optional = (OptionalDouble) value;
                writeOptional(optional.isPresent(), Double.doubleToRawLongBits(optional.orElse(0)), out);
            }
            case BIG_INTEGER -> out.putArray(Bulk.BYTES, ((BigInteger) value).toByteArray());
            case BIG_DECIMAL -> {
                BigDecimal decimal = (BigDecimal) value;
                write(Kind.BIG_INTEGER, decimal.unscaledValue(), out);
                out.putInt(decimal.scale());
            }
            case UUID -> {
                UUID id = (UUID) value;
                writePair(id.getMostSignificantBits(), id.getLeastSignificantBits(), out);
            }
            case BIT_SET -> out.putArray(Bulk.LONGS, ((BitSet) value).toLongArray());
            case INSTANT -> {
                Instant instant = (Instant) value;
                writePair(instant.getEpochSecond(), instant.getNano(), out);
            }
            case DURATION -> {
                Duration duration = (Duration) value;
                writePair(duration.getSeconds(), duration.getNano(), out);
            }
            case DATE -> out.putLong(((LocalDate) value).toEpochDay());
            case TIME -> out.putLong(((LocalTime) value).toNanoOfDay());
            case DATE_TIME -> {
                LocalDateTime moment = (LocalDateTime) value;
                writePair(
                        moment.toLocalDate().toEpochDay(), moment.toLocalTime().toNanoOfDay(), out);
            }
            default -> throw new AssertionError(kind);
        }
    }

    private static void writeOptional(boolean present, long bits, Sink out) throws IOException {
        out.putByte(present ? 1 : 0);
        if (present) {
            out.putLong(bits);
        }
    }

    private static void writePair(long first, long second, Sink out) throws IOException {
        out.putLong(first);
        out.putLong(second);
    }

    static Object read(Kind kind, Source in) throws IOException {
        return switch (kind) {
            case BOOLEAN -> in.getByte() != 0;
            case BYTE -> in.getByte();
            case CHAR -> in.next(Character.BYTES).getChar();
            case SHORT -> in.next(Short.BYTES).getShort();
            case INT -> in.getInt();
            case LONG -> in.getLong();
            case FLOAT -> in.next(Float.BYTES).getFloat();
            case DOUBLE -> in.next(Double.BYTES).getDouble();
            case STRING -> in.getString();
            case PRIMITIVES -> in.getArray(Bulk.ofCode(in.getByte()));
            case OPTIONAL_INT ->
                in.getByte() == 0 ? OptionalInt.empty() : OptionalInt.of(Math.toIntExact(in.getLong()));
            case OPTIONAL_LONG -> in.getByte() == 0 ? OptionalLong.empty() : OptionalLong.of(in.getLong());
            case OPTIONAL_DOUBLE ->
                in.getByte() == 0 ? OptionalDouble.empty() : OptionalDouble.of(Double.longBitsToDouble(in.getLong()));
            case BIG_INTEGER -> new BigInteger((byte[]) in.getArray(Bulk.BYTES));
            case BIG_DECIMAL -> new BigDecimal((BigInteger) read(Kind.BIG_INTEGER, in), in.getInt());
            case UUID -> new UUID(in.getLong(), in.getLong());
            case BIT_SET -> BitSet.valueOf((long[]) in.getArray(Bulk.LONGS));
            case INSTANT -> Instant.ofEpochSecond(in.getLong(), in.getLong());
            case DURATION -> Duration.ofSeconds(in.getLong(), in.getLong());
            case DATE -> LocalDate.ofEpochDay(in.getLong());
            case TIME -> LocalTime.ofNanoOfDay(in.getLong());
            case DATE_TIME -> LocalDateTime.of(LocalDate.ofEpochDay(in.getLong()), LocalTime.ofNanoOfDay(in.getLong()));
            default -> throw new AssertionError(kind);
        };
    }
}
