//! Each large allocation of each public function is refused in turn.
//!
//! One that cannot be refused aborts this test. Run it with `--nocapture` to see the call, and with
//! `RUST_BACKTRACE=1` to see the line.

mod allocator;
mod calls;
mod input;

use std::fmt::Debug;
use std::path::Path;

use allocator::refusing_after;
use calls::{CALLS, OF_FIXED_SIZE};
use input::Input;
use tsadscore::{Error, Metric, Plan, Pool, Result, Settings, evaluate};

const SETTINGS: Settings = Settings { threshold: Some(0.97), window: 4 };

/// Refuses each large allocation of `call` in turn, which must then fail or be right.
fn refuse_each<T: Debug>(name: &str, mut call: impl FnMut() -> Result<T>) {
    println!("{name}");
    let expected = format!("{:?}", call().unwrap());
    for granted in 0.. {
        match refusing_after(granted, &mut call) {
            (Err(Error::OutOfMemory(_)), true) => {}
            (outcome, was_refused) => {
                assert!(format!("{:?}", outcome.unwrap()) == expected, "{name} has changed");
                if !was_refused {
                    assert!(granted > 0, "{name} allocates too little to be tested");
                    return;
                }
            }
        }
    }
}

#[test]
fn every_call_fails_or_is_right() {
    let input = Input::new();
    CALLS.iter().for_each(|(name, call)| refuse_each(name, || call(&input)));
}

#[test]
fn every_named_metric_fails_or_is_right() {
    let input = Input::new();
    for metric in Metric::all() {
        refuse_each(metric.name(), || evaluate(&input.truth, &input.gappy, &[metric], SETTINGS));
    }
}

#[test]
fn a_series_and_a_pool_are_whole_after_a_refusal() -> Result<()> {
    let input = Input::new();
    let metrics = ["pointwise_f1".parse()?, "affiliation_f1".parse()?, "n_unscored".parse()?];
    let empty = Pool::new(Plan::new(metrics, SETTINGS)?)?;
    let series = || tsadscore::Series::new(&input.truth, &input.gappy);
    let mut expected = empty.clone();
    expected.add(&series()?, SETTINGS.threshold)?;
    for granted in 0.. {
        let (mut pool, series) = (empty.clone(), series()?);
        if refusing_after(granted, || pool.add(&series, SETTINGS.threshold)).0.is_ok() {
            break;
        }
        pool.add(&series, SETTINGS.threshold)?;
        assert_eq!(format!("{pool:?}"), format!("{expected:?}"));
    }
    Ok(())
}

#[test]
fn no_function_with_a_result_is_left_out() {
    let tests =
        concat!(include_str!("calls.rs"), include_str!("input.rs"), include_str!("main.rs"));
    let is_called =
        |name: &str| [' ', '.', ':'].iter().any(|lead| tests.contains(&format!("{lead}{name}(")));
    let mut missing = fallible_functions(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    missing.retain(|name| !is_called(name) && !OF_FIXED_SIZE.contains(&name.as_str()));
    assert!(missing.is_empty(), "add these to calls.rs: {missing:?}");
}

/// The name of each `pub fn` under `path` that returns a `Result`.
fn fallible_functions(path: &Path) -> Vec<String> {
    if let Ok(entries) = path.read_dir() {
        return entries.flat_map(|entry| fallible_functions(&entry.unwrap().path())).collect();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let signatures = source.split("pub fn ").skip(1).filter_map(|rest| rest.split('{').next());
    let fallible = signatures.filter(|signature| signature.contains("-> Result<"));
    fallible.filter_map(|signature| signature.split(['(', '<']).next()).map(Into::into).collect()
}
