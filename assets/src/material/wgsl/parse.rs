//! Parsing a shader, with advice for text that is not plain WGSL.

use texmath_wgsl::{Error, Parsed, without_comments};

use crate::error::LoadError;

/// Words that their declarations start with.
const GLSL_AND_HLSL: [&str; 15] = [
    "#version",
    "precision",
    "void",
    "uniform",
    "layout",
    "varying",
    "in",
    "out",
    "cbuffer",
    "Texture2D",
    "float",
    "float2",
    "float3",
    "float4",
    "sampler2D",
];

/// `text` is the file at `path`, and `library` follows it.
pub fn parse(path: &str, text: &str, library: &str) -> Result<Parsed, LoadError> {
    Parsed::new(path, text, library).map_err(|error| {
        let code = without_comments(text);
        let line = code.lines().nth((error.line as usize).saturating_sub(1)).unwrap_or_default();
        match (&error.diagnostic, other_language(line.trim())) {
            (Some(_), Some(advice)) => LoadError::new("", Error::new(path, error.line, advice)),
            (Some(diagnostic), None) => {
                LoadError::new("", diagnostic.trim_end().trim_start_matches("error: "))
            }
            (None, _) => LoadError::new("file", error),
        }
    })
}

/// What to do about a `line` that the parser stopped at, if it is for a preprocessor or of another language.
fn other_language(line: &str) -> Option<String> {
    let word = match line.find('#') {
        Some(start) => line[start..].split_whitespace().next()?,
        None => line.split([' ', '(']).next()?,
    };
    Some(match word {
        "#import" | "#include" | "import" => format!(
            "`{word}` is not WGSL, and no other file is read. Paste in what it brings, or give the \
             file that your engine's preprocessor writes"
        ),
        _ if GLSL_AND_HLSL.contains(&word) => format!(
            "`{word}` is of GLSL or HLSL, and only WGSL is read. Translate the shader first"
        ),
        _ if word.starts_with('#') => format!(
            "`{word}` is for a preprocessor, and WGSL has none. Write out what it stands for, or give \
             the file that your engine's preprocessor writes"
        ),
        _ => return None,
    })
}
