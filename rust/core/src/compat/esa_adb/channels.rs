//! Whether the alarms during an event are on the channels, and subsystems, that it affects.

use super::timeline::{Timeline, union_of};
use super::{FScore, ratio};
use crate::data::intervals::Events;
use crate::data::sorting::sort_by_key;
use crate::memory::{Gather, Grow, copied, filled};

/// An instant is widened to a millisecond here.
const LEAST_LENGTH: i64 = 1_000_000;

/// A channel or a subsystem, during one event.
#[derive(Clone, Copy, Default)]
struct Verdict {
    is_affected: bool,
    is_flagged: bool,
    /// Flagged, and not because of another event.
    is_blamed: bool,
}

/// The scores for channels and for subsystems.
pub(super) fn score(
    timeline: &Timeline,
    alarms: &[Events],
    subsystems: &[usize],
    beta: f64,
) -> [FScore; 2] {
    let mut rows = filled(alarms.len(), Vec::new());
    for row in &timeline.selected {
        if let Some(channel) = row.channel {
            rows[channel].put(row);
        }
    }
    let explained: Vec<Events> = (rows.into_iter().zip(alarms))
        .map(|(rows, alarms)| alarms.intersection(&union_of(rows, LEAST_LENGTH)))
        .gather();
    let mut names = copied(subsystems);
    sort_by_key(&mut names, |&x| x);
    names.dedup();

    let (mut by_channel, mut by_subsystem) = (Vec::new(), Vec::new());
    for rows in timeline.events() {
        let event = union_of(rows.iter().filter(|row| row.channel.is_some()), LEAST_LENGTH);
        let meets = |set: &Events| event.bounds().iter().any(|&x| set.first_within(x).is_some());
        let mut channels = filled(alarms.len(), Verdict::default());
        rows.iter().filter_map(|row| row.channel).for_each(|x| channels[x].is_affected = true);
        let mut groups = filled(names.len(), Verdict::default());
        for (place, channel) in channels.iter_mut().enumerate() {
            channel.is_flagged = meets(&alarms[place]);
            channel.is_blamed = channel.is_flagged && !meets(&explained[place]);
            let group = &mut groups[names.partition_point(|&name| name < subsystems[place])];
            group.is_affected |= channel.is_affected;
            group.is_flagged |= channel.is_flagged;
            group.is_blamed |= channel.is_blamed;
        }
        by_channel.put(rates(&channels, beta));
        by_subsystem.put(rates(&groups, beta));
    }
    [mean_of(&by_channel), mean_of(&by_subsystem)]
}

fn rates(verdicts: &[Verdict], beta: f64) -> FScore {
    let count = |holds: fn(&&Verdict) -> bool| verdicts.iter().filter(holds).count();
    let right = count(|x| x.is_affected && x.is_flagged);
    let wrong = count(|x| !x.is_affected && x.is_blamed);
    FScore::new(ratio(right, right + wrong), ratio(right, count(|x| x.is_affected)), beta)
}

/// 0 without events.
fn mean_of(events: &[FScore]) -> FScore {
    let mean = |read: fn(&FScore) -> f64| {
        events.iter().map(read).fold(0.0, |sum, x| sum + x) / events.len().max(1) as f64
    };
    FScore { precision: mean(|x| x.precision), recall: mean(|x| x.recall), f: mean(|x| x.f) }
}
