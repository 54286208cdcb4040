//! Putting an image file in the place of any texture.

use toml::{Table, Value};

/// The entry that reads `file`, and that can stand wherever the texture `old` did.
pub fn with_file(old: &Table, file: &Value) -> Table {
    let kind = old.get("type").and_then(Value::as_str).unwrap_or_default();
    let mut entry = old.clone();
    if matches!(kind, "image" | "heights" | "volume") {
        entry.retain(|key, _| !key.ends_with("files"));
    } else {
        entry.retain(|key, _| matches!(key, "format" | "shape"));
        let axes = old.get("size").and_then(Value::as_array).map_or(2, Vec::len);
        let is_heights = old.get("heights").and_then(Value::as_bool) == Some(true);
        let mut fill = |key: &str, value: &str| _ = entry.entry(key).or_insert(value.into());
        fill("type", if is_heights { "heights" } else { "image" });
        match kind {
            "normals" => fill("format", "rgba8"),
            "landscape" => fill("shape", "cube"),
            "noise" => {
                fill("format", "r8");
                fill("shape", &format!("{axes}d"));
            }
            _ => {}
        }
    }
    entry.insert("file".into(), file.clone());
    entry
}
