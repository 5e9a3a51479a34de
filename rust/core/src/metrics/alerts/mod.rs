//! Alerts against incidents: what a rule caught, how often it paged for nothing, and which to deploy.

mod catches;
mod choice;
mod curve;
mod figures;
mod firing;
mod logs;
mod report;
mod setting;
mod sweep;
mod watch;

pub use choice::{AlertBudget, ChosenAlertRule, choose_alert_rule};
pub use curve::{AlertPoint, alert_curve};
pub use figures::AlertFigures;
pub use firing::ScoredSeries;
pub use logs::{Alert, AlertRules, AlertScope, Incident, Maintenance};
pub use report::{AlertReport, Outcome, Page, score_alerts, score_alerts_in};
