//! Shared machinery that Python calls directly.

pub mod windows;
