//! Enhanced time-series-aware precision and recall (Hwang et al. 2022).

use std::ops::Range;

use super::{Protocol, Rates, Rules, Share, Totals};
use crate::cancel::progress;
use crate::data::intervals::Events;
use crate::data::labels::{AsLabels, Labels};
use crate::error::{Result, check_range};
use crate::kernels::series::Series;
use crate::memory::{Gather, Grow};
use crate::options::Fields;

/// The protocol of [`etapr`], with its options.
///
/// Its score can jump anywhere as a run grows, so it has no exact sweep: a search needs
/// [`Search::n_thresholds`](crate::Search::n_thresholds).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Etapr {
    /// The share of a run of alarms that must lie in detected events. The default is 0.5.
    pub theta_p: f64,
    /// The share of an event that correct runs must cover. The default is 0.1.
    pub theta_r: f64,
}

impl Default for Etapr {
    fn default() -> Self {
        Self { theta_p: 0.5, theta_r: 0.1 }
    }
}

/// Credit for events and runs of alarms that sufficiently cover one another.
///
/// ```
/// let report = tsadscore::etapr(&[1, 1, 1, 1, 0], &[0, 0, 1, 1, 0])?;
/// assert_eq!((report.precision, report.recall), (1.0, 0.75));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn etapr(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<Rates> {
    Etapr::default().score(y_true, y_pred)
}

/// An event or a run of alarms.
#[derive(Clone)]
struct Node {
    len: f64,
    least_share: f64,
    /// The samples that it shares with nodes that are still kept.
    shared: f64,
    /// Its overlaps, which are consecutive in time order.
    links: Range<usize>,
    is_kept: bool,
}

impl Node {
    fn falls_short(&self) -> bool {
        self.is_kept && (self.shared == 0.0 || self.shared / self.len < self.least_share)
    }

    fn credit(&self) -> f64 {
        if self.is_kept { (1.0 + self.shared / self.len) / 2.0 } else { 0.0 }
    }
}

impl Protocol for Etapr {
    type Report = Rates;
}

impl Rules<Rates> for Etapr {
    const HAS_EXACT_SWEEP: bool = false;

    fn options(&mut self) -> Fields<'_> {
        vec![("theta_p", &mut self.theta_p), ("theta_r", &mut self.theta_r)]
    }

    fn check(&self) -> Result<()> {
        check_range("theta_p", self.theta_p, 0.0..=1.0).and(check_range(
            "theta_r",
            self.theta_r,
            0.0..=1.0,
        ))
    }

    fn report(&self, truth: &Labels, flagged: &Labels) -> Rates {
        let totals = self.add_up(truth, flagged);
        Rates::new(totals.precision.ratio(), totals.recall.ratio())
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        let node = |least_share| {
            move |run: &Range<usize>| Node {
                len: run.len() as f64,
                least_share,
                shared: 0.0,
                links: 0..0,
                is_kept: true,
            }
        };
        let n_events = truth.runs().len();
        let mut nodes: Vec<Node> = truth
            .runs()
            .iter()
            .map(node(self.theta_r))
            .chain(flagged.runs().iter().map(node(self.theta_p)))
            .gather();
        let mut links: Vec<([usize; 2], f64)> = Vec::new();
        Events::of_runs(truth).for_each_overlap(
            &Events::of_runs(flagged),
            |event, run, [start, end]| {
                let (ends, shared) = ([event, n_events + run], (end - start + 1) as f64);
                for node in ends {
                    let node = &mut nodes[node];
                    node.shared += shared;
                    node.links = if node.links.is_empty() { links.len() } else { node.links.start }
                        ..links.len() + 1;
                }
                links.put((ends, shared));
            },
        );

        // Dropping a node takes its overlap from its neighbours, which may then fall short too.
        let mut suspects: Vec<usize> = (0..nodes.len()).gather();
        while let Some(suspect) = suspects.pop() {
            if nodes[suspect].falls_short() {
                nodes[suspect].is_kept = false;
                for &([event, run], shared) in &links[nodes[suspect].links.clone()] {
                    let other = event + run - suspect;
                    nodes[other].shared -= shared;
                    suspects.put(other);
                }
            }
        }
        let (events, runs) = nodes.split_at(n_events);
        let weighted = |(earned, all): (f64, f64), run: &Node| {
            (earned + run.len.sqrt() * run.credit(), all + run.len.sqrt())
        };
        let (earned, all) = runs.iter().fold((0.0, 0.0), weighted);
        let recall = Share { part: events.iter().map(Node::credit).sum(), whole: n_events as f64 };
        Totals::new(Share { part: earned, whole: all }, recall)
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], mut visit: impl FnMut(f64, f64)) {
        for &threshold in thresholds {
            progress(series.truth.len());
            let report = self.report(&series.truth, &series.peaks().flagged(threshold));
            visit(report.precision, report.recall);
        }
    }
}
