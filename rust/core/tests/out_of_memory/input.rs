//! Arguments that are made before any allocation is refused.

use fastrand::Rng;
use tsadscore::*;

pub const LEN: usize = 36_000;

pub struct Input {
    pub truth: Vec<bool>,
    pub flags: Vec<bool>,
    pub scores: Vec<f64>,
    /// The same, with NaN among them.
    pub gappy: Vec<f64>,
    pub rising: Vec<i64>,
    /// Stamps or keys, in no order and with repeats.
    pub shuffled: Vec<i64>,
    pub events: [Events; 2],
    pub ranges: Vec<(i64, i64)>,
    pub incidents: Vec<Incident>,
    pub alerts: Vec<Alert>,
    pub maintenance: Vec<Maintenance>,
    pub annotations: Vec<esa_adb::Label>,
    /// Three detectors on many series.
    pub table: Vec<Vec<f64>>,
}

impl Input {
    /// Some 600 events, so that whatever is kept for each of them is large.
    pub fn new() -> Self {
        let mut rng = Rng::with_seed(0);
        let truth: Vec<bool> = (0..LEN).map(|row| row % 60 < 4).collect();
        let scores: Vec<f64> =
            truth.iter().map(|&label| rng.f64() + f64::from(label) / 4.0).collect();
        let flags: Vec<bool> = scores.iter().map(|&score| score > 0.97).collect();
        let events: [Events; 2] =
            [&truth, &flags].map(|rows| TimeAxis::positions(LEN).to_events(rows, Some(1)).unwrap());
        let [actual, predicted] = events.each_ref().map(|events| events.bounds().iter().copied());
        let annotation = |(event, [start, end]): (usize, [i64; 2])| esa_adb::Label {
            event,
            channel: Some(0),
            start,
            end,
            is_selected: true,
        };
        let window = |(key, [start, end]): (usize, [i64; 2])| Maintenance {
            start,
            end,
            key: (key % 2 == 0).then_some(key),
        };
        Self {
            gappy: scores.iter().map(|&score| if score < 0.1 { f64::NAN } else { score }).collect(),
            rising: (0..LEN as i64).map(|row| 10 * row + row % 2).collect(),
            shuffled: (0..LEN).map(|_| rng.i64(0..1000) << 20).collect(),
            ranges: predicted.clone().map(Into::into).collect(),
            incidents: actual
                .clone()
                .map(|[start, end]| Incident { start, end: Some(end), key: 0 })
                .collect(),
            alerts: predicted
                .clone()
                .map(|[start, end]| Alert { start, end, key: start as usize % 2 * end as usize })
                .collect(),
            maintenance: predicted.enumerate().map(window).collect(),
            annotations: actual.enumerate().map(annotation).collect(),
            table: scores.chunks(3).take(600).map(Vec::from).collect(),

            events,
            truth,
            flags,
            scores,
        }
    }

    /// New each time, as a series keeps what it has computed.
    pub fn series(&self) -> Result<Series<'_>> {
        Series::new(&self.truth, &self.scores)
    }

    pub fn axis(&self) -> Result<TimeAxis<'_>> {
        TimeAxis::new(&self.rising, 1)
    }

    pub fn disordered(&self) -> Result<TimeAxis<'_>> {
        TimeAxis::new(&self.shuffled, 1)
    }

    pub fn fleet(&self) -> Result<[ScoredSeries<'_>; 1]> {
        Ok([ScoredSeries::new(0, TimeAxis::regular(0, 8, LEN / 8)?, &self.scores[..LEN / 8], 8)?])
    }

    pub fn scope(&self) -> AlertScope<'_> {
        AlertScope {
            span: None,
            exclude: &self.maintenance,
            weights: Some(&self.scores[..self.incidents.len()]),
        }
    }
}
