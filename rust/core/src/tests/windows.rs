use proptest::prelude::*;

use super::inputs::series;
use super::{assert_close, cases, on_each_level};
use crate::{WindowReduce, Windows};

/// `actual` is the mean of `scores`, up to the rounding of a plain sum.
fn check_mean(actual: f64, scores: &[f64]) {
    let count = scores.len() as f64;
    // Halved, so that the sum of the largest floats cannot overflow.
    let expected = scores.iter().map(|score| score / count / 2.0).sum::<f64>();
    if scores.is_empty() {
        assert!(actual.is_nan());
    } else if expected.is_finite() {
        let largest = scores.iter().fold(1e-300, |largest, score| score.abs().max(largest));
        assert!((actual / 2.0 - expected).abs() <= 1e-13 * largest, "{actual} of {scores:?}");
    } else {
        assert_close(actual, expected);
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn samples_take_the_scores_of_their_windows(
        (_, scores) in series(140),
        window_size in prop_oneof![1..8_usize, 1..300_usize, Just(usize::MAX)],
        step in 1..6_usize,
        extra in 1..20_usize,
    ) {
        let n_points = scores.len().saturating_sub(1) * step + extra;
        let reduced = |reduce| Windows { n_points, window_size, step }.to_points(&scores, reduce);
        on_each_level(|| {
            let (means, highest) = (reduced(WindowReduce::Mean).unwrap(), reduced(WindowReduce::Max).unwrap());
            assert_eq!((means.len(), highest.len()), (n_points, n_points));
            for point in 0..n_points {
                let covering = (0..scores.len()).filter(|i| i * step <= point && point - i * step < window_size);
                let covering: Vec<f64> = covering.map(|i| scores[i]).filter(|score| !score.is_nan()).collect();
                check_mean(means[point], &covering);
                assert_close(highest[point], covering.into_iter().fold(f64::NAN, f64::max));
            }
        });
        for (reduce, offset) in [(WindowReduce::Last, window_size - 1), (WindowReduce::Centre, window_size / 2)] {
            let points = reduced(reduce);
            assert_eq!(points.is_ok(), scores.is_empty() || offset < extra);
            for (point, &score) in points.iter().flatten().enumerate() {
                let window = (0..scores.len()).find(|i| i * step + offset == point);
                assert_close(score, window.map_or(f64::NAN, |i| scores[i]));
            }
        }
    }

    #[test]
    fn equal_scores_stay_tied(score in -1e3..1e3_f64, window_size in 1..200_usize) {
        let windows = Windows { n_points: 499 + window_size, window_size, step: 1 };
        on_each_level(|| {
            let means = windows.to_points(&[score; 500], WindowReduce::Mean).unwrap();
            assert!(means.iter().all(|&mean| mean == score));
        });
    }
}
