//! Every kernel against its plain definition, on each instruction set that this machine has.

mod alerts;
mod bounded;
mod compare;
mod controls;
mod ensemble;
mod events;
mod finite;
mod groups;
mod inputs;
mod labels;
mod protocols;
mod ranking;
mod significance;
mod telemetry;
mod vus;
mod windows;

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};

use crate::simd::LEVEL;

/// Seeded, so that a failure repeats.
fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        ..Config::default()
    }
}

fn levels() -> Vec<Level> {
    let widest = Level::new();
    let mut levels = vec![Level::baseline(), widest];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(widest.as_sse4_2().map(Level::Sse4_2));
        levels.extend(widest.as_avx512().and(widest.as_avx2()).map(Level::Avx2));
    }
    levels
}

fn on_each_level(mut check: impl FnMut()) {
    for level in levels() {
        LEVEL.set(level);
        check();
    }
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    let agree = (actual - expected).abs() <= 1e-12 || actual == expected;
    assert!(agree || (actual.is_nan() && expected.is_nan()), "{actual} is not {expected}");
}

#[test]
fn dispatch_follows_the_level_under_test() {
    #[fearless_simd_macros::simd]
    fn running<S: fearless_simd::Simd>(simd: S) -> Level {
        simd.level()
    }
    on_each_level(|| {
        let level = crate::simd::vectorised!(running());
        assert_eq!(std::mem::discriminant(&level), std::mem::discriminant(&LEVEL.get()));
    });
}
