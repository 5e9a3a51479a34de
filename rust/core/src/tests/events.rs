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
        assert_eq!(listed.to_labels(&events, period).unwrap().runs(), regular.to_labels(&events, period).unwrap().runs());
    }

    #[test]
    fn rows_convert_by_their_spans((stamps, flags) in rows(), events in events(), period in prop::option::of(1..9_i64)) {
        let span = |row: usize| {
            let step = stamps[row..].iter().map(|later| 2 * (later - stamps[row])).find(|&step| step != 0);
            let length = period.map_or(1, |period| step.filter(|&step| step > 0 && 2 * step < 3 * period).unwrap_or(period));
            2 * stamps[row]..2 * stamps[row] + length
        };
        let flagged: BTreeSet<i64> = (0..flags.len()).filter(|&row| flags[row]).flat_map(span).collect();
        let met: Vec<bool> = (0..flags.len()).map(|row| ticks(&events).range(span(row)).next().is_some()).collect();
        let axis = TimeAxis::new(&stamps, 2).unwrap();
        on_each_level(|| {
            assert_eq!(ticks(&axis.to_events(&flags, period).unwrap()), flagged);
            assert_eq!(axis.to_labels(&events, period).unwrap().to_vec(), met);
        });
    }
}
