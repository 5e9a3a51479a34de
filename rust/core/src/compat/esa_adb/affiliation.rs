//! Affiliation as ESA-ADB has it: averaged over events, with 0.5 for a zone without alarms.

use super::timeline::{Timeline, times, union_of};
use super::{FScore, Options};
use crate::cancel::Paced;
use crate::data::intervals::Events;
use crate::data::statistics::mean;
use crate::memory::Gather;
use crate::metrics::protocols::Zone;

/// Far from its event, an alarm this much shorter than its distance would be lost to rounding.
const LEAST_RELATIVE_LENGTH: f64 = 1e-9;

pub(super) fn score(timeline: &Timeline, alarms: &Events, options: Options) -> FScore {
    let labelled = union_of(&timeline.labels, 1);
    let parts: Vec<[i64; 2]> = labelled.bounds().iter().copied().map(times).gather();
    let lasting = |[start, end]: [i64; 2]| [start, end.max(start + 1)];
    let alarms: Vec<[i64; 2]> = alarms.bounds().iter().copied().map(times).map(lasting).gather();
    let ends = parts.last().into_iter().chain(alarms.last()).map(|[_, end]| *end);
    let length = ends.fold(timeline.length, i64::max);

    let mut zones: Vec<Option<[f64; 2]>> = (0..parts.len())
        .paced()
        .map(|place| Some(rates(&parts, place, length, &alarms, options.as_published)))
        .gather();
    let place_of = |start: i64| parts.partition_point(|&[_, end]| end < start);
    for row in timeline.labels.iter().paced().filter(|row| !row.is_selected) {
        zones[place_of(row.start)] = None;
    }

    let means =
        |rates: &[[f64; 2]]| [0, 1].map(|x| mean(&rates.iter().map(|both| both[x]).gather()));
    let by_event = timeline.events().filter_map(|rows| {
        let kept: Vec<_> = rows.iter().filter_map(|row| zones[place_of(row.start)]).gather();
        (!kept.is_empty()).then(|| means(&kept))
    });
    let [precision, recall] = means(&by_event.gather());
    FScore::new(precision, recall, options.beta)
}

/// The precision and recall in the zone of one labelled part.
fn rates(
    parts: &[[i64; 2]],
    place: usize,
    length: i64,
    alarms: &[[i64; 2]],
    as_published: bool,
) -> [f64; 2] {
    // Times count from the part's start, so that floats are finest where it matters most.
    let [start, end] = parts[place];
    let local = |time: i64| (time - start) as f64;
    let low = place.checked_sub(1).map_or(local(0), |before| local(parts[before][1]) / 2.0);
    let high =
        parts.get(place + 1).map_or(local(length), |next| local(end).midpoint(local(next[0])));
    let zone = Zone { low, start: 0.0, end: local(end), high };
    // The last zone has no room after an alarm at its very end, so that one is widened inwards.
    let latest = if place + 1 == parts.len() { high * (1.0 - LEAST_RELATIVE_LENGTH) } else { high };
    let near = &alarms[alarms.partition_point(|&[_, end]| local(end) <= low)..];
    let pieces: Vec<(f64, f64)> = near
        .iter()
        .map(|&[from, to]| (local(from).min(latest), local(to)))
        .map_while(|(from, to)| zone.clip(from, to.max(from + from.abs() * LEAST_RELATIVE_LENGTH)))
        .gather();
    if pieces.is_empty() {
        return [0.5, 0.0];
    }
    let predicted: f64 = pieces.iter().map(|(from, to)| to - from).sum();
    let precision: f64 = pieces.iter().map(|&(from, to)| zone.precision_credit(from, to)).sum();
    let recall = recall_credit(&zone, &pieces, as_published);
    [precision / (predicted * zone.len()), recall / (zone.end * zone.len())]
}

/// Each alarm answers for a cell, which reaches halfway to its neighbours.
fn recall_credit(zone: &Zone, pieces: &[(f64, f64)], as_published: bool) -> f64 {
    let middles = pieces.windows(2).map(|pair| pair[0].1.midpoint(pair[1].0));
    let borders: Vec<f64> = [zone.low].into_iter().chain(middles).chain([zone.high]).gather();
    let n_before = borders[1..].partition_point(|&end| end < zone.start);
    // The benchmark skips the cells before the event, but not their alarms.
    let paired = if as_published { pieces } else { &pieces[n_before..] };
    let cells = borders[n_before..].windows(2).zip(paired);
    cells.map(|(cell, &alarm)| zone.recall_credit_from(alarm, (cell[0], cell[1]))).sum()
}
