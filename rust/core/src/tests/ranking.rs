use fastrand::Rng;
use proptest::prelude::*;

use super::inputs::{distinct, flags, scores, seeded, series};
use super::{assert_close, cases, on_each_level};
use crate::kernels::ranking::{Order, Ranks, levels, sort_descending};
use crate::{Labels, Scores, Series};

/// The scored samples of one class.
fn class(truth: &[bool], scores: &[f64], anomalous: bool) -> Vec<f64> {
    let members =
        scores.iter().zip(truth).filter(|&(score, &label)| label == anomalous && !score.is_nan());
    members.map(|(&score, _)| score).collect()
}

fn at_least(scores: &[f64], cut: f64) -> f64 {
    scores.iter().filter(|&&score| score >= cut).count() as f64
}

fn check_sort(scores: Vec<f64>) {
    let values: Vec<f64> = scores.iter().copied().filter(|x| !x.is_nan()).collect();
    let mut expected = values.clone();
    expected.sort_by(|a, b| b.total_cmp(a));
    let mut order: Vec<u32> =
        (0..scores.len() as u32).filter(|&i| !scores[i as usize].is_nan()).collect();
    order.sort_by(|&a, &b| scores[b as usize].partial_cmp(&scores[a as usize]).unwrap());
    on_each_level(|| {
        let mut sorted = values.clone();
        sort_descending(&mut sorted, &mut vec![(); values.len()]);
        assert!(sorted == expected);
        assert!(Order::of((&scores).into()).samples == order);
    });
}

fn check_metrics(truth: &[bool], scores: Scores, wide: &[f64], target: f64) {
    let (anomalous, normal) = (class(truth, wide, true), class(truth, wide, false));
    let (n_anomalous, n_normal) = (anomalous.len() as f64, normal.len() as f64);
    let wins =
        |a: &f64| normal.iter().map(|b| f64::from(a > b) + f64::from(a == b) / 2.0).sum::<f64>();
    let auc = anomalous.iter().map(wins).sum::<f64>() / (n_anomalous * n_normal);
    let precision = |&cut: &f64| 1.0 / (1.0 + at_least(&normal, cut) / at_least(&anomalous, cut));
    let area = anomalous.iter().map(precision).sum::<f64>() / n_anomalous;
    let threshold = distinct(&anomalous)
        .into_iter()
        .find(|&cut| at_least(&anomalous, cut) / n_anomalous >= target);
    on_each_level(|| {
        let series = Series::new(truth, scores).unwrap();
        let point = series.false_alarm_rate_at_recall(target).unwrap();
        assert_eq!(point.map(|point| point.threshold), threshold.filter(|_| n_normal > 0.0));
        if let Some(point) = point {
            assert_close(point.recall, at_least(&anomalous, point.threshold) / n_anomalous);
            assert_close(point.false_alarm_rate, at_least(&normal, point.threshold) / n_normal);
            assert_close(point.precision, precision(&point.threshold));
        }
        assert_close(series.roc_auc(), auc);
        assert_close(series.average_precision(), if n_normal > 0.0 { area } else { f64::NAN });
    });
}

/// The standardised area under the ROC curve up to `max_fpr`, and the average precision, from the
/// weight that each distinct score flags.
fn weighted_areas(truth: &[bool], scores: &[f64], weights: &[f64], max_fpr: f64) -> [f64; 2] {
    let flagged = |cut: f64, class: bool| -> f64 {
        (0..truth.len())
            .filter(|&i| truth[i] == class && scores[i] >= cut)
            .map(|i| weights[i])
            .sum()
    };
    let (anomalous, normal) = (flagged(f64::NEG_INFINITY, true), flagged(f64::NEG_INFINITY, false));
    if anomalous == 0.0 || normal == 0.0 {
        return [f64::NAN; 2];
    }
    let (mut roc, mut pr, mut last_fpr, mut last_recall) = (0.0, 0.0, 0.0, 0.0);
    for cut in distinct(scores) {
        let (hits, alarms) = (flagged(cut, true), flagged(cut, false));
        let (fpr, recall) = (alarms / normal, hits / anomalous);
        let width = fpr.min(max_fpr) - last_fpr;
        if width > 0.0 {
            roc += width * (last_recall + (recall - last_recall) * width / (fpr - last_fpr) / 2.0);
        }
        if hits > 0.0 {
            pr += (recall - last_recall) * hits / (hits + alarms);
        }
        (last_fpr, last_recall) = (fpr, recall);
    }
    let by_chance = max_fpr * max_fpr / 2.0;
    [0.5 * (1.0 + (roc - by_chance) / (max_fpr - by_chance)), pr]
}

#[test]
fn invalid_weights_are_refused_wherever_they_are() {
    let (truth, values) = (vec![false; 130], vec![f64::NAN; 130]);
    let series = Series::new(&truth, &values).unwrap();
    for (row, invalid) in [(0, -1.0), (63, f64::INFINITY), (64, -5e-324), (129, f64::NAN)] {
        let mut weights = vec![1.0; 130];
        weights[row] = invalid;
        on_each_level(|| assert!(series.weighted_roc_auc(&weights).is_err()));
    }
    assert!(series.weighted_average_precision(&[1.0]).is_err());
    assert!(series.partial_roc_auc(0.0).is_err());
}

#[test]
fn long_slices_sort_in_parts() {
    (0..40).for_each(|seed| check_sort(scores(&mut Rng::with_seed(seed), 70_000)));
}

#[test]
fn many_cuts_take_samples_in_parts() {
    let mut rng = Rng::with_seed(0);
    let cuts: Vec<f64> = (0..610_000).rev().map(f64::from).collect();
    let values: Vec<f64> = (0..700_001).map(|_| f64::from(rng.i32(-9..1_220_009)) / 2.0).collect();
    let mut sorted = values.clone();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let counts =
        |&cut: &f64| [sorted.partition_point(|&x| x > cut), sorted.partition_point(|&x| x >= cut)];
    let expected: Vec<[u32; 2]> = cuts.iter().map(|cut| counts(cut).map(|n| n as u32)).collect();
    on_each_level(|| {
        let ranks = Ranks::new((&values).into(), &vec![0; values.len().div_ceil(64)], &cuts);
        assert!(ranks.pairs() == expected);
        let above = values.iter().map(|&x| cuts.partition_point(|&cut| cut > x) as u32);
        assert!(above.eq(levels(&cuts, &values)));
    });
}

/// Counts by the standard sort, on series long enough, and with cuts few enough, for a screen.
fn check_screened(rng: &mut Rng, values: Scores, wide: &[f64]) {
    let truth = if rng.bool() { flags(rng, wide.len()) } else { vec![false; wide.len()] };
    let n_cuts = rng.usize(21..wide.len() / 20);
    // Cuts of another kind leave long stretches without any, where cells fill up.
    let cuts = if rng.bool() {
        (0..n_cuts).map(|_| wide[rng.usize(..wide.len())]).collect()
    } else {
        scores(rng, n_cuts)
    };
    let (cuts, mut normal) = (distinct(&cuts), class(&truth, wide, false));
    normal.sort_by(|a, b| b.total_cmp(a));
    let counts =
        |&cut: &f64| [normal.partition_point(|&x| x > cut), normal.partition_point(|&x| x >= cut)];
    let expected: Vec<[u32; 2]> = cuts.iter().map(|cut| counts(cut).map(|n| n as u32)).collect();
    let labels = Labels::new(&truth).unwrap();
    on_each_level(|| {
        let ranks = Ranks::new(values, labels.words(), &cuts);
        assert!(ranks.pairs() == expected);
        assert_eq!(ranks.total(), normal.len());
    });
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn screens_lose_no_sample(seed: u64, len in 4096..20_000_usize) {
        let mut rng = Rng::with_seed(seed);
        let mut values = scores(&mut rng, len);
        // A long tie fills its cell.
        let (tied, start) = (rng.f64(), rng.usize(..len - 600));
        values[start..start + [0, 255, 600][rng.usize(..3)]].fill(tied);
        check_screened(&mut rng, (&values).into(), &values);
        let narrow: Vec<f32> = values.iter().map(|&x| x as f32).collect();
        let widened: Vec<f64> = narrow.iter().map(|&x| x.into()).collect();
        check_screened(&mut rng, (&narrow).into(), &widened);
    }

    #[test]
    fn sorting_matches_the_standard_sort((mut rng, len) in seeded(5000)) {
        check_sort(scores(&mut rng, len));
    }

    #[test]
    fn ranks_count_normal_samples((truth, values) in series(2100), (mut rng, len) in seeded(600), own: bool) {
        let cuts = distinct(&if own { values[..values.len() / 2].to_vec() } else { scores(&mut rng, len) });
        let normal = class(&truth, &values, false);
        let counts = |&cut: &f64| [normal.iter().filter(|&&x| x > cut).count() as u32, at_least(&normal, cut) as u32];
        let expected: Vec<[u32; 2]> = cuts.iter().map(counts).collect();
        let limit = cuts.get(cuts.len() / 2).map_or(0.0, |&cut| cut);
        let below = normal.iter().copied().filter(|&x| x < limit).fold(f64::NAN, f64::max);
        let labels = Labels::new(&truth).unwrap();
        on_each_level(|| {
            let ranks = Ranks::new((&values).into(), labels.words(), &cuts);
            assert_eq!(ranks.pairs(), expected);
            assert_eq!(ranks.total(), normal.len());
            assert_close(Series::new(&labels, &values).unwrap().peaks().highest_normal_below(&labels, limit), below);
        });
    }

    #[test]
    fn precision_at_k_averages_over_ties((truth, values) in series(2100), percent in 0..100_usize) {
        let (anomalous, mut all) = (class(&truth, &values, true), class(&vec![true; truth.len()], &values, true));
        prop_assume!(!all.is_empty());
        all.sort_by(|a, b| b.total_cmp(a));
        let k = 1 + (all.len() - 1) * percent * percent / 10_000;
        let share = |&x: &f64| anomalous.iter().filter(|&&y| y == x).count() as f64 / all.iter().filter(|&&y| y == x).count() as f64;
        let expected = all[..k].chunk_by(|a, b| a == b).map(|tied| share(&tied[0]) * tied.len() as f64).sum::<f64>() / k as f64;
        on_each_level(|| assert_close(crate::precision_at_k(&truth, &values, Some(k)).unwrap(), expected));
        assert_close(crate::precision_at_k(&truth, &values, Some(usize::MAX)).unwrap(), anomalous.len() as f64 / all.len() as f64);
    }

    #[test]
    fn weighted_and_partial_areas_match_their_curves((truth, values) in series(2100), seed: u64, percent in 1..=100) {
        let (mut rng, max_fpr) = (Rng::with_seed(seed), f64::from(percent) / 100.0);
        let zeros = [0.0, 0.3, 0.95][rng.usize(..3)];
        let narrow: Vec<f32> = truth.iter().map(|_| if rng.f64() < zeros { 0.0 } else { rng.f32() }).collect();
        let weights: Vec<f64> = narrow.iter().map(|&weight| weight.into()).collect();
        let [partial, precision] = weighted_areas(&truth, &values, &weights, max_fpr);
        let [whole, _] = weighted_areas(&truth, &values, &weights, 1.0);
        let [unweighted, _] = weighted_areas(&truth, &values, &vec![1.0; truth.len()], max_fpr);
        on_each_level(|| {
            let series = Series::new(&truth, &values).unwrap();
            assert_close(series.partial_roc_auc(max_fpr).unwrap(), unweighted);
            assert_close(series.weighted_roc_auc(&narrow).unwrap(), whole);
            assert_close(series.weighted_partial_roc_auc(&weights, max_fpr).unwrap(), partial);
            assert_close(series.weighted_average_precision(&weights).unwrap(), precision);
        });
    }

    #[test]
    fn metrics_match_their_definitions((truth, values) in series(1100), percent in 1..=100) {
        let target = f64::from(percent) / 100.0;
        check_metrics(&truth, (&values).into(), &values, target);
        let narrow: Vec<f32> = values.iter().map(|&x| x as f32).collect();
        let widened: Vec<f64> = narrow.iter().map(|&x| x.into()).collect();
        check_metrics(&truth, (&narrow).into(), &widened, target);
    }
}
