//! Finds the keywords that a host function takes, by asking its struct which fields it wants.

use std::fmt;

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};

/// The names of a function's keywords, unless it takes any.
#[derive(Clone, Copy, Debug)]
pub struct KeywordNames(pub(super) Option<&'static [&'static str]>);

pub(super) fn keywords_of<T: DeserializeOwned>() -> KeywordNames {
    T::deserialize(Asking).err().unwrap_or(KeywordNames(None))
}

/// It fails at once, and its error is the answer.
struct Asking;

impl<'de> Deserializer<'de> for Asking {
    type Error = KeywordNames;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, KeywordNames> {
        Err(KeywordNames(None))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, KeywordNames> {
        Err(KeywordNames(Some(fields)))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// As a signature lists them.
impl fmt::Display for KeywordNames {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.map_or("keywords...".to_owned(), |names| names.join(", ")))
    }
}

impl std::error::Error for KeywordNames {}

impl de::Error for KeywordNames {
    fn custom<T: fmt::Display>(_: T) -> KeywordNames {
        KeywordNames(None)
    }
}
