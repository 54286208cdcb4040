//! Changing values in the text of a scene file, and keeping its comments and layout.

use toml::{Table, Value};
use toml_edit::{DocumentMut, Item};

use crate::error::LoadError;
use crate::file;

/// `text`, changed only where it must be to read as `wanted`.
pub fn rewrite(text: &str, wanted: &Table) -> Result<String, LoadError> {
    let mut document: DocumentMut = text.parse().map_err(|error| LoadError::new("", error))?;
    let written = Value::Table(file::document(text, &[])?);
    update(document.as_item_mut(), Some(&written), &Value::Table(wanted.clone()));
    Ok(document.to_string())
}

/// Makes `item`, which reads as `written`, read as `wanted`.
fn update(item: &mut Item, written: Option<&Value>, wanted: &Value) {
    match (written, wanted) {
        (Some(written), _) if written == wanted => {}
        // A table that is written as dotted keys would vanish with the last of them.
        (Some(Value::Table(written)), Value::Table(wanted)) if !wanted.is_empty() => {
            if let Some(table) = item.as_table_like_mut() {
                for key in written.keys().filter(|&key| !wanted.contains_key(key)) {
                    table.remove(key);
                }
            }
            for (key, value) in wanted {
                update(&mut item[key], written.get(key), value);
            }
            if let Some(table) = item.as_inline_table_mut() {
                table.fmt();
            }
        }
        (Some(Value::Array(written)), Value::Array(wanted))
            if written.len() == wanted.len()
                && (item.is_array() || wanted.iter().all(has_keys)) =>
        {
            for (index, value) in wanted.iter().enumerate() {
                update(&mut item[index], written.get(index), value);
            }
        }
        _ => {
            let mut value: toml_edit::Value =
                wanted.to_string().parse().expect("values print as TOML");
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        }
    }
}

/// Whether `value` can stay an entry of an array that is written as `[[tables]]`.
fn has_keys(value: &Value) -> bool {
    value.as_table().is_some_and(|table| !table.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "\
# Above.
version = 1
list = [1, 2] # Beside.
inline = { a = 1 }
dotted.a = 1

[table]
# Inside.
a = 1_000 # Kept as it is spelled.

[outer.inner]
a = 1

[[rows]]
a = 1
";

    /// The text with one setting, which must read as that setting says.
    fn with(setting: &str) -> String {
        let wanted = file::document(TEXT, &[setting.parse().unwrap()]).unwrap();
        let text = rewrite(TEXT, &wanted).unwrap();
        assert_eq!(text.parse::<Table>().unwrap(), wanted, "{text}");
        text
    }

    #[test]
    fn only_the_changed_value_changes() {
        assert_eq!(with("version=1"), TEXT);
        assert_eq!(with("list.1=2.5"), TEXT.replace("[1, 2]", "[1, 2.5]"));
        assert_eq!(with("list=[3]"), TEXT.replace("[1, 2]", "[3]"));
        assert_eq!(with("table.a=text"), TEXT.replace("1_000", "\"text\""));
        assert_eq!(with("inline.b=2"), TEXT.replace("{ a = 1 }", "{ a = 1, b = 2 }"));
    }

    #[test]
    fn any_value_can_be_put_in_any_place() {
        let values =
            ["7", "{ b = [{ c = 0.1 }] }", "[{ b = 1 }]", "{}", "[]", "a \"b\" \\ '''\n[c]"];
        let replaced = ["inline", "dotted", "table", "outer", "outer.inner", "rows", "list.0"];
        let added = ["new.a.b", "inline.b.c", "dotted.b", "table.b", "outer.b", "rows.0.b"];
        for key in replaced.iter().chain(&added).chain(&["rows.0"]) {
            for value in values {
                assert!(with(&format!("{key}={value}")).starts_with("# Above.\n"));
            }
        }
    }
}
