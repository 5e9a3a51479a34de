//! The rows of the logs, and the options that say how they are matched.

/// A row of the incident log. Rows may overlap, and are never merged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Incident {
    /// Its first tick.
    pub start: i64,
    /// Its last tick, or `None` while it is open.
    pub end: Option<i64>,
    /// Only alerts with the same key, such as a service's number, can catch it.
    pub key: usize,
}

/// A row of the alert log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alert {
    /// Its first tick.
    pub start: i64,
    /// Its last tick, which for an instant is the first, or [`Alert::STILL_FIRING`].
    pub end: i64,
    /// See [`Incident::key`].
    pub key: usize,
}

impl Alert {
    /// The end of an alert that has none yet.
    pub const STILL_FIRING: i64 = i64::MAX;
}

/// Margins in ticks, none of them negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AlertRules {
    /// How long before an incident an alert still catches it.
    pub early: i64,
    /// How long after its end an alert still catches it.
    pub late: i64,
    /// Alerts that start within this of a page's first alert belong to that page.
    pub group: i64,
}

/// A stretch that was not observed. Pages and incidents that start in it are left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Maintenance {
    /// Its first tick.
    pub start: i64,
    /// Its last tick.
    pub end: i64,
    /// The one key that it holds for, or `None` for all.
    pub key: Option<usize>,
}

/// Which time counts, and how much each incident does.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct AlertScope<'a> {
    /// The first and last tick observed. Pages and incidents wholly outside are left out. By
    /// default it is all the time in the two logs, or on the axes of the scores.
    pub span: Option<[i64; 2]>,
    /// Maintenance windows.
    pub exclude: &'a [Maintenance],
    /// For each incident, a number from 0 up by which recall is weighted.
    pub weights: Option<&'a [f64]>,
}
