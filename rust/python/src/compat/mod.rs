//! The figures of other packages.

pub mod telemetry;
pub mod tsb_ad;
