//! Text and numbers in a form that is safe and easy to read.

/// `text` on one line, with escapes for what XML forbids or a terminal would obey.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        ..' ' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
            letter.escape_default().to_string()
        }
        _ => letter.to_string(),
    };
    text.chars().map(shown).collect()
}

/// Each line of `text`, with escapes for what XML forbids or a terminal would obey.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

pub fn in_thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", in_thousands(count / 1000), count % 1000),
    }
}
