//! Keyword options, as the core's values.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyString};
use tsadscore::Value;

/// The keywords and values of a dict, kept alive while the core borrows their text.
pub struct Options<'py>(Vec<(Bound<'py, PyString>, Bound<'py, PyAny>, Option<String>)>);

impl<'py> Options<'py> {
    pub fn new(options: &Bound<'py, PyDict>) -> PyResult<Self> {
        let entry = |(keyword, item): (Bound<'py, PyAny>, Bound<'py, PyAny>)| {
            let shown =
                plain(&item).is_none().then(|| format!("{item:?}").chars().take(80).collect());
            Ok((keyword.cast_into()?, item, shown))
        };
        options.iter().map(entry).collect::<PyResult<_>>().map(Self)
    }

    pub fn values(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        self.0.iter().map(|(keyword, item, shown)| {
            let other = Value::Other(shown.as_deref().unwrap_or_default());
            (keyword.to_str().unwrap_or("?"), plain(item).unwrap_or(other))
        })
    }
}

/// The package has already turned NumPy's scalars into these types.
fn plain<'a>(item: &'a Bound<'_, PyAny>) -> Option<Value<'a>> {
    if item.is_none() {
        Some(Value::None)
    } else if let Ok(flag) = item.cast::<PyBool>() {
        Some(Value::Flag(flag.is_true()))
    } else if let Ok(number) = item.cast::<PyFloat>() {
        Some(Value::Number(number.value()))
    } else if item.is_instance_of::<PyInt>() {
        let huge = |_| Value::Number(item.extract().unwrap_or(f64::INFINITY));
        Some(item.extract().map_or_else(huge, Value::Integer))
    } else {
        item.cast::<PyString>().ok()?.to_str().ok().map(Value::Word)
    }
}

pub fn to_python<'py>(py: Python<'py>, value: Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Flag(flag) => flag.into_bound_py_any(py),
        Value::Integer(integer) => integer.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Word(word) => word.into_bound_py_any(py),
        _ => Ok(py.None().into_bound(py)),
    }
}
