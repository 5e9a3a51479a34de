//! One file or folder for each metric.

pub(crate) mod alerts;
pub(crate) mod change_points;
pub(crate) mod diagnosis;
pub(crate) mod ensemble;
pub(crate) mod events;
pub(crate) mod nab;
pub(crate) mod pate;
pub(crate) mod period;
pub(crate) mod protocols;
pub(crate) mod roc;
pub(crate) mod search;
pub(crate) mod top_scores;
pub(crate) mod vus;
