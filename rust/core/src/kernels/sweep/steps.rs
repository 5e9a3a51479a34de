//! A sweep over some samples only, for metrics to which any other is just one more alarm.
//!
//! VUS, for example, needs to know which samples near an event are flagged, but of all other
//! samples only how many are. So only the chosen samples are sorted. The others are counted against
//! their scores, which is much quicker.

use crate::data::labels::Labels;
use crate::kernels::ranking::{Order, Ranks};
use crate::kernels::series::Series;
use crate::memory::{Gather, Grow};

/// A threshold that flags some of the chosen samples.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub(crate) threshold: f64,
    /// The chosen samples that are flagged at it.
    pub(crate) flagged: u32,
    /// The alarms of the whole series just before it, and at it.
    pub(crate) before: u32,
    pub(crate) alarms: u32,
}

pub(crate) struct Steps {
    /// The chosen samples that are scored, from the highest score down.
    pub(crate) samples: Vec<u32>,
    pub(crate) steps: Vec<Step>,
    /// The scored samples of the whole series.
    pub(crate) n_scored: usize,
}

impl Steps {
    /// A step for each threshold that flags a new chosen sample.
    ///
    /// The thresholds are those of `grid`, which descend strictly. Without a grid, every distinct
    /// score is one.
    pub(crate) fn new(series: &Series, chosen: &Labels, grid: Option<&[f64]>) -> Self {
        let Order { samples, tally } = Order::among(series.scores, chosen);
        let (mut done, mut earlier) = (0, 0);
        let Some(grid) = grid else {
            let others = Ranks::new(series.scores, chosen.words(), tally.values());
            let own = tally.values().iter().zip(tally.at_least());
            let step = |((&threshold, &flagged), &[above, at_least]): ((_, _), &[u32; 2])| {
                let before = above + std::mem::replace(&mut done, flagged);
                Step { threshold, flagged, before, alarms: at_least + flagged }
            };
            let steps = own.zip(others.pairs()).map(step).gather();
            return Self { n_scored: samples.len() + others.total(), samples, steps };
        };
        let mut steps = Vec::new();
        let counts = tally.at_thresholds(grid).zip(series.all().at_thresholds(grid));
        for (&threshold, (flagged, alarms)) in grid.iter().zip(counts) {
            if flagged > done {
                steps.put(Step { threshold, flagged, before: earlier, alarms });
            }
            (done, earlier) = (flagged, alarms);
        }
        Self { samples, steps, n_scored: series.all().total() }
    }

    /// Each step, with the samples that it adds.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Step, &[u32])> {
        let mut done = 0;
        self.steps.iter().map(move |&step| {
            let end = step.flagged as usize;
            debug_assert!(done < end && step.before as usize + end - done <= step.alarms as usize);
            (step, &self.samples[std::mem::replace(&mut done, end)..end])
        })
    }
}
