//! Plays the traces recorded from a real cocos2d, and compares every sample. `traces/README.md` gives their format.
//!
//! `MULTIPLANE_REFERENCE=DIR` plays the two files in `DIR` instead.

mod actions;
mod case;

use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

#[expect(clippy::explicit_write)]
fn play(file: &str) {
    let folder = std::env::var_os("MULTIPLANE_REFERENCE").map(PathBuf::from);
    let path =
        folder.unwrap_or_else(|| [env!("CARGO_MANIFEST_DIR"), "tests/reference/traces"].iter().collect()).join(file);
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let traces: Value = serde_json::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    assert_eq!(traces["format"], 1, "{}: unknown format", path.display());
    let cases = traces["cases"].as_array().filter(|cases| !cases.is_empty()).expect("a list of cases");

    let failures: Vec<String> =
        cases.iter().filter_map(|case| Some(format!("{}: {}", case["name"], case::check(case).err()?))).collect();
    let defects = cases.iter().filter(|case| case.get("quirk").is_some()).count();
    // Straight to the stream, because the test harness hides what `println!` prints.
    let (all, matched) = (cases.len(), cases.len() - failures.len());
    writeln!(
        std::io::stdout(),
        "{file}: {matched} of {all} cases matched ({defects} of the {all} are cocos2d's defects)"
    )
    .unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn transforms_match_cocos2d() {
    play("transforms.json");
}

#[test]
fn actions_match_cocos2d() {
    play("actions.json");
}
