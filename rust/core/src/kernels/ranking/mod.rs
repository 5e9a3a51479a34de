//! Ranking, with no more sorting than a metric needs.
//!
//! Most metrics change only at a few *cuts*, such as the scores of the anomalous samples. A
//! [`Tally`] sorts those, and [`Ranks`] places every normal sample among them in one pass. Metrics
//! that follow the time order sort the samples themselves, into an [`Order`].

mod buckets;
mod cuts;
mod levels;
mod order;
mod peaks;
mod ranks;
mod screen;
mod sieve;
mod sort;
mod tally;
mod weighted;

pub(crate) use levels::levels;
pub(crate) use order::Order;
pub(crate) use peaks::Peaks;
pub(crate) use ranks::Ranks;
pub(crate) use sort::sort_descending;
pub(crate) use tally::Tally;
pub(crate) use weighted::WeightedRanks;
