//! Messages that were written for a terminal, in parts that the page can mark up.

/// Some text, and whether it was between backticks.
pub type Span<'a> = (&'a str, bool);

/// A backtick in one of the user's own `names` is only a letter. So is any after the first line, where
/// a parser quotes the user's file.
pub fn spans<'a>(text: &'a str, names: &[&str]) -> Vec<Span<'a>> {
    let places = names.iter().flat_map(|name| text.match_indices(name));
    let own = Vec::from_iter(places.map(|(start, name)| start..start + name.len()));
    let ticks = text.lines().next().unwrap_or_default().match_indices('`').map(|(index, _)| index);
    let ticks = Vec::from_iter(ticks.filter(|index| !own.iter().any(|name| name.contains(index))));
    let (mut spans, mut start) = (Vec::new(), 0);
    for &[open, close] in ticks.as_chunks().0 {
        spans.extend([(&text[start..open], false), (&text[open + 1..close], true)]);
        start = close + 1;
    }
    spans.push((&text[start..], false));
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_backticks_mark_code() {
        let expected = [("a`b`.wgsl: ", false), ("pow", true), (" `\n`c`", false)];
        assert_eq!(spans("a`b`.wgsl: `pow` `\n`c`", &["a`b`.wgsl"]), expected);
    }
}
