//! Refusing declarations that naga would run out of stack, memory or time on. It follows each name to its
//! declaration by recursion, writes out every element of a constant, and takes a time that grows with the
//! square of a function's length. The text must have no comments.

use std::collections::HashMap;
use std::ops::Range;

pub const MAX_DECLARATIONS: usize = 4096;
pub const MAX_STATEMENTS: usize = 12_000;
pub const MAX_ELEMENTS: usize = 1 << 20;
/// No `array<…>` is looked at further than this.
const MAX_TYPE_BYTES: usize = 1000;

/// Each name or number, and each other character that is no space, with its line.
fn tokens(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let parts = text.lines().zip(1..).flat_map(move |(code, line)| {
        let pairs = code
            .split_inclusive(ends_word)
            .map(move |part| part.split_at(part.trim_end_matches(ends_word).len()));
        pairs.flat_map(move |(word, sign)| [(word, line), (sign.trim(), line)])
    });
    parts.filter(|(token, _)| !token.is_empty())
}

/// The line of the first declaration outside functions that is past the limit.
pub fn too_many(text: &str) -> Option<usize> {
    let mut depth = 0;
    let declarations = tokens(text).filter(|(token, _)| {
        depth += i32::from(*token == "{") - i32::from(*token == "}");
        depth == 0 && ["const", "override", "var", "alias", "struct", "fn"].contains(token)
    });
    declarations.map(|(_, line)| line).nth(MAX_DECLARATIONS)
}

/// The line of the first statement that is past the limit for one function.
pub fn function_too_long(text: &str) -> Option<usize> {
    let mut count = 0;
    let mut past = tokens(text).filter(|(token, _)| {
        count = if *token == "fn" { 0 } else { count + usize::from(*token == ";") };
        count > MAX_STATEMENTS
    });
    past.next().map(|(_, line)| line)
}

/// The line of the first array that has too many elements.
pub fn too_large(text: &str, library: &str) -> Option<usize> {
    nested_too_often(text).or_else(|| too_long(text, library))
}

/// Finds an array of constants that are arrays of constants, and so on.
fn nested_too_often(text: &str) -> Option<usize> {
    let (tokens, mut sizes) = (Vec::from_iter(tokens(text)), HashMap::new());
    for statement in tokens.split(|(token, _)| [";", "{", "}"].contains(token)) {
        let [("const", line), (name, _), value @ ..] = statement else { continue };
        let whole = value.windows(2).filter(|pair| [",", ")"].contains(&pair[1].0));
        let size = whole.map(|pair| sizes.get(pair[0].0).unwrap_or(&1)).sum();
        if size > MAX_ELEMENTS {
            return Some(*line);
        } else if value.iter().any(|(token, _)| *token == "array") {
            sizes.insert(*name, size);
        }
    }
    None
}

/// A length may be any constant expression. So naga parses a copy of the text, in which each length
/// has a term that fails to evaluate if it is too great.
fn too_long(text: &str, library: &str) -> Option<usize> {
    let is_short = |length: &str| {
        length.trim().trim_end_matches(['u', 'i']).parse().is_ok_and(|it: usize| it <= MAX_ELEMENTS)
    };
    let starts = text.match_indices("array").map(|(start, word)| start + word.len());
    let mut lengths: Vec<_> = starts.filter_map(|start| length(text, start)).collect();
    lengths.retain(|range| !is_short(&text[range.clone()]));
    lengths.sort_unstable_by_key(|range| range.start);

    let (mut copy, mut copied, mut guards) = (String::new(), 0, Vec::new());
    for range in lengths {
        let Some(before) = text.get(copied..range.start) else { continue };
        let length = &text[range.clone()];
        copy += &format!("{before}({length}) + ");
        let guard = format!("array(0)[u32(({length}) > {MAX_ELEMENTS})]");
        guards.push((copy.len()..copy.len() + guard.len(), range.start));
        (copy, copied) = (copy + &guard, range.end);
    }
    guards.first()?;
    let error =
        naga::front::wgsl::parse_str(&format!("{copy}{}\n{library}", &text[copied..])).err()?;
    let span = error.labels().next()?.0.to_range()?;
    let (_, start) = guards.into_iter().find(|(guard, _)| *guard == span)?;
    Some(text[..start].matches('\n').count() + 1)
}

/// Where the length is, if the arguments of an `array` type begin at `start`.
fn length(text: &str, start: usize) -> Option<Range<usize>> {
    let (bytes, mut depth, mut parentheses, mut commas) = (text.as_bytes(), 0, 0, Vec::new());
    for (at, &byte) in bytes.iter().enumerate().skip(start).take(MAX_TYPE_BYTES) {
        match byte {
            _ if depth == 0 && byte != b'<' && !byte.is_ascii_whitespace() => return None,
            b'(' => parentheses += 1,
            b')' => parentheses -= 1,
            _ if parentheses > 0 => {}
            b'<' if bytes[at - 1] != b'<' && bytes.get(at + 1) != Some(&b'<') => depth += 1,
            b',' if depth == 1 => commas.push(at),
            b'>' if depth == 1 => return Some(commas.first()? + 1..*commas.get(1).unwrap_or(&at)),
            b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}
