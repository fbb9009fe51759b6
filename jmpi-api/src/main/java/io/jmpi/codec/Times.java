package io.jmpi.codec;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.chrono.ChronoLocalDate;
import java.time.chrono.Chronology;

/** Both directions for the values of {@code java.time}. */
final class Times {
    private Times() {}

    static void write(Kind kind, Object value, Sink out) throws IOException {
        switch (kind) {
            case INSTANT -> {
                Instant instant = (Instant) value;
                out.putLong(instant.getEpochSecond());
                out.putInt(instant.getNano());
            }
            case DURATION -> {
                Duration duration = (Duration) value;
                out.putLong(duration.toSeconds());
                out.putInt(duration.toNanosPart());
            }
            case PERIOD -> {
                Period period = (Period) value;
                out.putInt(period.getYears());
                out.putInt(period.getMonths());
                out.putInt(period.getDays());
            }
            case YEAR -> out.putInt(((Year) value).getValue());
            case YEAR_MONTH -> {
                out.putInt(((YearMonth) value).getYear());
                out.putByte(((YearMonth) value).getMonthValue());
            }
            case MONTH_DAY -> {
                out.putByte(((MonthDay) value).getMonthValue());
                out.putByte(((MonthDay) value).getDayOfMonth());
            }
            case DATE -> out.putLong(((LocalDate) value).toEpochDay());
            case TIME -> out.putLong(((LocalTime) value).toNanoOfDay());
            case DATE_TIME -> writeDateTime((LocalDateTime) value, out);
            case OFFSET_TIME -> {
                write(Kind.TIME, ((OffsetTime) value).toLocalTime(), out);
                out.putInt(((OffsetTime) value).getOffset().getTotalSeconds());
            }
            case OFFSET_DATE_TIME -> {
                writeDateTime(((OffsetDateTime) value).toLocalDateTime(), out);
                out.putInt(((OffsetDateTime) value).getOffset().getTotalSeconds());
            }
            case ZONED_DATE_TIME -> {
                write(Kind.OFFSET_DATE_TIME, ((ZonedDateTime) value).toOffsetDateTime(), out);
                write(Kind.ZONE, ((ZonedDateTime) value).getZone(), out);
            }
            case ZONE -> out.putString(((ZoneId) value).getId());
            case CALENDAR_DATE -> {
                out.putString(((ChronoLocalDate) value).getChronology().getId());
                out.putLong(((ChronoLocalDate) value).toEpochDay());
            }
            default -> throw new AssertionError(kind);
        }
    }

    private static void writeDateTime(LocalDateTime moment, Sink out) throws IOException {
        write(Kind.DATE, moment.toLocalDate(), out);
        write(Kind.TIME, moment.toLocalTime(), out);
    }

    static Object read(Kind kind, Source in) throws IOException {
        return switch (kind) {
            case INSTANT -> Instant.ofEpochSecond(in.getLong(), in.getInt());
            case DURATION -> Duration.ofSeconds(in.getLong(), in.getInt());
            case PERIOD -> Period.of(in.getInt(), in.getInt(), in.getInt());
            case YEAR -> Year.of(in.getInt());
            case YEAR_MONTH -> YearMonth.of(in.getInt(), in.getByte());
            case MONTH_DAY -> MonthDay.of(in.getByte(), in.getByte());
            case DATE -> LocalDate.ofEpochDay(in.getLong());
            case TIME -> LocalTime.ofNanoOfDay(in.getLong());
            case DATE_TIME -> readDateTime(in);
            case OFFSET_TIME -> OffsetTime.of(LocalTime.ofNanoOfDay(in.getLong()), readOffset(in));
            case OFFSET_DATE_TIME -> OffsetDateTime.of(readDateTime(in), readOffset(in));
            // The instant is kept, even if this rank has other rules for the zone.
            case ZONED_DATE_TIME ->
                ZonedDateTime.ofInstant(readDateTime(in), readOffset(in), ZoneId.of(in.getString()));
            case ZONE -> ZoneId.of(in.getString());
            case CALENDAR_DATE -> Chronology.of(in.getString()).dateEpochDay(in.getLong());
            default -> throw new IOException("a value cannot begin with the code " + kind.code());
        };
    }

    private static LocalDateTime readDateTime(Source in) throws IOException {
        return LocalDateTime.of(LocalDate.ofEpochDay(in.getLong()), LocalTime.ofNanoOfDay(in.getLong()));
    }

    private static ZoneOffset readOffset(Source in) throws IOException {
        return ZoneOffset.ofTotalSeconds(in.getInt());
    }
}
