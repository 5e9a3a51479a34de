//! The scores of ESA-ADB.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use tsadscore::esa_adb::{self, Label, Options, Prediction};

use crate::data::arrays::{Array, integers};
use crate::data::labels::Labels;
use crate::data::time::Axis;
use crate::memory::{Items, guarded, vector};
use crate::reports::{Dict, extend};
use crate::run;

/// `table` holds the events, channels, starts and ends. A negative channel has no prediction.
#[pyfunction]
pub fn esa_adb_score<'py>(
    table: [Array<'py>; 4],
    selected: &Bound<'py, Labels>,
    predictions: Items<(Axis<'py>, Bound<'py, Labels>, usize)>,
    span: Option<[i64; 2]>,
    beta: f64,
    as_published: bool,
) -> PyResult<Dict<'py>> {
    let [events, channels, starts, ends] = table.each_ref().map(integers);
    let rows = events?.iter().zip(channels?).zip(starts?.iter().zip(ends?));
    let labels = (rows.zip(guarded(|| Ok(selected.get().to_vec()))?)).map(
        |(((&event, &channel), (&start, &end)), is_selected)| Label {
            event: event as usize,
            channel: channel.try_into().ok(),
            start,
            end,
            is_selected,
        },
    );
    let labels = vector(labels.map(Ok))?;
    let predictions = predictions.iter().map(|(axis, flags, subsystem)| {
        Ok(Prediction { axis: axis.view()?, flags: flags.get(), subsystem: *subsystem })
    });
    let predictions = vector(predictions)?;
    let size = predictions.iter().map(|own| own.flags.len()).sum::<usize>() + labels.len();
    let options = Options { span, beta, as_published };
    let report = run(selected.py(), size, || esa_adb::score(&labels, &predictions, options))?;

    let dict = PyDict::new(selected.py());
    for (name, rates) in [
        ("event", report.event),
        ("affiliation", report.affiliation),
        ("channel", report.channel),
        ("subsystem", report.subsystem),
    ] {
        dict.set_item(format!("{name}_precision"), rates.precision)?;
        dict.set_item(format!("{name}_recall"), rates.recall)?;
        dict.set_item(format!("{name}_f"), rates.f)?;
    }
    extend!(
        dict,
        "alarming_precision": report.alarming_precision,
        "timing": report.timing,
        "n_early": report.n_early,
        "n_late": report.n_late,
    )
}
