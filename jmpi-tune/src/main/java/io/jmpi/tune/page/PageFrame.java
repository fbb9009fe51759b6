package io.jmpi.tune.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.core.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** What all pages share: a light and a dark theme, and a policy that lets them load nothing. */
public final class PageFrame {
    private PageFrame() {}

    /** The title is plain text. The script, which may be empty, is the only one that a browser will run. */
    public static void write(Path page, String title, String style, CharSequence body, String script)
            throws IOException {
        TextFiles.write(page, """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; \
            form-action 'none'; style-src 'unsafe-inline'; script-src '%s'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>%s</title>
            <style>%s</style>
            </head>
            <body>
            %s
            %s</body>
            </html>
            """.formatted(
                        script.isEmpty() ? "none" : digest(script),
                        Html.text(title).markup(),
                        resource(PageFrame.class, "theme.css") + style,
                        body,
                        script.isEmpty() ? "" : "<script>" + script + "</script>\n"));
    }

    /** The text of a resource in the owner's package. */
    public static String resource(Class<?> owner, String name) throws IOException {
        try (InputStream in = owner.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException("this installation lacks " + name + ", which the page needs");
            }
            // A browser takes a script's digest after it has changed the line ends in this way.
            return TextFiles.decode(in.readAllBytes()).replaceAll("\r\n?", "\n");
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
