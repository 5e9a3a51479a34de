use std::ops::Range;

use proptest::prelude::*;

use super::inputs::{count, distinct, flagged, runs, series};
use super::{assert_close, cases, on_each_level};
use crate::{Buffer, Variant, range_auc, vus};

fn soft_labels(truth: &[bool], width: usize, variant: Variant) -> Vec<f64> {
    let (events, half) = (runs(truth), width / 2);
    let label = |i: usize| {
        let in_reach = |event: &Range<usize>| match event.start.checked_sub(i) {
            Some(before) => Some(before).filter(|&d| d <= half),
            None => Some(i + 1 - event.end)
                .filter(|&d| d + usize::from(variant == Variant::Original) <= half),
        };
        let distances: Vec<usize> = events.iter().filter_map(in_reach).collect();
        let nearest = distances.iter().min().map_or(0.0, |&d| d as f64);
        match (distances.len(), variant) {
            (0, _) => 0.0,
            (_, Variant::TimeEval) => 1.0 - (1.0 - 0.5_f64.sqrt()) * nearest / half as f64,
            (1, _) => (1.0 - nearest / width as f64).sqrt(),
            _ => 1.0,
        }
    };
    (0..truth.len()).map(|i| if truth[i] { 1.0 } else { label(i) }).collect()
}

fn zones(truth: &[bool], labels: &[f64], half: usize, variant: Variant) -> Vec<Range<usize>> {
    let widen = |extra: usize| {
        move |e: Range<usize>| e.start.saturating_sub(half)..(e.end + half + extra).min(truth.len())
    };
    match variant {
        Variant::Original => runs(&labels.iter().map(|&label| label > 0.0).collect::<Vec<_>>()),
        Variant::TimeEval => runs(truth).into_iter().map(widen(1)).collect(),
        Variant::TsbAd => {
            let mut zones: Vec<_> = runs(truth).into_iter().map(widen(0)).collect();
            zones.dedup_by(|next, kept| {
                (next.start < kept.end).then(|| kept.end = next.end).is_some()
            });
            zones
        }
    }
}

fn thresholds(scores: &[f64], size: Option<usize>) -> Vec<f64> {
    let Some(size) = size else { return distinct(scores) };
    let mut sorted: Vec<f64> = scores.iter().copied().filter(|x| !x.is_nan()).collect();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let step = (sorted.len() as f64 - 1.0) / (size - 1) as f64;
    (0..size - 1)
        .filter_map(|j| sorted.get((j as f64 * step) as usize))
        .chain(sorted.last())
        .copied()
        .collect()
}

fn areas(
    truth: &[bool],
    scores: &[f64],
    Buffer { window, n_thresholds, variant }: Buffer,
) -> [f64; 2] {
    let (n, anomalous, thresholds) =
        (truth.len() as f64, count(truth) as f64, thresholds(scores, n_thresholds));
    if anomalous == 0.0 || anomalous == n || thresholds.is_empty() {
        return [f64::NAN; 2];
    }
    let labels = soft_labels(truth, window, variant);
    let zones = zones(truth, &labels, window / 2, variant);
    let ([mut roc, mut pr], mut last) = ([0.0; 2], [0.0, 0.0, 1.0]);
    for threshold in thresholds {
        let flags = flagged(scores, threshold);
        let sum = |keep: &dyn Fn(usize) -> bool| {
            (0..truth.len()).filter(|&i| keep(i)).map(|i| labels[i]).sum::<f64>()
        };
        let (alarms, hits) = (count(&flags) as f64, sum(&|i| flags[i]));
        let positives =
            anomalous + sum(&|i| !truth[i] && (flags[i] || variant != Variant::TsbAd)) / 2.0;
        let found =
            zones.iter().filter(|&zone| zone.clone().any(|i| flags[i] && labels[i] > 0.0)).count();
        let tpr = (hits / positives).min(1.0) * found as f64 / zones.len() as f64;
        let (fpr, precision) = ((alarms - hits) / (n - positives), hits / alarms);
        roc += (fpr - last[1]) * (tpr + last[0]) / 2.0;
        pr += (tpr - last[0])
            * if variant == Variant::TsbAd { precision } else { (precision + last[2]) / 2.0 };
        last = [tpr, fpr, precision];
    }
    [roc + (1.0 - last[1]) * (1.0 + last[0]) / 2.0, pr]
}

fn check(truth: &[bool], scores: &[f64], buffer: Buffer) {
    let each: Vec<[f64; 2]> = (0..=buffer.window)
        .map(|window| areas(truth, scores, Buffer { window, ..buffer }))
        .collect();
    let mean =
        |which: usize| each.iter().map(|areas| areas[which]).sum::<f64>() / each.len() as f64;
    on_each_level(|| {
        let (widest, volume) =
            (range_auc(truth, scores, buffer).unwrap(), vus(truth, scores, buffer).unwrap());
        assert_close(widest.roc, each[buffer.window][0]);
        assert_close(widest.pr, each[buffer.window][1]);
        assert_close(volume.roc, mean(0));
        assert_close(volume.pr, mean(1));
    });
}

const VARIANTS: &[Variant] = &[Variant::TsbAd, Variant::Original, Variant::TimeEval];

#[test]
fn wide_windows_span_several_tiles() {
    let mut rng = fastrand::Rng::with_seed(0);
    let truth: Vec<bool> =
        (0..500).map(|sample| matches!(sample, 140..150 | 200 | 350..355)).collect();
    let scores: Vec<f64> = truth.iter().map(|_| rng.u8(..60).into()).collect();
    for &variant in VARIANTS {
        for (window, n_thresholds) in [(127, None), (128, Some(20)), (129, None), (303, None)] {
            check(&truth, &scores, Buffer { window, n_thresholds, variant });
        }
    }
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn areas_match_their_definition(
        (truth, scores) in series(90),
        window in 0..22_usize,
        n_thresholds in prop::option::of(2..30_usize),
        variant in prop::sample::select(VARIANTS),
    ) {
        check(&truth, &scores, Buffer { window, n_thresholds, variant });
    }
}
