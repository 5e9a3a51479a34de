use proptest::prelude::*;

use super::cases;
use super::inputs::seeded;
use crate::Labels;
use crate::controls::{Outline, matching_threshold, shifted, stretched};

fn row_numbers(len: usize) -> Vec<f64> {
    (0..len).map(|row| row as f64).collect()
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_shift_is_a_rotation((mut rng, len) in seeded(300)) {
        let mut rows = row_numbers(len);
        let control = shifted(&rows[..], rng.u64(..)).unwrap();
        rows.rotate_left(control.first().map_or(0, |&row| row as usize));
        prop_assert_eq!(control, rows);
    }

    #[test]
    fn a_stretch_takes_the_nearest_row((mut rng, len) in seeded(300)) {
        let own = rng.usize(1..300);
        let control = stretched(&row_numbers(own)[..], len).unwrap();
        prop_assert_eq!(control.len(), len);
        for (row, source) in control.into_iter().enumerate() {
            let centre = (row as f64 + 0.5) * own as f64 / len as f64;
            prop_assert!((source + 0.5 - centre).abs() <= 0.5 + 1e-9);
        }
    }

    #[test]
    fn no_threshold_matches_the_rate_better((mut rng, len) in seeded(60)) {
        let score = |level: u8| match level {
            0 => f64::NAN,
            1 => f64::NEG_INFINITY,
            _ => f64::from(level),
        };
        let [scores, control]: [Vec<f64>; 2] = [(); 2].map(|()| (0..len).map(|_| score(rng.u8(..9))).collect());
        let alarms = |scores: &[f64], threshold: f64| scores.iter().filter(|&&x| x >= threshold).count();
        let threshold = f64::from(rng.u8(..10));
        let miss = |cut: f64| alarms(&control, cut).abs_diff(alarms(&scores, threshold));
        let least = control.iter().chain(&[f64::INFINITY]).map(|&cut| miss(cut)).min();
        prop_assert_eq!(Some(miss(matching_threshold(&scores[..], threshold, &control[..]))), least);
    }
}

#[test]
fn a_donor_may_meet_half_of_the_events_but_no_more() {
    let outline = |text: &str| {
        let flags: Vec<bool> = text.chars().map(|digit| digit == '1').collect();
        Outline::new(&Labels::new(&flags).unwrap())
    };
    let own = outline("01000110");
    for (donor, suits) in [
        ("00000000", true),
        ("01000000", true),
        ("10111001", true),
        ("01000010", false),
        ("0010000000100000", false),
        ("1001", false),
    ] {
        assert_eq!(own.can_borrow_from(&outline(donor)), suits, "{donor}");
    }
}
