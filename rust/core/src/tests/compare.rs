use proptest::prelude::*;

use super::inputs::{count, flags, runs, seeded};
use super::{assert_close, cases};
use crate::{Better, Series, point_adjusted, random_guess};

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn random_guess_matches_enumeration((mut rng, len) in seeded(9)) {
        let truth = flags(&mut rng, len.min(9));
        prop_assume!(count(&truth) > 0);
        let (len, events) = (truth.len(), runs(&truth));
        let guesses = rng.usize(1..=len);
        let guess = random_guess(&truth, Some(guesses)).unwrap();

        let rate = guesses as f64 / len as f64;
        let weighted_f1 = |bits: u32| {
            let flags: Vec<bool> = (0..len).map(|i| bits >> i & 1 == 1).collect();
            let chance = flags.iter().map(|&flag| if flag { rate } else { 1.0 - rate }).product::<f64>();
            chance * point_adjusted(&truth, &flags).unwrap().f1
        };
        assert_close(guess.expected_f1, (0..1 << len).map(weighted_f1).sum());

        // Inclusion and exclusion over the events that no guess hits.
        let term = |missed: u32| {
            let avoided: usize = events.iter().enumerate().filter(|(i, _)| missed >> i & 1 == 1).map(|(_, event)| event.len()).sum();
            (-1_f64).powi(missed.count_ones() as i32) * (1.0 - avoided as f64 / len as f64).powi(guesses as i32)
        };
        assert_close(guess.probability, (0..1 << events.len()).map(term).sum());
    }
}

#[test]
fn a_difference_needs_the_same_labels() {
    let jackknife = |truth: [u8; 5]| {
        let series = Series::new(&truth, &[0.9, 0.1, 0.4, 0.6, 0.2]).unwrap();
        series.jackknife_of(Better::Higher, |rest| Ok(rest.roc_auc())).unwrap()
    };
    let own = jackknife([1, 0, 1, 0, 0]);
    assert!(own.minus(&jackknife([1, 0, 1, 0, 0]), 0.95).is_ok());
    assert!(own.minus(&jackknife([1, 0, 0, 1, 0]), 0.95).is_err());
}

#[test]
fn random_guess_keeps_its_digits_on_long_series() {
    let truth: Vec<bool> = (0..2_000_000).map(|t| t % 100_000 == 0).collect();
    // As many guesses as events: each must hit another one.
    let tiny = (1..=20).map(|k| f64::from(k) / 2e6).product::<f64>();
    assert!((random_guess(&truth, Some(20)).unwrap().probability / tiny - 1.0).abs() < 1e-9);
    let one_event: Vec<bool> = (0..2_000_000).map(|t| t < 3).collect();
    let chance = -(1e6 * (-1.5e-6_f64).ln_1p()).exp_m1();
    assert_close(random_guess(&one_event, Some(1_000_000)).unwrap().probability, chance);
}
