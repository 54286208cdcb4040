//! Making a shader sample wrongly, by changing the texture calls in its WGSL.

use assets::material::wgsl::{declared_dimension, without_comments};
use texmath::ViewDimension;
use texmath::glam::DVec2;

/// What the rewritten calls use. A function that is not called costs nothing.
const HELPERS: &str = include_str!("helpers.wgsl");

/// With this added to each level of detail that comes from derivatives.
pub fn with_bias(text: &str, bias: f64) -> String {
    let scale = bias.exp2();
    calls(text, |function, mut arguments| {
        match (function, &mut arguments[..]) {
            ("Sample", [_, _, point, ..]) => *point = format!("{point}, {bias:?}"),
            ("SampleBias", [_, _, _, own, ..]) => *own = format!("({own}) + {bias:?}"),
            ("SampleGrad", [_, _, _, dx, dy, ..]) => {
                [*dx, *dy] = [&dx, &dy].map(|step| format!("({step}) * {scale:?}"));
            }
            _ => return None,
        }
        Some(call(if function == "Sample" { "SampleBias" } else { function }, &arguments))
    })
}

/// With 2D textures sampled some `texels` of level 0 away, or of `each_level` that is read.
pub fn with_offset(text: &str, DVec2 { x, y }: DVec2, each_level: bool) -> String {
    let texels = format!("vec2f({x:?}, {y:?})");
    calls(text, |function, mut arguments| {
        let [map, sampler, point, rest @ ..] = &arguments[..] else { return None };
        if !function.starts_with("Sample")
            || declared_dimension(text, map) != Some(ViewDimension::D2)
        {
            return None;
        }
        let implicit = format!("mistaken_level({map}, dpdx({point}), dpdy({point}))");
        let level = match (function, rest) {
            _ if !each_level => None,
            ("Sample", []) => Some(implicit),
            ("SampleBias", [bias]) => Some(format!("{implicit} + ({bias})")),
            ("SampleGrad", [dx, dy]) => Some(format!("mistaken_level({map}, {dx}, {dy})")),
            ("SampleLevel", [level]) => Some(level.clone()),
            _ => None,
        };
        if let Some(level) = level {
            return Some(format!("mistaken_levels({map}, {sampler}, {point}, {texels}, {level})"));
        }
        arguments[2] = format!("({point}) + {texels} / vec2f(textureDimensions({map}))");
        Some(call(function, &arguments))
    })
}

/// With each result that is marked as an encoded colour decoded as sRGB or with a `gamma`.
pub fn with_late_decoding(text: &str, gamma: Option<f32>) -> String {
    calls(text, |function, arguments| {
        let reads = ["Sample", "Load", "Gather"].iter().any(|verb| function.starts_with(verb));
        let (read, gamma) = (call(function, &arguments), gamma.unwrap_or(0.0));
        reads.then(|| format!("mistaken_decode({read}, {gamma:?})"))
    })
}

fn call(function: &str, arguments: &[String]) -> String {
    format!("texture{function}({})", arguments.join(", "))
}

/// Replaces each call of a function whose name starts with `texture`, where `change` has other text for
/// the rest of its name and its arguments.
fn calls(text: &str, change: impl Fn(&str, Vec<String>) -> Option<String>) -> String {
    let mut text = without_comments(text);
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let starts = Vec::from_iter(text.match_indices("texture").map(|(start, _)| start));
    // From the end, so that a call among the arguments of another is done first.
    for start in starts.into_iter().rev() {
        let rest = &text[start + "texture".len()..];
        let (function, rest) = rest.split_at(rest.find(|it| !is_in_name(it)).unwrap_or(0));
        if !text[..start].ends_with(is_in_name)
            && let Some((arguments, after)) =
                rest.trim_start().strip_prefix('(').and_then(arguments)
            && let Some(new) = change(function, arguments)
        {
            text.replace_range(start..text.len() - after.len(), &new);
        }
    }
    format!("{text}\n{HELPERS}")
}

/// The arguments that `text` starts with, and what follows their closing bracket.
fn arguments(text: &str) -> Option<(Vec<String>, &str)> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, letter) in text.char_indices() {
        match (letter, depth) {
            ('(' | '[', _) => depth += 1,
            (')' | ']', 1..) => depth -= 1,
            (',' | ')', 0) => {
                found
                    .extend(Some(text[start..index].trim().to_owned()).filter(|it| !it.is_empty()));
                start = index + 1;
                if letter == ')' {
                    return Some((found, &text[start..]));
                }
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_calls_are_rewritten_and_other_names_are_not() {
        let text = "my_textureSample(t, s, uv) + textureSample (t, // a, b)\n s, textureSample(t, s, f(1, 2),).xy, OFFSET)";
        let expected = "my_textureSample(t, s, uv) + textureSampleBias(t, s, textureSampleBias(t, s, f(1, 2), -1.0).xy, -1.0, OFFSET)";
        assert_eq!(with_bias(text, -1.0).lines().next(), Some(expected));
    }
}
