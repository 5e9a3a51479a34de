//! Which events are detected, by how many alarms, and how well timed.

use std::f64::consts::E;

use super::timeline::{Timeline, length_of, times, union_of};
use super::{Label, ratio};
use crate::cancel::Paced;
use crate::data::intervals::Events;
use crate::data::sorting::sort_by_key;
use crate::data::statistics::{mean, span_of};
use crate::memory::{Gather, Grow};

pub(super) struct Detections {
    pub(super) precision: f64,
    pub(super) recall: f64,
    pub(super) alarming_precision: f64,
    pub(super) timing: f64,
    pub(super) n_early: usize,
    pub(super) n_late: usize,
}

pub(super) fn detect(timeline: &Timeline, alarms: &Events) -> Detections {
    let hull = |rows: &[Label]| span_of(rows.iter().flat_map(|row| [row.start, row.end]));
    let mut starts: Vec<i64> = timeline.events().map(|rows| hull(rows)[0]).gather();
    sort_by_key(&mut starts, |&x| x);

    let (mut qualities, mut n_early, mut n_repeats) = (Vec::new(), 0, 0);
    for rows in timeline.events() {
        let mut first_alarm = None;
        for &fragment in union_of(rows, 0).bounds() {
            let met = alarms.meeting(fragment);
            n_repeats += met.len().saturating_sub(1);
            first_alarm = first_alarm.or(met.first());
        }
        let Some(&first_alarm) = first_alarm else { continue };
        let [start, end] = hull(rows);
        let previous = starts[..starts.partition_point(|&other| other < start)].last();
        let lead_allowed = previous.map_or(end - start, |other| (end - start).min(start - other));
        let delay = times(first_alarm)[0] - start;
        qualities.put(timing_quality(delay, lead_allowed, end - start));
        n_early += usize::from(delay < 0);
    }

    let labelled = union_of(&timeline.labels, 0);
    let n_false =
        alarms.bounds().iter().paced().filter(|&&x| labelled.meeting(x).is_empty()).count();
    let false_time = length_of(alarms) - length_of(&alarms.intersection(&labelled));
    let normal_time = timeline.length - length_of(&labelled);
    let quiet_share = 1.0 - false_time as f64 / normal_time.max(1) as f64;
    let n_detected = qualities.len();
    Detections {
        precision: quiet_share * ratio(n_detected, n_detected + n_false),
        recall: ratio(n_detected, starts.len()),
        alarming_precision: ratio(n_detected, n_detected + n_repeats),
        timing: mean(&qualities),
        n_early,
        n_late: n_detected - n_early,
    }
}

/// 1 for an alarm right at the start. It falls to 0 at `lead_allowed` before, and at the end.
fn timing_quality(delay: i64, lead_allowed: i64, length: i64) -> f64 {
    match delay {
        0 => 1.0,
        _ if delay <= -lead_allowed || delay >= length => 0.0,
        ..0 => (1.0 + delay as f64 / lead_allowed as f64).powf(E),
        1.. => 1.0 / (1.0 + (delay as f64 / (length - delay) as f64).powf(E)),
    }
}
