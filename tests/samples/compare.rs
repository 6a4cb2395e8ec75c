use multiplane::prelude::*;
use serde_json::Value;

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

/// Every value that was got must be the expected one, within a tolerance. Where nothing is expected, as for a value at
/// its default, anything passes.
pub fn within(tolerance: f64, got: &Value, expected: &Value, place: &str) -> GameResult {
    match (got, expected) {
        (_, Value::Null) => Ok(()),
        (Value::Object(got), Value::Object(_)) => {
            got.iter().try_for_each(|(key, got)| within(tolerance, got, &expected[key], &format!("{place}/{key}")))
        }
        (Value::Array(got), Value::Array(expected)) if got.len() == expected.len() => {
            (0..got.len()).try_for_each(|at| within(tolerance, &got[at], &expected[at], &format!("{place}[{at}]")))
        }
        _ if got
            .as_f64()
            .zip(expected.as_f64())
            .is_some_and(|(a, b)| (a - b).abs() <= tolerance + 1e-7 * b.abs().min(1e6)) =>
        {
            Ok(())
        }
        _ if got == expected => Ok(()),
        _ => Err(format!("{place}: got {:.200}, expected {:.200}", got.to_string(), expected.to_string()).into()),
    }
}

pub fn same(got: Value, expected: &Value) -> GameResult {
    within(0.01, &got, expected, "")
}

/// The mean of the middles of some pixels, row by row, each with its weight.
pub fn centroid(weights: impl Iterator<Item = f64>, width: u32) -> [f64; 2] {
    let [x, y, all] = (0..).zip(weights).fold([0.0; 3], |[x, y, all], (at, weight): (u32, f64)| {
        [x + weight * (f64::from(at % width) + 0.5), y + weight * (f64::from(at / width) + 0.5), all + weight]
    });
    [x / all, y / all]
}
