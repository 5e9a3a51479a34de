//! Threshold rules.

use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tsadscore::{ThresholdRule, Validation};

use super::Metric;
use crate::data::arrays::{self, Array};
use crate::data::labels::Labels;
use crate::{PACKED, exception, run};

#[pyclass(frozen, module = "tsadscore._core")]
pub struct Rule(ThresholdRule);

#[pymethods]
impl Rule {
    #[staticmethod]
    fn quantile(q: f64) -> PyResult<Self> {
        Self::checked(ThresholdRule::Quantile { q })
    }

    #[staticmethod]
    fn sigma(k: f64) -> PyResult<Self> {
        Self::checked(ThresholdRule::Sigma { k })
    }

    #[staticmethod]
    fn peaks_over_threshold(risk: f64, level: f64) -> PyResult<Self> {
        Self::checked(ThresholdRule::PeaksOverThreshold { risk, level })
    }

    /// `goal` is the best F-score that is searched for.
    #[staticmethod]
    fn validation(share: f64, goal: &Metric) -> PyResult<Self> {
        let tsadscore::Metric::Best(protocol, search) = goal.0 else {
            return Err(PyValueError::new_err(format!("{} is not a best F-score", goal.0)));
        };
        Self::checked(ThresholdRule::Validation(Validation { share, protocol, search }))
    }

    fn fit(&self, scores: &Array<'_>, truth: Option<&Labels>) -> PyResult<f64> {
        let (values, truth) = (arrays::scores(scores)?, truth.map(|labels| &**labels));
        run(scores.py(), scores.len(), || self.0.fit(values, truth))
    }

    /// The threshold, and the labels of the last rows, on which it is fair to test it.
    fn apply(
        &self,
        truth: &Labels,
        scores: &Array<'_>,
        calibration: Option<Array<'_>>,
    ) -> PyResult<(f64, Labels)> {
        let calibration = calibration.as_ref().map(arrays::scores).transpose()?;
        truth.with_scores(scores, |series| {
            let fitted = self.0.apply(series, calibration)?;
            Ok((fitted.threshold, Labels(fitted.test.labels().clone())))
        })
    }

    /// The labels that [`Self::apply`] gives.
    fn tested(&self, py: Python<'_>, truth: &Labels) -> PyResult<Labels> {
        run(py, truth.len() / PACKED, || Ok(Labels(self.0.tested_labels(truth))))
    }
}

impl Rule {
    fn checked(rule: ThresholdRule) -> PyResult<Self> {
        rule.check().map(|()| Self(rule)).map_err(exception)
    }
}
