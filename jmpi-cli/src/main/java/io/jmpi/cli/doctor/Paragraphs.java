package io.jmpi.cli.doctor;

/** The text of a report, broken into lines at spaces. */
final class Paragraphs {
    private static final int WIDTH = 110;
    private static final int LABEL_WIDTH = 20;

    private final StringBuilder text = new StringBuilder();
    private String heading = "";

    /** It appears only if something follows it. */
    void heading(String title) {
        heading = "\n" + title + "\n";
    }

    void line(String words) {
        add("", words);
    }

    void item(String words) {
        add("- ", words);
    }

    void row(String label, String words) {
        add(label + " ".repeat(Math.max(1, LABEL_WIDTH - label.length())), words);
    }

    /** A list of hosts has no spaces, and so stays whole for copying. Control characters of a library's message are dropped. */
    private void add(String lead, String words) {
        text.append(heading).append(lead);
        heading = "";
        int column = lead.length();
        for (String word : words.strip().split("[\\s\\p{Cntrl}]+", -1)) {
            if (column > lead.length()) {
                boolean fits = column + 1 + word.length() <= WIDTH;
                text.append(fits ? " " : "\n" + " ".repeat(lead.length()));
                column = fits ? column + 1 : lead.length();
            }
            text.append(word);
            column += word.length();
        }
        text.append('\n');
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
