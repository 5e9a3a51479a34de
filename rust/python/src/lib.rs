//! `tsadscore._core`: arrays to slices, GIL release, results to dicts, errors to exceptions.

mod alerts;
mod arrays;
mod benchmarks;
mod comparison;
mod ensemble;
mod events;
mod groups;
mod labels;
mod protocols;
mod ranking;
mod reports;
mod table;
mod telemetry;
mod time;
mod windows;

use pyo3::exceptions::PyValueError;
use pyo3::marker::Ungil;
use pyo3::prelude::*;

/// The system allocator hands large buffers back after each call, and faulting them in again
/// then takes up to half the time of the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::alerts::score_alerts;
    #[pymodule_export]
    use crate::arrays::{is_ready, list_as_floats};
    #[pymodule_export]
    use crate::benchmarks::{nab_score, pate, pate_f1, tsb_ad_metrics, ucr_score};
    #[pymodule_export]
    use crate::comparison::{chance, evaluate_baseline, random_guess, standings};
    #[pymodule_export]
    use crate::ensemble::{combine_scores, combine_verdicts};
    #[pymodule_export]
    use crate::events::{Events, delay_statistic, label_iou};
    #[pymodule_export]
    use crate::groups::{Groups, n_repeats};
    #[pymodule_export]
    use crate::labels::Labels;
    #[pymodule_export]
    use crate::protocols::{best_threshold, curve, f_beta, score};
    #[pymodule_export]
    use crate::ranking::{
        average_precision, buffered_areas, estimate_window, point_adjusted_area, precision_at_k,
        roc_auc,
    };
    #[pymodule_export]
    use crate::table::{Plan, metric_names};
    #[pymodule_export]
    use crate::telemetry::{
        best_point_adjusted_f1, false_alarm_rate_at_recall, match_sequences, point_adjust, pr_auc,
        sequence_prf, windows_to_point_scores, windows_to_points,
    };
    #[pymodule_export]
    use crate::time::{
        as_regular, folds, infer_period, label_delays, outer_join, same_axis, time_order,
        to_events, to_labels,
    };
    #[pymodule_export]
    use crate::windows::from_windows;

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

/// Runs `kernel`, without the GIL if `samples` makes that worthwhile.
fn detached<T: Ungil>(py: Python<'_>, samples: usize, kernel: impl Ungil + FnOnce() -> T) -> T {
    if samples < SMALL { kernel() } else { py.detach(kernel) }
}

/// As [`detached`], for a kernel that may refuse its input.
fn run<T: Send>(
    py: Python<'_>,
    samples: usize,
    kernel: impl Send + FnOnce() -> tsadscore::Result<T>,
) -> PyResult<T> {
    detached(py, samples, kernel).map_err(value_error)
}

fn value_error(error: tsadscore::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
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
