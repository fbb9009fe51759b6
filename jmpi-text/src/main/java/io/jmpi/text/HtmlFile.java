package io.jmpi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes the tools' pages. Each is one file, with a policy that lets it load nothing and run only its own scripts. */
public final class HtmlFile {
    private HtmlFile() {}

    /** The title is plain text. The page appears whole or not at all. */
    public static void write(Path page, String title, String style, CharSequence body, List<String> scripts)
            throws IOException {
        StringJoiner allowed = new StringJoiner(" ").setEmptyValue("'none'");
        StringBuilder elements = new StringBuilder();
        for (String script : scripts) {
            allowed.add("'" + digest(script) + "'");
            elements.append("<script>").append(script).append("</script>\n");
        }
        TextFiles.write(page, """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; \
            form-action 'none'; style-src 'unsafe-inline'; script-src %s">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>%s</title>
            <style>%s</style>
            </head>
            <body>
            %s
            %s</body>
            </html>
            """.formatted(allowed, escaped(title), style, body, elements));
    }

    /** Plain text as the content of an element. */
    public static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    /** Reads and closes a resource. The caller opens it, since a module's resources are its own. */
    public static String resource(@Nullable InputStream resource, String name) throws IOException {
        if (resource == null) {
            throw new IOException("this installation lacks " + name + ", which the page needs");
        }
        try (resource) {
            // A browser takes a script's digest after it has changed the line ends in this way.
            return new String(resource.readAllBytes(), UTF_8).replaceAll("\r\n?", "\n");
        }
    }

    private static String digest(String script) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
            return "sha256-" + Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
