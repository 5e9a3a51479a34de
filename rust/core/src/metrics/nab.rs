//! The score of the Numenta Anomaly Benchmark (Lavin and Ahmad 2015).
//!
//! Each sample has a fixed gain, which it adds to the raw score at any threshold that flags it.

use std::ops::Range;

use crate::cancel::{Paced, progress};
use crate::data::scores::Scores;
use crate::error::{Result, check_range, check_threshold};
use crate::kernels::ranking::{Tally, levels};
use crate::kernels::series::Series;
use crate::memory::{Gather, Grow, within_memory, zeros};
use crate::metrics::search::TOLERANCE;

/// NAB's weightings of false alarms and misses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Profile {
    /// A false alarm costs 0.11 and a miss 1.
    #[default]
    Standard,
    /// False alarms cost twice as much.
    RewardLowFpRate,
    /// Misses cost twice as much.
    RewardLowFnRate,
}

impl Profile {
    /// Of a false alarm, and of a miss.
    pub(crate) fn costs(self) -> (f64, f64) {
        match self {
            Self::Standard => (0.11, 1.0),
            Self::RewardLowFpRate => (0.22, 1.0),
            Self::RewardLowFnRate => (0.11, 2.0),
        }
    }
}

/// Options of [`nab_score`]. The default is the standard profile at its best threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Nab {
    /// The weights.
    pub profile: Profile,
    /// `None` searches for the best single threshold of the whole corpus.
    pub threshold: Option<f64>,
    /// The share of each series, counted on at most 5,000 samples, whose alarms are ignored.
    pub probation: f64,
}

impl Default for Nab {
    fn default() -> Self {
        Self { profile: Profile::default(), threshold: None, probation: 0.15 }
    }
}

/// The result of [`nab_score`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct NabScore {
    /// 0 for silence, and 100 for an alarm at the start of every window. NaN without windows.
    pub score: f64,
    /// The sum of all rewards and costs.
    pub raw: f64,
    /// The threshold that was given or found: infinite if silence is best.
    pub threshold: f64,
}

/// Scores a corpus in which each true event is one NAB window.
///
/// ```
/// let series = tsadscore::Series::new(&[0, 0, 1, 1, 0], &[0.1, 0.2, 0.9, 0.3, 0.4])?;
/// let nab = tsadscore::nab_score(&[series], Default::default())?;
/// assert_eq!((nab.score, nab.threshold), (100.0, 0.9));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// A NaN threshold, or a probation outside [0, 1].
pub fn nab_score(corpus: &[Series], nab: Nab) -> Result<NabScore> {
    check_range("probation", nab.probation, 0.0..=1.0)?;
    check_threshold(nab.threshold)?;
    within_memory(|| Ok(best_of_corpus(corpus, nab)))
}

fn best_of_corpus(corpus: &[Series], nab: Nab) -> NabScore {
    // A threshold meets `f32` scores at their width, unless the corpus has wider ones too.
    let widest = corpus
        .iter()
        .map(|series| series.scores)
        .max_by_key(|scores| matches!(scores, Scores::F64(_)));
    let given =
        nab.threshold.map(|given| widest.map_or(given, |scores| scores.at_own_width(given)));
    let (mut rewards, mut windows) = (Gains::default(), 0.0);
    for series in corpus {
        let start = nab.first_scored(series);
        for window in series.truth.runs().iter().filter(|window| window.end > start) {
            progress(window.len());
            windows += 1.0;
            nab.reward(series, window, start, &mut rewards);
        }
    }
    // Only a reward can raise the score, so the best threshold is one of theirs, or silence.
    let searched = || rewards.scores.iter().copied().chain([f64::INFINITY]).gather();
    let thresholds = Tally::of(given.map_or_else(searched, |threshold| vec![threshold]));
    let thresholds = thresholds.values();

    let mut gains = zeros(thresholds.len() + 1);
    rewards.add_to(thresholds, &mut gains);
    let mut costs = Gains::default();
    corpus
        .iter()
        .for_each(|series| nab.charge(series, thresholds[thresholds.len() - 1], &mut costs));
    costs.add_to(thresholds, &mut gains);

    let (mut raw, mut best) = (-nab.miss_cost() * windows, (f64::NEG_INFINITY, f64::NAN));
    for (gain, &threshold) in gains.iter().zip(thresholds) {
        raw += gain;
        if raw > best.0 + TOLERANCE {
            best = (raw, threshold);
        }
    }
    let score = 100.0 * (best.0 + nab.miss_cost() * windows) / ((1.0 + nab.miss_cost()) * windows);
    NabScore {
        score: if windows > 0.0 { score } else { f64::NAN },
        raw: best.0,
        threshold: nab.threshold.unwrap_or(best.1),
    }
}

#[derive(Default)]
struct Gains {
    scores: Vec<f64>,
    gains: Vec<f64>,
}

impl Gains {
    fn push(&mut self, score: f64, gain: f64) {
        self.scores.put(score);
        self.gains.put(gain);
    }

    /// Adds each gain to the total of the first threshold that flags its score.
    fn add_to(&self, thresholds: &[f64], totals: &mut [f64]) {
        for (level, gain) in levels(thresholds, &self.scores).into_iter().zip(&self.gains) {
            totals[level as usize] += gain;
        }
    }
}

impl Nab {
    fn miss_cost(&self) -> f64 {
        self.profile.costs().1
    }

    fn false_alarm_cost(&self) -> f64 {
        self.profile.costs().0
    }

    fn first_scored(&self, series: &Series) -> usize {
        (self.probation * series.truth.len() as f64).floor().min((self.probation * 5000.0).ceil())
            as usize
    }

    /// Only a score above all earlier ones in the window can be its first alarm. Each gains what
    /// it adds to the next such one, and the last also saves the miss.
    fn reward(&self, series: &Series, window: &Range<usize>, start: usize, rewards: &mut Gains) {
        let mut record: Option<(f64, f64)> = None;
        for sample in window.start.max(start)..window.end {
            let score = series.scores.get(sample);
            if record.map_or(!score.is_nan(), |(highest, _)| score > highest) {
                let value =
                    sigmoid(-((window.end - sample) as f64) / window.len() as f64) / sigmoid(-1.0);
                if let Some((lower, earlier)) = record.replace((score, value)) {
                    rewards.push(lower, earlier - value);
                }
            }
        }
        if let Some((highest, value)) = record {
            rewards.push(highest, value + self.miss_cost());
        }
    }

    /// The false alarms at or above `lowest`. They cost less just after a window.
    fn charge(&self, series: &Series, lowest: f64, costs: &mut Gains) {
        let (windows, start) = (series.truth.runs(), self.first_scored(series));
        let mut passed = 0;
        for sample in series.peaks().flagged(lowest).anomalous().paced() {
            if sample < start || series.truth.get(sample) {
                continue;
            }
            passed += windows[passed..].iter().take_while(|window| window.end <= sample).count();
            let since = |last: &Range<usize>| {
                (sample + 1 - last.end) as f64 / (last.len() - 1).max(1) as f64
            };
            let weight = windows[..passed].last().map_or(-1.0, |last| sigmoid(since(last)));
            costs.push(series.scores.get(sample), self.false_alarm_cost() * weight);
        }
    }
}

fn sigmoid(x: f64) -> f64 {
    if x > 3.0 { -1.0 } else { 2.0 / (1.0 + (5.0 * x).exp()) - 1.0 }
}
