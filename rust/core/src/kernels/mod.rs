//! The machinery that metrics share: ranking, sweeps, grids, and the prepared series.

pub(crate) mod finite;
pub(crate) mod grid;
pub(crate) mod ranking;
pub(crate) mod series;
pub(crate) mod sliding;
pub(crate) mod sweep;
pub(crate) mod unscored;
pub(crate) mod windows;
