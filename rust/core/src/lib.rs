//! Exact, fast scores for time-series anomaly detectors.
//!
//! ```
//! use tsadscore::{PointAdjusted, Search};
//!
//! let y_true = [false, true, true, false, false];
//! let scores = [0.1, 0.9, 0.3, 0.4, 0.2];
//! assert_eq!(tsadscore::roc_auc(&y_true, &scores)?, 5.0 / 6.0);
//!
//! let best = tsadscore::best_threshold(&y_true, &scores, &PointAdjusted::default(), Search::default())?;
//! assert_eq!((best.threshold, best.report.f1), (0.9, 1.0));
//! # Ok::<(), tsadscore::Error>(())
//! ```
//!
//! # Rules that every function shares
//!
//! - Truth comes first. Labels are slices of any [`Label`] type, or [`Labels`] scanned earlier.
//! - Scores are `f32` or `f64`, and higher is more anomalous. A sample is flagged when
//!   `score >= threshold`, so ties are never split. NaN means "not scored".
//! - An undefined result is NaN. Bad input is an [`Error`], never a panic.
//!
//! To compute several metrics of one detector, prepare a [`Series`] once and call its methods.

// Each layer uses only those above it.
mod cancel;
mod error;
#[doc(hidden)] // public for the Python binding alone
pub mod memory;
mod options;
mod simd;

mod data;

mod kernels;

mod metrics;

mod compat;

mod plan;

mod compare;

#[cfg(test)]
mod tests;

pub use cancel::cancellable;
pub use compare::{
    Baseline, Better, Chance, Difference, Draws, Estimate, Friedman, Interval, Jackknife,
    MAX_DRAWS, MAX_EXACT_PAIRS, RandomGuess, SignedRanks, Standing, controls, holm, random_guess,
    standings, wilcoxon,
};
pub use compat::{esa_adb, telemetry, tsb_ad};
pub use data::groups::{Groups, Key};
pub use data::intervals::Events;
pub use data::labels::{AsLabels, Label, Labels, MAX_SAMPLES};
pub use data::scores::Scores;
pub use data::time::{Fold, OuterJoin, SplitMode, TimeAxis, split_train_test};
pub use error::{Error, Result};
pub use kernels::grid::MAX_THRESHOLDS;
pub use kernels::series::Series;
pub use kernels::unscored::Unscored;
pub use kernels::windows::{WindowReduce, Windows};
pub use memory::within_memory;
pub use metrics::alerts::{
    Alert, AlertBudget, AlertFigures, AlertPoint, AlertReport, AlertRules, AlertScope,
    ChosenAlertRule, Incident, Maintenance, Outcome, Page, ScoredSeries, alert_curve,
    choose_alert_rule, score_alerts, score_alerts_in,
};
pub use metrics::change_points::{ChangePointScore, ChangePoints, Placement, change_point_score};
pub use metrics::diagnosis::{Diagnosis, DiagnosisReport, DiagnosisVariant, diagnosis};
pub use metrics::ensemble::{Normalize, Reduce, Rule, combine_scores, combine_verdicts};
pub use metrics::events::{DelayStatistic, iou};
pub use metrics::nab::{Nab, NabScore, Profile, nab_score};
pub use metrics::pate::{MAX_SPLITS, Pate, pate, pate_f1};
pub use metrics::period::estimate_window;
pub use metrics::protocols::{
    Affiliation, AffiliationReport, AnyProtocol, AnyReport, BalancedPointAdjusted, Bias,
    Cardinality, Composite, CompositeReport, Curve, Etapr, EventReport, EventWeight, EventWise,
    PointAdjusted, PointReport, Pointwise, Protocol, RangeBased, Rates, Report, SegmentWise, Share,
    Totals, WeightedPointAdjusted, affiliation, balanced_point_adjusted, composite, etapr,
    event_wise, f_beta, point_adjusted, point_adjusted_area, pointwise, range_based, segment_wise,
};
pub use metrics::roc::{OperatingPoint, average_precision, false_alarm_rate_at_recall, roc_auc};
pub use metrics::search::{Best, Search, best_threshold, curve};
pub use metrics::top_scores::{precision_at_k, ucr_score};
pub use metrics::vus::{Areas, Buffer, MAX_WINDOW, Variant, range_auc, vus};
pub use options::Value;
pub use plan::{
    Area, BufferOptions, Fitted, MIN_EXCESSES, Metric, Plan, Pool, Rate, Settings, ThresholdRule,
    Validation, evaluate,
};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
