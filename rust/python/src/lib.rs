//! `tsadscore._core`: arrays to slices, GIL release, results to dicts, errors to exceptions.

mod allocator;
mod compare;
mod compat;
mod data;
mod kernels;
mod memory;
mod metrics;
mod options;
mod plan;
mod reports;

use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::compare::controls::{
        Outline, baseline_scores, matching_threshold, shifted, stretched,
    };
    #[pymodule_export]
    use crate::compare::standings::{
        Standings, estimate_mean, estimate_pooled, holm, p_of_first, with_failures,
    };
    #[pymodule_export]
    use crate::compare::{Jackknife, chance, random_guess};
    #[pymodule_export]
    use crate::compat::esa_adb::esa_adb_score;
    #[pymodule_export]
    use crate::compat::telemetry::{
        best_point_adjusted_f1, false_alarm_rate_at_recall, match_sequences, point_adjust, pr_auc,
        sequence_prf, windows_to_point_scores, windows_to_points,
    };
    #[pymodule_export]
    use crate::compat::tsb_ad::tsb_ad_metrics;
    #[pymodule_export]
    use crate::data::arrays::{is_ready, list_as_floats};
    #[pymodule_export]
    use crate::data::groups::{Groups, n_repeats};
    #[pymodule_export]
    use crate::data::intervals::Events;
    #[pymodule_export]
    use crate::data::labels::Labels;
    #[pymodule_export]
    use crate::data::time::{
        as_regular, folds, infer_period, label_delays, same_axis, time_order, to_events, to_labels,
    };
    #[pymodule_export]
    use crate::kernels::windows::from_windows;
    #[pymodule_export]
    use crate::metrics::alerts::{alert_curve, choose_alert_rule, score_alerts, to_alerts};
    #[pymodule_export]
    use crate::metrics::change_points::change_point_score;
    #[pymodule_export]
    use crate::metrics::diagnosis::diagnosis;
    #[pymodule_export]
    use crate::metrics::ensemble::{combine_scores, combine_verdicts};
    #[pymodule_export]
    use crate::metrics::events::{delay_statistic, label_iou};
    #[pymodule_export]
    use crate::metrics::nab::nab_score;
    #[pymodule_export]
    use crate::metrics::pate::PateBuffers;
    #[pymodule_export]
    use crate::metrics::protocols::{Protocol, f_beta, point_adjusted_area};
    #[pymodule_export]
    use crate::metrics::roc::{average_precision, roc_auc};
    #[pymodule_export]
    use crate::metrics::top_scores::{precision_at_k, ucr_score};
    #[pymodule_export]
    use crate::metrics::vus::{both_areas, estimate_window};
    #[pymodule_export]
    use crate::plan::{Metric, Plan, Pool, Rule, default_metric_names, metric_names};

    #[pymodule_export]
    const MAX_SAMPLES: usize = tsadscore::MAX_SAMPLES;
    #[pymodule_export]
    const MAX_THRESHOLDS: usize = tsadscore::MAX_THRESHOLDS;
    #[pymodule_export]
    const MAX_WINDOW: usize = tsadscore::MAX_WINDOW;
    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

/// Below this many samples a kernel is over sooner than the GIL could be won back.
const SMALL: usize = 4096;
/// A pass over bits or bytes does this many samples in the time that ranking takes for one.
const PACKED: usize = 32;

/// Runs `kernel` until it ends, memory runs out or a signal handler raises. The GIL is released if
/// `samples` makes that worthwhile.
fn run<T: Send>(
    py: Python<'_>,
    samples: usize,
    kernel: impl Send + FnOnce() -> tsadscore::Result<T>,
) -> PyResult<T> {
    let watched = || tsadscore::cancellable(is_interrupted, || tsadscore::within_memory(kernel));
    let result = if samples < SMALL { watched() } else { py.detach(watched) };
    let value = result.map_err(|error| PyErr::take(py).unwrap_or_else(|| exception(error)))?;
    if samples >= SMALL || memory::is_check_due() {
        memory::check_room(py)?;
    }
    Ok(value)
}

/// Runs Python's signal handlers, and leaves any exception that they raise for [`run`] to take.
fn is_interrupted() -> bool {
    let has_raised =
        |py: Python<'_>| py.check_signals().map_err(|error| error.restore(py)).is_err();
    Python::try_attach(has_raised).unwrap_or(false)
}

fn exception(error: tsadscore::Error) -> PyErr {
    use tsadscore::Error::{OutOfMemory, UnknownOption, WrongType};
    match error {
        WrongType { .. } | UnknownOption { .. } => PyTypeError::new_err(error.to_string()),
        OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// As [`exception`], with the words of `explain` if the input is at fault.
fn refusal(error: tsadscore::Error, explain: impl FnOnce(&tsadscore::Error) -> String) -> PyErr {
    match error {
        tsadscore::Error::OutOfMemory(_) => exception(error),
        _ => PyValueError::new_err(explain(&error)),
    }
}

/// The choice that the option `name` names.
fn choose<T: Copy>(name: &str, given: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let word = given.extract::<&str>().ok();
    let chosen = choices.iter().find(|(spelling, _)| Some(*spelling) == word);
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let valid: Vec<&str> = choices.iter().map(|&(spelling, _)| spelling).collect();
        PyValueError::new_err(format!("{name} must be one of {}, not {given:?}", valid.join(", ")))
    })
}
