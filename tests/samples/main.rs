//! Checks other people's files against the `.expected.json` beside each. It needs a GPU, real or software.
//!
//! `MULTIPLANE_SAMPLES=DIR cargo test --test samples -- --ignored`

mod aseprite;
mod atlas;
mod compare;
mod font;
mod ldtk;
mod map;
mod pictures;
mod skeleton;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use multiplane::prelude::*;
use serde_json::Value;

fn expectations(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            expectations(&path, found)?;
        } else if path.to_string_lossy().ends_with(".expected.json") {
            found.push(path);
        }
    }
    Ok(())
}

/// A sample, and what is expected of it.
pub struct Sample {
    path: PathBuf,
    bytes: Vec<u8>,
    expected: Value,
}

impl Sample {
    fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    fn assets<T>(&self, load: impl FnOnce(&mut multiplane::Assets, &str) -> T) -> GameResult<T> {
        Ok(load(&mut App::new("Sample").headless(|_| Ok(()))?.context().assets, &self.name()))
    }

    /// Whether every page has its image. If not, loading has to say that one is missing.
    fn has_images<T>(&self, loaded: &Result<T, multiplane::Error>) -> GameResult<bool> {
        match (compare::items(&self.expected["pages"]).all(|page| !page["file"].is_null()), loaded) {
            (true, Ok(_)) => Ok(true),
            (false, Err(multiplane::Error::NotFound { .. })) => Ok(false),
            (_, Err(error)) => Err(error.clone().into()),
            (false, Ok(_)) => Err("it loaded without its image".into()),
        }
    }
}

/// Stands in for an image that a sample has been given without.
fn blank_png(width: u32, height: u32) -> GameResult<Vec<u8>> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(width, height).write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}

fn check(path: &Path, expected: Value) -> GameResult {
    let path = path.with_extension("").with_extension("");
    let sample = Sample { bytes: std::fs::read(&path)?, path, expected };
    match sample.expected["kind"].as_str() {
        Some("aseprite") => aseprite::check(&sample),
        Some("ldtk") => ldtk::check(&sample),
        Some("atlas") => atlas::check(&sample),
        Some("animation") => atlas::check_animations(&sample),
        Some("font") => font::check(&sample),
        Some("image") => pictures::check_image(&sample),
        Some("map") => map::check(&sample),
        Some("particles") => pictures::check_particles(&sample),
        Some("skeleton") => skeleton::check(&sample),
        other => Err(format!("the kind {other:?} is unknown").into()),
    }
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES, a folder of samples"]
fn samples_match_their_expectations() -> GameResult {
    let folder = std::env::var_os("MULTIPLANE_SAMPLES").ok_or("set MULTIPLANE_SAMPLES to a folder")?;
    let (mut found, mut counts, mut failures) = (Vec::new(), BTreeMap::<String, [u32; 2]>::new(), Vec::new());
    expectations(&std::path::absolute(folder)?, &mut found)?;
    found.sort();
    for path in found {
        let expected: Value = serde_json::from_slice(&std::fs::read(&path)?)?;
        let [matched, all] = counts.entry(expected["kind"].as_str().unwrap_or("unknown").into()).or_default();
        *all += 1;
        match check(&path, expected) {
            Ok(()) => *matched += 1,
            Err(error) => failures.push(format!("{}: {error}", path.display())),
        }
    }
    // Straight to the stream, because the test harness hides what `println!` prints.
    counts
        .iter()
        .try_for_each(|(kind, [matched, all])| writeln!(std::io::stdout(), "{kind}: {matched} of {all} matched"))?;
    assert!(!counts.is_empty(), "there are no samples");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
