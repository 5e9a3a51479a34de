//! Protocols by name, and the three things to do with one.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tsadscore::{
    Affiliation, BalancedPointAdjusted, Bias, Cardinality, Composite, Etapr, EventWise,
    PointAdjusted, Pointwise, Protocol, RangeBased, Search, SegmentWise,
};

use crate::data::arrays::Array;
use crate::data::labels::Labels;
use crate::reports::{Dict, IntoDict};
use crate::{PACKED, choose, run, value_error};

type Options<'py> = Bound<'py, PyTuple>;

/// Evaluates `$body` with `$protocol` bound to the protocol of that name and those options.
macro_rules! with_protocol {
    ($name:expr, $options:expr, |$protocol:ident| $body:expr) => {
        with_protocol!($name, $protocol, $body, {
            "pointwise" => Pointwise,
            "point_adjusted" => $options.extract().map(|(k, delay)| PointAdjusted { k, delay })?,
            "balanced_point_adjusted" => $options.extract().map(|(width,)| BalancedPointAdjusted { width })?,
            "etapr" => $options.extract().map(|(theta_p, theta_r)| Etapr { theta_p, theta_r })?,
            "composite" => Composite,
            "segment_wise" => SegmentWise,
            "event_wise" => EventWise,
            "range_based" => range_based($options)?,
            "affiliation" => Affiliation,
        })
    };
    ($name:expr, $protocol:ident, $body:expr, { $($key:literal => $make:expr,)* }) => {
        match $name {
            $($key => {
                let $protocol = $make;
                $body
            })*
            other => Err(PyValueError::new_err(format!("unknown protocol {other:?}"))),
        }
    };
}

fn range_based(options: &Options<'_>) -> PyResult<RangeBased> {
    let cardinalities = [("one", Cardinality::One), ("reciprocal", Cardinality::Reciprocal)];
    let biases = [
        ("flat", Bias::Flat),
        ("front", Bias::Front),
        ("back", Bias::Back),
        ("middle", Bias::Middle),
    ];
    Ok(RangeBased {
        alpha: options.get_item(0)?.extract()?,
        cardinality: choose("cardinality", &options.get_item(1)?, &cardinalities)?,
        bias: choose("bias", &options.get_item(2)?, &biases)?,
        precision_bias: choose("precision_bias", &options.get_item(3)?, &biases)?,
    })
}

#[pyfunction]
pub fn score<'py>(
    truth: &Labels,
    flagged: &Labels,
    name: &str,
    options: &Options<'py>,
) -> PyResult<Dict<'py>> {
    let py = options.py();
    with_protocol!(name, options, |protocol| {
        run(py, truth.len() / PACKED, || protocol.score(&**truth, &**flagged))?.into_dict(py)
    })
}

#[pyfunction]
pub fn best_threshold<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    name: &str,
    options: &Options<'py>,
    beta: f64,
    n_thresholds: Option<usize>,
) -> PyResult<Dict<'py>> {
    let search = Search { beta, n_thresholds };
    with_protocol!(name, options, |protocol| {
        truth
            .with_scores(scores, |series| series.best_threshold(&protocol, search))?
            .into_dict(scores.py())
    })
}

#[pyfunction]
pub fn curve<'py>(
    truth: &Labels,
    scores: &Array<'py>,
    name: &str,
    options: &Options<'py>,
) -> PyResult<Dict<'py>> {
    with_protocol!(name, options, |protocol| {
        truth.with_scores(scores, |series| series.curve(&protocol))?.into_dict(scores.py())
    })
}

#[pyfunction]
pub fn f_beta(precision: f64, recall: f64, beta: f64) -> PyResult<f64> {
    tsadscore::f_beta(precision, recall, beta).map_err(value_error)
}

#[pyfunction]
pub fn point_adjusted_area(truth: &Labels, scores: &Array<'_>) -> PyResult<f64> {
    truth.with_scores(scores, |series| Ok(series.point_adjusted_area()))
}
