//! Events as sets of intervals, and the metrics that compare them.

mod alerts;
mod metrics;
mod set;

pub use alerts::{Alert, AlertReport, AlertRules, Incident, Page, score_alerts};
pub use metrics::{DelayStatistic, iou};
pub use set::Events;
