//! Telling WGSL's code from its comments.

/// What ends a `//` comment (WGSL, "Blankspace and Line Breaks").
const LINE_BREAKS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// `text` with spaces in place of its comments. All else keeps its line and its offset in bytes.
pub fn without_comments(text: &str) -> String {
    let (mut code, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(letter) = rest.chars().next() {
        let comment = comment_length(rest);
        match comment {
            Some(length) => {
                code.extend(rest[..length].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }))
            }
            None => code.push(letter),
        }
        rest = &rest[comment.unwrap_or(letter.len_utf8())..];
    }
    code
}

/// The bytes of the comment that `text` starts with. Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find(LINE_BREAKS).unwrap_or(text.len()));
    }
    let (mut rest, mut depth) = (text.strip_prefix("/*")?.as_bytes(), 1);
    while depth > 0 {
        (rest, depth) = match rest {
            [b'/', b'*', after @ ..] => (after, depth + 1),
            [b'*', b'/', after @ ..] => (after, depth - 1),
            [_, after @ ..] => (after, depth),
            [] => break,
        };
    }
    Some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_become_spaces_and_the_rest_stays_in_place() {
        for (text, expected) in [
            ("a /* b://c */ d", "a             d"),
            ("a/*/*b*/\n*/é/2", "a       \n  é/2"),
            ("a // /* é\nb", "a         \nb"),
            ("a //\rb /*/ c", "a   \rb      "),
        ] {
            assert_eq!(without_comments(text), expected);
        }
    }
}
