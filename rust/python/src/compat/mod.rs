//! The figures of other packages.

pub mod esa_adb;
pub mod telemetry;
pub mod tsb_ad;
