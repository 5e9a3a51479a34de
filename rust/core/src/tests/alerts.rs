//! Maintenance of all keys beside that of one, which Python's tables cannot express.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Alert, AlertRules, AlertScope, Incident, Maintenance, score_alerts_in};

proptest! {
    #[test]
    fn shared_maintenance_counts_as_a_keys_own(
        rows in vec((0..100_i64, 0..20_i64, any::<bool>()), 9),
    ) {
        let [incidents, alerts, windows] = [0, 3, 6].map(|first| rows[first..first + 3].iter());
        let incidents: Vec<_> = incidents
            .map(|&(start, length, _)| Incident { start, end: Some(start + length), key: 0 })
            .collect();
        let alerts: Vec<_> =
            alerts.map(|&(start, length, _)| Alert { start, end: start + length, key: 0 }).collect();
        let figures = |all_own: bool| {
            let window = |&(start, length, is_own): &(i64, i64, bool)| {
                Maintenance { start, end: start + length, key: (is_own || all_own).then_some(0) }
            };
            let exclude: Vec<_> = windows.clone().map(window).collect();
            let scope = AlertScope { span: Some([10, 90]), exclude: &exclude, weights: None };
            let report = score_alerts_in(&incidents, &alerts, AlertRules::default(), scope);
            format!("{:?}", report.unwrap().groups)
        };
        prop_assert_eq!(figures(false), figures(true));
    }
}
