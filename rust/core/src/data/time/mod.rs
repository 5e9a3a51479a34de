//! Time axes: their order, their period, and labels on them.

mod axis;
mod delays;
mod folds;
mod join;
mod order;
mod to_events;
mod to_labels;

pub use axis::TimeAxis;
pub use folds::{Fold, SplitMode, split_train_test};
pub use join::OuterJoin;
