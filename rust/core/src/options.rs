//! Options by keyword, for callers that choose a metric at run time.
//!
//! Each metric holds its options in typed fields, and lists those fields once, by name.

use std::fmt;

use crate::error::{Error, Result};

/// The value of an option that is set or read by its name.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// No value, for an option that may be left out.
    None,
    /// Yes or no.
    Flag(bool),
    /// A whole number. It also serves where a number is wanted.
    Integer(i64),
    /// Any number. A whole one also serves as an integer.
    Number(f64),
    /// One of an option's choices, such as `"front"`.
    Word(&'a str),
    /// A value of a kind that no option takes, as an error should show it.
    Other(&'a str),
}

/// As Python writes it, so that a metric's key reads like the call that made it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => formatter.write_str("None"),
            Self::Flag(flag) => formatter.write_str(if *flag { "True" } else { "False" }),
            Self::Integer(integer) => write!(formatter, "{integer}"),
            Self::Number(number) if number.is_nan() => formatter.write_str("nan"),
            Self::Number(number) => write!(formatter, "{number:?}"),
            Self::Word(word) => write!(formatter, "'{}'", word.escape_debug()),
            Self::Other(shown) => formatter.write_str(shown),
        }
    }
}

/// The options of one metric or protocol, each with its keyword.
pub(crate) type Fields<'a> = Vec<(&'static str, &'a mut dyn Field)>;

/// Sets the option `keyword` among `fields`. `owner` says whose they are.
pub(crate) fn set(
    mut fields: Fields,
    keyword: &str,
    value: Value,
    owner: impl FnOnce() -> String,
) -> Result<()> {
    if let Some((name, field)) = fields.iter_mut().find(|(name, _)| *name == keyword) {
        return field.set(name, value);
    }
    let valid: Vec<&str> = fields.iter().map(|&(name, _)| name).collect();
    let valid = if valid.is_empty() { "none".to_owned() } else { valid.join(", ") };
    Err(Error::UnknownOption { owner: owner(), keyword: keyword.to_owned(), valid })
}

/// A type that an option can have.
pub(crate) trait Field {
    fn get(&self) -> Value<'static>;
    fn set(&mut self, name: &'static str, value: Value) -> Result<()>;
}

/// An option that is one of a few words.
pub(crate) trait Choice: Copy + PartialEq + 'static {
    const WORDS: &[(&str, Self)];
}

impl<T: Choice> Field for T {
    fn get(&self) -> Value<'static> {
        let chosen = T::WORDS.iter().find(|(_, choice)| choice == self);
        chosen.map_or(Value::None, |&(word, _)| Value::Word(word))
    }

    fn set(&mut self, name: &'static str, value: Value) -> Result<()> {
        let Some(&(_, choice)) = T::WORDS.iter().find(|(word, _)| Value::Word(word) == value)
        else {
            let words: Vec<&str> = T::WORDS.iter().map(|&(word, _)| word).collect();
            return Err(Error::out_of_range(name, format!("one of {}", words.join(", ")), value));
        };
        *self = choice;
        Ok(())
    }
}

impl Field for f64 {
    fn get(&self) -> Value<'static> {
        Value::Number(*self)
    }

    fn set(&mut self, name: &'static str, value: Value) -> Result<()> {
        *self = match value {
            Value::Number(number) => number,
            Value::Integer(integer) => integer as f64,
            _ => return Err(wrong_type(name, "a number", value)),
        };
        Ok(())
    }
}

impl Field for usize {
    fn get(&self) -> Value<'static> {
        Value::Integer(i64::try_from(*self).unwrap_or(i64::MAX))
    }

    fn set(&mut self, name: &'static str, value: Value) -> Result<()> {
        let integer = match value {
            Value::Integer(integer) => integer,
            Value::Number(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                number as i64
            }
            Value::Number(_) => {
                return Err(Error::out_of_range(name, "a whole number that fits 64 bits", value));
            }
            _ => return Err(wrong_type(name, "an integer", value)),
        };
        *self = integer.try_into().map_err(|_| Error::out_of_range(name, "at least 0", value))?;
        Ok(())
    }
}

impl Field for bool {
    fn get(&self) -> Value<'static> {
        Value::Flag(*self)
    }

    fn set(&mut self, name: &'static str, value: Value) -> Result<()> {
        let Value::Flag(flag) = value else { return Err(wrong_type(name, "True or False", value)) };
        *self = flag;
        Ok(())
    }
}

impl<T: Field + Default> Field for Option<T> {
    fn get(&self) -> Value<'static> {
        self.as_ref().map_or(Value::None, T::get)
    }

    fn set(&mut self, name: &'static str, value: Value) -> Result<()> {
        if value == Value::None {
            *self = None;
            return Ok(());
        }
        self.get_or_insert_default().set(name, value)
    }
}

#[cold]
fn wrong_type(name: &'static str, expected: &'static str, value: Value) -> Error {
    Error::WrongType { name, expected, value: value.to_string() }
}
