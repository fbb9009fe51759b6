package io.jmpi.codec;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;

/** Both directions for the values that hold no other object and name no class. */
@SuppressWarnings("JavaUtilDate")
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
                out.putLong(id.getMostSignificantBits());
                out.putLong(id.getLeastSignificantBits());
            }
            case BIT_SET -> out.putArray(Bulk.LONGS, ((BitSet) value).toLongArray());
            case UTIL_DATE -> out.putLong(((Date) value).getTime());
            case BARE -> {}
            case URI, FILE, CURRENCY -> out.putString(value.toString());
            case PATH -> {
                if (!((Path) value).getFileSystem().equals(FileSystems.getDefault())) {
                    throw new Refusal("is a path of another file system than the default: send its URI");
                }
                out.putString(value.toString());
            }
            case LOCALE -> writeLocale((Locale) value, out);
            default -> Times.write(kind, value, out);
        }
    }

    /** A tag cannot hold every country or variant, and only a tag can hold a script or an extension. */
    private static void writeLocale(Locale locale, Sink out) throws IOException {
        boolean plain = locale.equals(Locale.of(locale.getLanguage(), locale.getCountry(), locale.getVariant()));
        out.putByte(plain ? 1 : 0);
        for (String part : plain
                ? List.of(locale.getLanguage(), locale.getCountry(), locale.getVariant())
                : List.of(locale.toLanguageTag())) {
            out.putString(part);
        }
    }

    private static void writeOptional(boolean present, long bits, Sink out) throws IOException {
        out.putByte(present ? 1 : 0);
        if (present) {
            out.putLong(bits);
        }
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
            case UTIL_DATE -> new Date(in.getLong());
            case BARE -> new Object();
            case URI -> URI.create(in.getString());
            case PATH -> Path.of(in.getString());
            case FILE -> new File(in.getString());
            case CURRENCY -> Currency.getInstance(in.getString());
            case LOCALE ->
                in.getByte() == 0
                        ? Locale.forLanguageTag(in.getString())
                        : Locale.of(in.getString(), in.getString(), in.getString());
            default -> Times.read(kind, in);
        };
    }
}
