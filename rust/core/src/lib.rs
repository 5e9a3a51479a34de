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

mod comparison;
mod ensemble;
mod error;
mod events;
mod grid;
mod groups;
mod labels;
mod nab;
mod pate;
mod period;
mod protocols;
mod ranking;
mod roc;
mod scores;
mod series;
mod simd;
mod sliding;
mod statistics;
mod sweep;
mod table;
pub mod telemetry;
#[cfg(test)]
mod tests;
mod thresholds;
mod time;
mod top_scores;
pub mod tsb_ad;
mod vus;
mod windows;

pub use comparison::{
    Baseline, Chance, Draws, MAX_DRAWS, RandomGuess, Standing, random_guess, standings,
};
pub use ensemble::{Normalize, Reduce, Rule, combine_scores, combine_verdicts};
pub use error::{Error, Result};
pub use events::{
    Alert, AlertReport, AlertRules, DelayStatistic, Events, Incident, Page, iou, score_alerts,
};
pub use grid::MAX_THRESHOLDS;
pub use groups::{Groups, Key};
pub use labels::{AsLabels, Label, Labels, MAX_SAMPLES};
pub use nab::{Nab, NabScore, Profile, nab_score};
pub use pate::{MAX_SPLITS, Pate, pate, pate_f1};
pub use period::estimate_window;
pub use protocols::{
    Affiliation, AffiliationReport, BalancedPointAdjusted, Bias, Cardinality, Composite,
    CompositeReport, Curve, Etapr, EventReport, EventWise, PointAdjusted, PointReport, Pointwise,
    Protocol, RangeBased, Rates, Report, SegmentWise, affiliation, balanced_point_adjusted,
    composite, etapr, event_wise, f_beta, point_adjusted, point_adjusted_area, pointwise,
    range_based, segment_wise,
};
pub use roc::{OperatingPoint, average_precision, false_alarm_rate_at_recall, roc_auc};
pub use scores::Scores;
pub use series::Series;
pub use table::{Metric, Settings, evaluate};
pub use thresholds::{Best, Search, best_threshold, curve};
pub use time::{Fold, OuterJoin, SplitMode, TimeAxis, split_train_test};
pub use top_scores::{precision_at_k, ucr_score};
pub use vus::{Areas, Buffer, MAX_WINDOW, Variant, range_auc, vus};
pub use windows::{WindowReduce, Windows};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
