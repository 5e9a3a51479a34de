//! Arrays, labels, intervals, time axes and groups of rows.

pub mod arrays;
pub mod groups;
pub mod intervals;
pub mod labels;
pub mod time;
