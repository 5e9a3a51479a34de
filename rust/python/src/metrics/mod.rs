//! One file for each metric.

pub mod alerts;
pub mod change_points;
pub mod diagnosis;
pub mod ensemble;
pub mod events;
pub mod nab;
pub mod pate;
pub mod protocols;
pub mod roc;
pub mod top_scores;
pub mod vus;
