//! The figures of other packages, with their conventions.

pub mod esa_adb;
pub mod telemetry;
pub mod tsb_ad;
