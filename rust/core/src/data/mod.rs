//! What metrics are computed from: labels, scores, intervals, time axes and groups of rows.

pub(crate) mod groups;
pub(crate) mod intervals;
pub(crate) mod labels;
pub(crate) mod scores;
pub(crate) mod sorting;
pub(crate) mod statistics;
pub(crate) mod time;
