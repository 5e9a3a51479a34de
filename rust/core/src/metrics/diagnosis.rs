//! Which channel is at fault: how high the true causes rank among the channels' scores.

use std::ops::Range;

use crate::data::labels::{AsLabels, Labels};
use crate::data::scores::Scores;
use crate::data::sorting::sort_by;
use crate::error::{Error, Result, check_lengths, check_range};
use crate::memory::{Gather, Grow, filled, within_memory};

/// What is ranked, and how the rankings are weighted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum DiagnosisVariant {
    /// Each event once, by the sum of its rows' scores (Garg et al. 2021).
    #[default]
    Event,
    /// Each anomalous row (TranAD).
    Row,
    /// Each event by the maximum over its detected rows, weighted by their number (InterFusion).
    Ips,
}

/// Options of [`diagnosis`].
#[derive(Debug, Clone, Copy)]
pub struct Diagnosis<'a> {
    /// How many channels are named for each true cause: 1.5 is "@150%". The count is rounded down,
    /// or for [`DiagnosisVariant::Row`] half to even, and is at least 1.
    pub share: f64,
    /// What is ranked.
    pub variant: DiagnosisVariant,
    /// The rows that the detector flagged. Only they count, and events without any are left out.
    /// [`DiagnosisVariant::Ips`] needs them, and [`DiagnosisVariant::Row`] takes none.
    pub detected: Option<&'a Labels>,
}

impl Default for Diagnosis<'_> {
    fn default() -> Self {
        Self { share: 1.0, variant: DiagnosisVariant::default(), detected: None }
    }
}

/// The result of [`diagnosis`]. Each figure is NaN if there is nothing to rank.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct DiagnosisReport {
    /// The share of true causes that are among the named channels.
    pub hit_rate: f64,
    /// The same, with more credit for higher ranks.
    pub ndcg: f64,
    /// The hit rate of a random ranking.
    pub chance: f64,
}

/// Scores the ranking of channels. Both tables hold `n_channels` values for each row, row by row.
///
/// An event is a run of rows that have a cause, and its causes are those of any of its rows. Tied
/// channels share their credit. A channel with no score ranks last.
///
/// ```
/// let (causes, scores) = ([0, 0, 0, 0, 1, 0], [1.0, 1.0, 1.0, 0.0, 5.0, 5.0]);
/// let report = tsadscore::diagnosis(&causes, &scores, 3, Default::default())?;
/// assert_eq!((report.hit_rate, report.chance), (0.5, 1.0 / 3.0));
/// # Ok::<(), tsadscore::Error>(())
/// ```
///
/// # Errors
/// Invalid causes, lengths that do not fit, a share that is not positive, or `detected` rows that
/// the variant lacks or does not take.
pub fn diagnosis<'a>(
    causes: &(impl AsLabels + ?Sized),
    scores: impl Into<Scores<'a>>,
    n_channels: usize,
    options: Diagnosis,
) -> Result<DiagnosisReport> {
    let (causes, scores) = (causes.as_labels()?, scores.into());
    check_range("the number of channels", n_channels, 1..=usize::MAX)?;
    check_lengths(causes.len(), scores.len())?;
    check_lengths(causes.len(), causes.len().next_multiple_of(n_channels))?;
    options.check(causes.len() / n_channels)?;

    within_memory(|| {
        let table = Table { causes: &causes, scores, n_channels };
        let mut mean = WeightedMean::new(n_channels);
        for event in table.events() {
            let detected = |row: &usize| options.detected.is_none_or(|flags| flags.get(*row));
            let rows: Vec<usize> = event.clone().filter(detected).gather();
            let mut add = |values: Vec<f64>, rows: Range<usize>, weight: usize| {
                mean.add(values, &table.causes_of(rows), weight, options);
            };
            match options.variant {
                _ if rows.is_empty() => {}
                DiagnosisVariant::Event => add(table.sums(&rows), event, 1),
                DiagnosisVariant::Ips => add(table.maxima(&rows), event, rows.len()),
                DiagnosisVariant::Row => {
                    event.for_each(|row| add(table.maxima(&[row]), row..row + 1, 1))
                }
            }
        }
        let DiagnosisReport { hit_rate, ndcg, chance } = mean.sums;
        let [hit_rate, ndcg, chance] = [hit_rate, ndcg, chance].map(|sum| sum / mean.weight);
        Ok(DiagnosisReport { hit_rate, ndcg, chance })
    })
}

impl Diagnosis<'_> {
    fn check(self, n_rows: usize) -> Result<()> {
        if !(self.share > 0.0 && self.share.is_finite()) {
            return Err(Error::out_of_range("share", "a positive number", self.share));
        }
        let refusal = |expected, given| Err(Error::out_of_range("the prediction", expected, given));
        match (self.variant, self.detected) {
            (DiagnosisVariant::Ips, None) => refusal("given for the variant ips", "left out"),
            (DiagnosisVariant::Row, Some(_)) => refusal("left out for the variant row", "given"),
            (_, detected) => check_lengths(n_rows, detected.map_or(n_rows, Labels::len)),
        }
    }

    fn n_named(self, n_causes: usize) -> usize {
        // A share such as 1.15 is a little less as a float, which must not cost a channel.
        let exact = (self.share * n_causes as f64 * 1e9).round() / 1e9;
        let is_by_row = self.variant == DiagnosisVariant::Row;
        (if is_by_row { exact.round_ties_even() } else { exact.floor() } as usize).max(1)
    }
}

struct Table<'a> {
    causes: &'a Labels,
    scores: Scores<'a>,
    n_channels: usize,
}

impl Table<'_> {
    fn events(&self) -> Vec<Range<usize>> {
        let mut events: Vec<Range<usize>> = Vec::new();
        for cells in self.causes.runs() {
            let rows = cells.start / self.n_channels..cells.end.div_ceil(self.n_channels);
            match events.last_mut() {
                Some(event) if rows.start <= event.end => event.end = rows.end,
                _ => events.put(rows),
            }
        }
        events
    }

    fn causes_of(&self, rows: Range<usize>) -> Vec<usize> {
        let is_cause =
            |x: &usize| rows.clone().any(|row| self.causes.get(row * self.n_channels + x));
        (0..self.n_channels).filter(is_cause).gather()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        (row * self.n_channels..(row + 1) * self.n_channels).map(|cell| self.scores.get(cell))
    }

    fn maxima(&self, rows: &[usize]) -> Vec<f64> {
        let mut maxima = filled(self.n_channels, f64::NAN);
        for &row in rows {
            maxima.iter_mut().zip(self.row(row)).for_each(|(most, score)| *most = most.max(score));
        }
        maxima
    }

    /// A missing score counts as its channel's mean over the other rows.
    fn sums(&self, rows: &[usize]) -> Vec<f64> {
        let mut totals = filled(self.n_channels, (0.0, 0.0));
        for &row in rows {
            for ((sum, count), score) in totals.iter_mut().zip(self.row(row)) {
                if !score.is_nan() {
                    (*sum, *count) = (*sum + score, *count + 1.0);
                }
            }
        }
        totals.into_iter().map(|(sum, count)| sum * (rows.len() as f64 / count)).gather()
    }
}

struct WeightedMean {
    /// The sum of the discounts `1 / log2(rank + 1)` of the best 0, 1, 2, … ranks.
    gains: Vec<f64>,
    sums: DiagnosisReport,
    weight: f64,
}

impl WeightedMean {
    fn new(n_channels: usize) -> Self {
        let mut gains = vec![0.0];
        (1..=n_channels)
            .for_each(|rank| gains.put(gains[rank - 1] + 1.0 / (rank as f64 + 1.0).log2()));
        Self { gains, sums: DiagnosisReport::default(), weight: 0.0 }
    }

    /// Adds one ranking. Tied channels hold their ranks jointly.
    fn add(&mut self, values: Vec<f64>, causes: &[usize], weight: usize, options: Diagnosis) {
        // `None` is for NaN, and sorts below every number.
        let mut ranked: Vec<_> =
            values.iter().map(|&x| ((!x.is_nan()).then_some(x), false)).gather();
        causes.iter().for_each(|&channel| ranked[channel].1 = true);
        sort_by(&mut ranked, |a, b| b.0.partial_cmp(&a.0).expect("NaN was taken out"));
        let named = options.n_named(causes.len()).min(ranked.len());

        let (mut hit_rate, mut gain, mut above) = (0.0, 0.0, 0);
        for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
            let n_true = tied.iter().filter(|(_, is_cause)| *is_cause).count();
            let reached = named.min(above + tied.len());
            hit_rate += (n_true * (reached - above)) as f64 / (tied.len() * causes.len()) as f64;
            gain += (self.gains[reached] - self.gains[above]) * n_true as f64 / tied.len() as f64;
            above = reached;
        }
        let weight = weight as f64;
        self.sums.hit_rate += weight * hit_rate;
        self.sums.ndcg += weight * gain / self.gains[named.min(causes.len())];
        self.sums.chance += weight * (named as f64 / ranked.len() as f64);
        self.weight += weight;
    }
}
