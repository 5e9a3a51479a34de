use proptest::collection::vec;
use proptest::prelude::*;

use super::inputs::{distinct, flagged, series};
use super::{assert_close, cases, on_each_level};
use crate::telemetry::{self, Windows, match_sequences};
use crate::{Series, point_adjusted};

fn ranges() -> impl Strategy<Value = Vec<(i64, i64)>> {
    vec((-30..30_i64, 0..12_i64).prop_map(|(start, extra)| (start, start + extra)), 0..20)
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn the_lowest_best_threshold_wins((truth, scores) in series(300)) {
        let f1 = |threshold| point_adjusted(&truth, &flagged(&scores, threshold)).unwrap().f1;
        let found = distinct(&scores).into_iter().filter(|&threshold| f1(threshold) > 0.0);
        let expected = found.max_by(|&a, &b| f1(a).total_cmp(&f1(b)));
        on_each_level(|| {
            let best = telemetry::best_point_adjusted_f1(&Series::new(&truth, &scores).unwrap(), None).unwrap();
            assert_eq!(best.map(|best| (best.threshold, best.report.f1)), expected.map(|t| (t, f1(t))));
        });
    }

    #[test]
    fn windows_expand_to_the_points_they_cover(
        (flags, scores) in series(140),
        window_size in prop_oneof![1..8_usize, 1..300_usize, Just(usize::MAX)],
        step in 1..6_usize,
        extra in 1..20_usize,
    ) {
        let n_points = flags.len().saturating_sub(1) * step + extra;
        let windows = Windows { n_points, window_size, step };
        let lowest = scores.iter().copied().reduce(f64::min).unwrap_or(0.0);
        on_each_level(|| {
            let (flagged, scored) = (windows.flag_points(&flags).unwrap(), windows.score_points(&scores).unwrap());
            assert_eq!((flagged.len(), scored.len()), (n_points, n_points));
            for point in 0..n_points {
                let mut covering = (0..flags.len()).filter(|i| i * step <= point && point - i * step < window_size);
                assert_close(scored[point], covering.clone().map(|i| scores[i]).reduce(f64::max).unwrap_or(lowest));
                assert_eq!(flagged[point], covering.any(|i| flags[i]));
            }
        });
    }

    #[test]
    fn the_first_overlap_in_the_list_is_credited(truth in ranges(), predicted in ranges()) {
        let first = |p: &(i64, i64)| truth.iter().position(|t| t.0 <= p.1 && p.0 <= t.1);
        let credited: Vec<_> = predicted.iter().map(first).collect();
        let matches = match_sequences(&truth, &predicted).unwrap();
        assert_eq!(matches.true_positives, (0..truth.len()).filter(|&i| credited.contains(&Some(i))).count());
        assert_eq!(matches.credited, credited);
    }
}
