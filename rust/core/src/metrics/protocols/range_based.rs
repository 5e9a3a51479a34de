//! Range-based precision and recall (Tatbul et al. 2018).

use std::cell::OnceCell;
use std::ops::Range;

use super::{Protocol, Rates, Rules, Share, Totals};
use crate::cancel::Paced;
use crate::data::labels::{AsLabels, Labels, Moments, RunIndex};
use crate::data::scores::Scores;
use crate::error::{Result, check_range};
use crate::kernels::series::Series;
use crate::kernels::sweep::{
    Bin, Bounded, Contest, ExactSum, GrowingRuns, Incremental, Run, Turns,
};
use crate::memory::{Gather, filled};
use crate::options::{Choice, Fields};

/// The protocol of [`range_based`], with its options.
///
/// ```
/// use tsadscore::{Bias, Protocol, RangeBased};
///
/// let early_counts = RangeBased { bias: Bias::Front, ..RangeBased::default() };
/// assert_eq!(early_counts.score(&[1, 1, 1], &[1, 0, 0])?.recall, 0.5);
/// # Ok::<(), tsadscore::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RangeBased {
    /// The share of an event's recall that any overlap earns, from 0 to 1.
    pub alpha: f64,
    /// What it costs to cover a range in several pieces.
    pub cardinality: Cardinality,
    /// Which samples of an event matter most for recall.
    pub bias: Bias,
    /// Which samples of a predicted range matter most for precision.
    pub precision_bias: Bias,
}

/// How a range that meets several ranges of the other series is treated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Cardinality {
    /// No penalty.
    #[default]
    One,
    /// Its overlap is divided by their number.
    Reciprocal,
}

/// The weight of each position in a range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Bias {
    /// All alike.
    #[default]
    Flat,
    /// Falling from the start.
    Front,
    /// Rising to the end.
    Back,
    /// Rising to the middle, then falling.
    Middle,
}

impl Choice for Cardinality {
    const WORDS: &[(&str, Self)] = &[("one", Self::One), ("reciprocal", Self::Reciprocal)];
}

impl Choice for Bias {
    const WORDS: &[(&str, Self)] = &[
        ("flat", Self::Flat),
        ("front", Self::Front),
        ("back", Self::Back),
        ("middle", Self::Middle),
    ];
}

/// The mean covered share of each event, and of each predicted range.
///
/// ```
/// let report = tsadscore::range_based(&[1, 1, 1, 1, 0, 0], &[0, 0, 0, 1, 1, 0])?;
/// assert_eq!((report.precision, report.recall), (0.5, 0.25));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid labels or unequal lengths.
pub fn range_based(
    y_true: &(impl AsLabels + ?Sized),
    y_pred: &(impl AsLabels + ?Sized),
) -> Result<Rates> {
    RangeBased::default().score(y_true, y_pred)
}

impl Bias {
    /// The weight of some samples of `range`, given their moments in any part of it.
    #[inline(always)]
    fn weight(self, range: &Range<usize>, moments: impl Fn(Range<usize>) -> Moments) -> u64 {
        let rising = |part: Moments| part.sum + part.count - part.count * range.start as u64;
        let falling = |part: Moments| part.count * range.end as u64 - part.sum;
        match self {
            Self::Flat => moments(range.clone()).count,
            Self::Front => falling(moments(range.clone())),
            Self::Back => rising(moments(range.clone())),
            Self::Middle => {
                let middle = range.start + range.len() / 2;
                rising(moments(range.start..middle)) + falling(moments(middle..range.end))
            }
        }
    }
}

/// How much of one range the other series covers.
#[derive(Debug, Clone, Copy, Default)]
struct Cover {
    weight: u64,
    pieces: usize,
}

impl Cover {
    #[inline(always)]
    fn of(range: &Range<usize>, by: &RunIndex, bias: Bias) -> Self {
        let weight = bias.weight(
            range,
            #[inline(always)]
            |part| by.moments_in(part),
        );
        Self { weight, pieces: by.met_by(range) }
    }
}

impl RangeBased {
    #[inline(always)]
    fn overlap(&self, range: &Range<usize>, cover: Cover, bias: Bias) -> f64 {
        let pieces = if self.cardinality == Cardinality::One { 1 } else { cover.pieces.max(1) };
        cover.weight as f64 / (bias.weight(range, Moments::of) as f64 * pieces as f64)
    }

    #[inline(always)]
    fn event_recall(&self, event: &Range<usize>, cover: Cover) -> f64 {
        self.alpha * f64::from(cover.pieces > 0)
            + (1.0 - self.alpha) * self.overlap(event, cover, self.bias)
    }

    /// For each event, what `runs` cover of it. They are in order.
    fn covers(&self, truth: &Labels, mut runs: &[Range<usize>]) -> impl Iterator<Item = Cover> {
        truth.runs().iter().paced().map(move |event| {
            runs = &runs[runs.iter().take_while(|run| run.end <= event.start).count()..];
            let mut cover = Cover::default();
            for run in runs.iter().take_while(|run| run.start < event.end) {
                let shared = |part: Range<usize>| {
                    Moments::of(run.start.max(part.start)..run.end.min(part.end))
                };
                cover.weight += self.bias.weight(event, shared);
                cover.pieces += 1;
            }
            cover
        })
    }

    #[inline(always)]
    fn run_precision(&self, run: &Range<usize>, events: &RunIndex) -> f64 {
        self.overlap(run, Cover::of(run, events, self.precision_bias), self.precision_bias)
    }
}

impl Protocol for RangeBased {
    type Report = Rates;
}

impl Rules<Rates> for RangeBased {
    const IS_INCREMENTAL: bool = true;

    fn options(&mut self) -> Fields<'_> {
        let Self { alpha, cardinality, bias, precision_bias } = self;
        vec![
            ("alpha", alpha),
            ("cardinality", cardinality),
            ("bias", bias),
            ("precision_bias", precision_bias),
        ]
    }

    fn check(&self) -> Result<()> {
        check_range("alpha", self.alpha, 0.0..=1.0)
    }

    fn report(&self, truth: &Labels, flagged: &Labels) -> Rates {
        let totals = self.add_up(truth, flagged);
        Rates::new(totals.precision.ratio(), totals.recall.ratio())
    }

    fn add_up(&self, truth: &Labels, flagged: &Labels) -> Totals {
        // Runs that meet no event add nothing but their number.
        let (events, hits) = (RunIndex::new(truth), flagged.runs_meeting(truth));
        let precision =
            hits.iter().paced().fold(0.0, |sum, run| sum + self.run_precision(run, &events));
        let recall = events
            .runs
            .iter()
            .zip(self.covers(truth, &hits))
            .map(|(event, cover)| self.event_recall(event, cover))
            .sum();
        Totals::new(
            Share { part: precision, whole: flagged.n_runs() as f64 },
            Share { part: recall, whole: events.runs.len() as f64 },
        )
    }

    fn sweep(&self, series: &Series, thresholds: &[f64], visit: impl FnMut(f64, f64)) {
        series.sweep_incrementally(thresholds, Sweep::new(*self, series), visit);
    }

    fn contend(&self, series: &Series, contest: &mut impl Contest) {
        series.sweep_contenders(Sweep::new(*self, series), contest);
    }
}

struct Sweep<'a> {
    protocol: RangeBased,
    truth: &'a Labels,
    scores: Scores<'a>,
    turns: OnceCell<Turns>,
    events: RunIndex<'a>,
    covers: Vec<Cover>,
    runs: GrowingRuns,
    precision: ExactSum,
    recall: ExactSum,
}

impl<'a> Sweep<'a> {
    fn new(protocol: RangeBased, series: &'a Series) -> Self {
        let truth = &*series.truth;
        Self {
            protocol,
            truth,
            scores: series.scores,
            turns: OnceCell::new(),
            events: RunIndex::new(truth),
            covers: filled(truth.runs().len(), Cover::default()),
            runs: GrowingRuns::new(truth.len()),
            precision: ExactSum::default(),
            recall: ExactSum::default(),
        }
    }

    #[inline(always)]
    fn precision_of(&self, run: &Run) -> f64 {
        if run.is_hit { self.protocol.run_precision(&run.range, &self.events) } else { 0.0 }
    }
}

impl Incremental for Sweep<'_> {
    #[inline(always)]
    fn flag(&mut self, sample: usize) {
        let is_anomalous = self.truth.get(sample);
        let Some([left, right, joined]) = self.runs.flag(sample, is_anomalous) else { return };
        self.precision.replace(self.precision_of(&left), self.precision_of(&joined));
        self.precision.replace(self.precision_of(&right), 0.0);
        if is_anomalous {
            let index = self.events.started_before(sample + 1) - 1;
            let (event, cover) = (&self.events.runs[index], &mut self.covers[index]);
            let old = self.protocol.event_recall(event, *cover);
            let alone = |part: Range<usize>| {
                Moments::of(sample.max(part.start)..(sample + 1).min(part.end))
            };
            cover.weight += self.protocol.bias.weight(event, alone);
            let neighbours = [
                sample > event.start && !left.range.is_empty(),
                sample + 1 < event.end && !right.range.is_empty(),
            ];
            cover.pieces =
                cover.pieces + 1 - usize::from(neighbours[0]) - usize::from(neighbours[1]);
            self.recall.replace(old, self.protocol.event_recall(event, *cover));
        }
    }

    #[inline(always)]
    fn rates(&self) -> (f64, f64) {
        (
            self.precision.get() / f64::from(self.runs.count as u32),
            self.recall.get() / f64::from(self.covers.len() as u32),
        )
    }
}

impl Bounded for Sweep<'_> {
    /// Every piece of an event that could be flagged is taken to be a run of its own, and perfect.
    #[inline(always)]
    fn ceiling(&self, bin: &Bin) -> (f64, f64) {
        let turns = self.turns.get_or_init(|| Turns::of(self.truth, self.scores));
        let (n_pieces, mut recall) = (turns.most_pieces(bin), 0.0);
        for event in self.events.runs {
            let weight = self.protocol.bias.weight(
                event,
                #[inline(always)]
                |part| bin.possible.moments_in(part),
            );
            recall +=
                self.protocol.event_recall(event, Cover { weight, pieces: (weight > 0).into() });
        }
        let n_runs = n_pieces + bin.least_stray_runs(self.truth);
        (n_pieces as f64 / n_runs as f64, recall / self.covers.len() as f64)
    }

    fn restart(&mut self, flagged: &Labels) {
        let hits = flagged.runs_meeting(self.truth);
        self.runs = GrowingRuns::of(flagged, &hits);
        (self.precision, self.recall) = Default::default();
        for run in &hits {
            self.precision.replace(0.0, self.protocol.run_precision(run, &self.events));
        }
        self.covers = self.protocol.covers(self.truth, &hits).gather();
        for (event, &cover) in self.events.runs.iter().zip(&self.covers) {
            self.recall.replace(0.0, self.protocol.event_recall(event, cover));
        }
    }
}
