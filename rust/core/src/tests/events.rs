use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::{assert_close, cases, on_each_level};
use crate::{Events, TimeAxis};

fn events() -> impl Strategy<Value = Events> {
    let bounds = (-40..160_i64, 0..12_i64).prop_map(|(start, extra)| [start, start + extra]);
    vec(bounds, 0..12).prop_map(|bounds| Events::from_bounds(bounds).unwrap())
}

fn ticks(events: &Events) -> BTreeSet<i64> {
    assert!(events.bounds().windows(2).all(|pair| pair[0][1] + 1 < pair[1][0]));
    events.bounds().iter().flat_map(|&[start, end]| start..=end).collect()
}

/// Stamps that mostly rise, with repeats and steps back, and a label for each.
fn rows() -> impl Strategy<Value = (Vec<i64>, Vec<bool>)> {
    vec((prop_oneof![8 => 0..7_i64, 1 => -9..0_i64], any::<bool>()), 0..40).prop_map(|rows| {
        let stamps =
            rows.iter().scan(0, |now, (step, _)| Some(std::mem::replace(now, *now + step)));
        (stamps.collect(), rows.iter().map(|&(_, flag)| flag).collect())
    })
}

#[test]
fn a_sweep_goes_on_past_a_batch_of_overlaps() {
    let every = |step: i64| {
        Events::from_bounds((0..900).map(|i| [i * step, i * step + 2]).collect::<Vec<_>>()).unwrap()
    };
    assert_eq!(ticks(&every(5).intersection(&every(7))), &ticks(&every(5)) & &ticks(&every(7)));
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn intervals_behave_as_sets_of_ticks(a in events(), b in events(), percent in 1..=100) {
        let (own, theirs, thresh) = (ticks(&a), ticks(&b), f64::from(percent) / 100.0);
        assert_eq!(ticks(&a.union(&b)), &own | &theirs);
        assert_eq!(ticks(&a.intersection(&b)), &own & &theirs);
        assert_eq!(ticks(&a.expand(2, 3).unwrap()), own.iter().flat_map(|t| t - 2..=t + 3).collect());
        assert_close(a.iou(&b), (&own & &theirs).len() as f64 / (&own | &theirs).len() as f64);
        let is_hit = |&&[start, end]: &&[i64; 2]| theirs.range(start..=end).count() as f64 / (end - start + 1) as f64 >= thresh;
        assert_close(a.recall(&b, thresh).unwrap(), a.bounds().iter().filter(is_hit).count() as f64 / a.len() as f64);
        for (&[start, end], delay) in a.bounds().iter().zip(a.detection_delays(&b)) {
            assert_close(delay, theirs.range(start..=end).next().map_or(f64::NAN, |first| (first - start) as f64));
        }
    }

    #[test]
    fn a_regular_axis_acts_as_its_stamps((_, flags) in rows(), step in 1..9_i64, events in events(), period in prop::option::of(1..9_i64)) {
        let stamps: Vec<i64> = (0..flags.len() as i64).map(|row| row * step - 7).collect();
        let (listed, regular) = (TimeAxis::new(&stamps, 1).unwrap(), TimeAxis::regular(-7, step, stamps.len()).unwrap());
        on_each_level(|| assert_eq!(listed.as_regular(), (stamps.len() > 2).then_some((-7, step))));
        assert!(listed.matches(&regular));
        assert_eq!(listed.to_events(&flags, period), regular.to_events(&flags, period));
        assert_eq!(listed.to_events_with(&flags, period, Some(4)), regular.to_events_with(&flags, period, Some(4)));
        assert_eq!(listed.to_labels(&events, period).unwrap().runs(), regular.to_labels(&events, period).unwrap().runs());
    }

    #[test]
    fn rows_are_labelled_by_their_spans((stamps, flags) in rows(), events in events(), period in prop::option::of(1..9_i64)) {
        let span = |row: usize| {
            let step = stamps[row..].iter().map(|later| 2 * (later - stamps[row])).find(|&step| step != 0);
            let length = period.map_or(1, |period| step.filter(|&step| step > 0 && 2 * step < 3 * period).unwrap_or(period));
            2 * stamps[row]..2 * stamps[row] + length
        };
        let all: BTreeSet<i64> = stamps.iter().map(|stamp| 2 * stamp).collect();
        let covered: BTreeSet<i64> = (0..flags.len()).flat_map(span).collect();
        let is_in_gap = |&&[start, end]: &&[i64; 2]| covered.range(start..=end).next().is_none() && all.range(..start).next().is_some();
        let after_gaps = events.bounds().iter().filter(is_in_gap).filter_map(|&[_, end]| all.range(end..).next().copied());
        let met = |ticks: BTreeSet<i64>| (0..flags.len()).map(|row| ticks.range(span(row)).next().is_some()).collect::<Vec<_>>();
        let (plain, filled) = (met(ticks(&events)), met(after_gaps.chain(ticks(&events)).collect()));
        let axis = TimeAxis::new(&stamps, 2).unwrap();
        on_each_level(|| {
            assert_eq!(axis.to_labels_with(&events, period, false).unwrap().to_vec(), plain);
            assert_eq!(axis.to_labels_with(&events, period, true).unwrap().to_vec(), filled);
            assert_eq!(axis.to_labels(&events, period), axis.to_labels_with(&events, period, period.is_some()));
            assert_eq!(axis.n_repeats(), stamps.len() - all.len());
        });
    }

    #[test]
    fn a_run_is_one_event((stamps, flags) in rows(), period in 1..9_i64, max_gap in prop::option::of(0..14_i64)) {
        let tick = |row: usize| 2 * stamps[row];
        let span = |part: &[usize]| {
            let latest = *part.iter().max_by_key(|&&row| tick(row)).unwrap();
            let next = (latest..stamps.len()).map(tick).find(|&next| next != tick(latest));
            let end = next.filter(|&next| next > tick(latest)).unwrap_or(i64::MAX).min(tick(latest) + period);
            part.iter().map(|&row| tick(row)).min().unwrap()..end
        };
        let flagged: Vec<usize> = (0..flags.len()).filter(|&row| flags[row]).collect();
        let parts = flagged.chunk_by(|&a, &b| b == a + 1 && max_gap.is_none_or(|gap| (tick(b) - tick(a)).abs() <= gap));
        let axis = TimeAxis::new(&stamps, 2).unwrap();
        let events = axis.to_events_with(&flags, Some(period), max_gap).unwrap();
        assert!(events.len() <= parts.clone().count());
        assert_eq!(ticks(&events), parts.flat_map(span).collect());
        assert_eq!(ticks(&axis.to_events_with(&flags, None, max_gap).unwrap()), flagged.iter().map(|&row| tick(row)).collect());
    }

    #[test]
    fn labels_survive_the_round_trip((mut stamps, mut flags) in rows(), period in prop::option::of(1..9_i64), max_gap in prop::option::of(0..9_i64)) {
        stamps.sort_unstable();
        stamps.dedup();
        flags.truncate(stamps.len());
        let axis = TimeAxis::new(&stamps, 1).unwrap();
        let events = axis.to_events_with(&flags, period, max_gap).unwrap();
        assert_eq!(axis.to_labels(&events, period).unwrap().to_vec(), flags);
    }
}
