use proptest::prelude::*;

use super::inputs::{count, flags, runs, seeded};
use super::{cases, on_each_level};
use crate::{Error, Label, Labels};

fn check_spelling<L: Label>(flags: &[bool], normal: &[L], anomalous: &[L]) {
    let spell =
        |(i, &flag)| if flag { anomalous[i % anomalous.len()] } else { normal[i % normal.len()] };
    // Two zeros show that values above 1 are labels.
    let flags = &[flags, &[false; 2]].concat()[..];
    let mut values: Vec<L> = flags.iter().enumerate().map(spell).collect();
    values[flags.len() - 2..].fill(normal[0]);
    on_each_level(|| {
        let labels = Labels::new(&values).unwrap();
        assert_eq!(labels.to_vec(), flags);
        assert_eq!(labels.runs(), runs(flags));
        assert_eq!(labels.count(), count(flags));
    });
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn every_type_scans_alike((mut rng, len) in seeded(3100)) {
        let flags = flags(&mut rng, len);
        check_spelling(&flags, &[false], &[true]);
        check_spelling(&flags, &[0_u8], &[1, 2, 128, 255]);
        check_spelling(&flags, &[0_i8], &[1, 127]);
        check_spelling(&flags, &[0_i32], &[1, 256, i32::MAX]);
        check_spelling(&flags, &[0_i64], &[1, 1 << 32, i64::MAX]);
        check_spelling(&flags, &[0.0_f32, -0.0, 0.5, f32::NAN], &[1.0, 3.0]);
        check_spelling(&flags, &[0.0_f64], &[1.0]);
        check_spelling(&flags, &[0.0, 0.25, f64::NAN], &[1.0, 1e300, f64::INFINITY]);
    }

    #[test]
    fn positions_are_not_labels((mut rng, len) in seeded(2500), planted in prop::collection::vec(0..5_u8, 0..6)) {
        let mut values = vec![rng.u8(1..3); len + 1];
        planted.into_iter().for_each(|value| values[rng.usize(..=len)] = value);
        let mut large = values.iter().map(|&x| f64::from(x)).filter(|&x| x > 1.0);
        let pair = large.next().and_then(|first| Some(Error::PositionsAsLabels(first, large.find(|&x| x != first)?)));
        let expected = pair.filter(|_| values.iter().filter(|&&x| x == 0).count() < 2);
        let floats: Vec<f64> = values.iter().map(|&x| x.into()).chain([f64::NAN; 2]).collect();
        on_each_level(|| {
            assert_eq!(Labels::new(&values).err(), expected);
            assert_eq!(Labels::new(&floats).err(), expected);
        });
    }

    #[test]
    fn any_rows_can_be_taken((mut rng, len) in seeded(300), n_rows in 0..200_usize) {
        let flags = flags(&mut rng, len + 1);
        let labels = Labels::new(&flags).unwrap();
        let rows: Vec<usize> = (0..n_rows).map(|_| rng.usize(..=len)).collect();
        let expected: Vec<bool> = rows.iter().map(|&row| flags[row]).collect();
        assert_eq!(labels.take(&rows), Labels::new(&expected));
        assert!(labels.take(&[-1]).is_err() && labels.take(&[len + 1]).is_err());
    }

    #[test]
    fn any_stretch_can_be_left_out((mut rng, len) in seeded(700)) {
        let flags = flags(&mut rng, len);
        let start = rng.usize(..=len);
        for cut in [start..rng.usize(start..=len), start..start, 0..start, start..len, 0..len] {
            let expected = [&flags[..cut.start], &flags[cut.end..]].concat();
            on_each_level(|| {
                let rest = Labels::new(&flags).unwrap().without(cut.clone());
                assert_eq!(rest.to_vec(), expected);
                assert_eq!(rest.runs(), runs(&expected));
                assert_eq!(rest.count(), count(&expected));
            });
        }
    }

    #[test]
    fn a_bad_label_is_found_anywhere((mut rng, len) in seeded(400)) {
        let len = len + 2;
        let position = rng.usize(1..len);
        let mut integers = vec![1_i64; len];
        integers[position] = -1;
        let mut floats = vec![0.0; len];
        (floats[rng.usize(..position)], floats[position]) = (0.5, 1.25);
        let negative: Vec<f32> = integers.iter().map(|&x| x as f32).collect();
        on_each_level(|| {
            let expected = Some(Error::NegativeLabel { position, value: -1.0 });
            assert_eq!(Labels::new(&integers).err(), expected);
            assert_eq!(Labels::new(&negative).err(), expected);
            assert_eq!(Labels::new(&floats).err(), Some(Error::ScoresAsLabels(0.5, 1.25)));
        });
    }
}
