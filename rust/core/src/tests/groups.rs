use std::borrow::Cow;

use proptest::prelude::*;

use super::inputs::{flags, seeded};
use super::{assert_close, cases, on_each_level};
use crate::{Error, Groups, Key, Labels, Metric, Settings, evaluate};

fn check<K: Key>(keys: impl Iterator<Item = K>, flags: &[bool]) {
    let keys: Vec<K> = keys.collect();
    let rows: Vec<usize> = (0..keys.len()).collect();
    let first_rows: Vec<usize> =
        rows.iter().copied().filter(|&row| !keys[..row].contains(&keys[row])).collect();
    let number = |&key: &K| first_rows.iter().position(|&first| keys[first] == key).unwrap();
    let numbers: Vec<usize> = keys.iter().map(number).collect();
    on_each_level(|| {
        let groups = Groups::new(&keys).unwrap();
        assert_eq!((groups.first_rows(), &groups.numbers()), (&first_rows[..], &numbers));
        let (gathered, labels) =
            (groups.gather(&rows).unwrap(), groups.split_labels(flags).unwrap());
        assert_eq!(matches!(gathered, Cow::Borrowed(_)), numbers.is_sorted());
        assert_eq!(labels.len(), first_rows.len());
        for (group, range) in groups.ranges().enumerate() {
            let own: Vec<usize> =
                rows.iter().copied().filter(|&row| numbers[row] == group).collect();
            let own_flags: Vec<bool> = own.iter().map(|&row| flags[row]).collect();
            assert_eq!(gathered[range], own);
            assert_eq!(labels[group], Labels::new(&own_flags).unwrap());
        }
    });
}

#[test]
fn a_column_must_be_as_long_as_the_keys() {
    let groups = Groups::new(&[1, 2, 1]).unwrap();
    assert_eq!(groups.gather(&[0.5]), Err(Error::LengthMismatch(1, 3)));
    assert_eq!(groups.split_labels(&[0, 1]), Err(Error::LengthMismatch(2, 3)));
}

#[test]
fn metrics_that_ignore_order_survive_a_shuffle() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut rows: Vec<(bool, f64)> = (0..600)
        .map(|row| row % 200 < 30)
        .map(|flag| (flag, rng.f64() + 0.1 * f64::from(flag)))
        .collect();
    let metrics: Vec<Metric> = Metric::all().collect();
    let values = |rows: &[(bool, f64)]| {
        let (truth, scores): (Vec<bool>, Vec<f64>) = rows.iter().copied().unzip();
        evaluate(&truth, &scores, &metrics, Settings { threshold: Some(0.6), window: 10 }).unwrap()
    };
    let before = values(&rows);
    rng.shuffle(&mut rows);
    for ((metric, before), after) in metrics.iter().zip(before).zip(values(&rows)) {
        if !metric.depends_on_order() {
            assert_close(before, after);
        }
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn groups_hold_the_rows_of_their_keys((mut rng, len) in seeded(700), n_keys in 1..40_u64, layout in 0..4) {
        let mut codes: Vec<u64> = (0..len as u64).map(|row| if layout == 0 { row % n_keys } else { rng.u64(..n_keys) }).collect();
        if layout >= 2 {
            codes.sort_unstable_by(|a, b| b.cmp(a));
        }
        if layout == 3 {
            codes.rotate_left(len / 3);
        }
        let flags = flags(&mut rng, len);
        let codes = || codes.iter().copied();
        check(codes().map(|code| code > 3), &flags);
        check(codes().map(|code| (code * 7) as i8), &flags);
        check(codes().map(|code| code as i16 - 9), &flags);
        check(codes().map(|code| u32::MAX - code as u32), &flags);
        check(codes().map(|code| i64::MAX.wrapping_add(code as i64)), &flags);
        check(codes().map(|code| code << 58), &flags);
    }
}
