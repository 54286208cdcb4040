//! Deserializing a tree of values, with the key of any error. Scene files and glTF both come here.
//!
//! `serde_path_to_error` does the same for any format, but its wrappers around each of our hundred or
//! so types made up half of this crate's code. This is one type, and calls only the visitor methods
//! that can succeed.

use std::fmt::Display;
use std::iter::Enumerate;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, Unexpected, Visitor};
use serde_json::Value;

use crate::error::LoadError;

pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, LoadError> {
    T::deserialize(Node(value)).map_err(|error| *error.0)
}

/// Boxed, since every visitor passes it on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Error(Box<LoadError>);

impl de::Error for Error {
    #[inline(never)]
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new(LoadError::new("", message)))
    }

    #[cold]
    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        let values = if length == 1 { "value" } else { "values" };
        Self::custom(format_args!("it has {length} {values}, and must be {expected}"))
    }
}

impl Error {
    #[cold]
    fn inside(self, key: &dyn Display) -> Self {
        Self(Box::new(self.0.inside(&[&key.to_string()])))
    }
}

struct Node<'a>(&'a Value);

impl Node<'_> {
    #[cold]
    fn is_not(&self, expected: &dyn Expected) -> Error {
        let found = match self.0 {
            Value::Null => Unexpected::Other("null"),
            Value::Bool(value) => Unexpected::Bool(*value),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => Unexpected::Signed(whole),
                None => Unexpected::Float(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match (number.as_i64(), number.as_u64()) {
                (_, Some(whole)) => visitor.visit_u64(whole),
                (Some(negative), _) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::String(text) = self.0 else { return Err(self.is_not(&visitor)) };
        visitor.visit_str(text)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Array(all) = self.0 else { return Err(self.is_not(&visitor)) };
        let mut items = Items(all.iter().enumerate());
        let value = visitor.visit_seq(&mut items)?;
        match items.0.len() {
            0 => Ok(value),
            extra => {
                let (given, taken) = (all.len(), all.len() - extra);
                Err(de::Error::custom(format_args!("it has {given} values, and must have {taken}")))
            }
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Object(table) = self.0 else { return Err(self.is_not(&visitor)) };
        visitor.visit_map(Entries { rest: table.iter(), current: None })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.0.is_array() {
            self.deserialize_seq(visitor)
        } else {
            self.deserialize_map(visitor)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(StrDeserializer::new(word)),
            Value::Object(table) if table.len() == 1 => {
                let entries = Entries { rest: table.iter(), current: None };
                // The variant's name is no part of a key, since a file writes it as a `type`.
                visitor.visit_enum(MapAccessDeserializer::new(entries)).map_err(|mut error| {
                    error.0.key.drain(..error.0.key.len().min(1));
                    error
                })
            }
            _ => Err(self.is_not(&"a string")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char string bytes byte_buf unit unit_struct
        tuple tuple_struct identifier ignored_any
    }
}

struct Items<'a>(Enumerate<std::slice::Iter<'a, Value>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        match seed.deserialize(Node(item)) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(error.inside(&index)),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'a> {
    rest: serde_json::map::Iter<'a>,
    current: Option<(&'a String, &'a Value)>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else { return Ok(None) };
        match seed.deserialize(StrDeserializer::<Error>::new(key)) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(error.inside(key)),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, value) = self.current.expect("a key is read before its value");
        seed.deserialize(Node(value)).map_err(|error| error.inside(key))
    }
}
