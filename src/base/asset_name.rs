//! The names of assets and frames: tidying them, joining them, and finding the one that was meant.

use unicode_normalization::UnicodeNormalization;

/// With forward slashes, and without the `.` and `..` that can be taken out.
pub(crate) fn tidy(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let share = cfg!(windows) && name.starts_with("\\\\");
    format!(
        "{}{}",
        if share {
            "//"
        } else if name.starts_with(['/', '\\']) {
            "/"
        } else {
            ""
        },
        parts.join("/")
    )
}

/// Whether a name starts at the top of some computer, be it this one or not.
pub(crate) fn is_absolute(name: &str) -> bool {
    name.starts_with(['/', '\\', '~']) || name.split(['/', '\\']).next().is_some_and(|first| first.ends_with(':'))
}

/// The name of a file that another file names.
pub(crate) fn beside(file: &str, named: &str) -> String {
    tidy(&if is_absolute(named) { named.to_owned() } else { format!("{file}/../{named}") })
}

/// A name up to the dot of its extension, and from it.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind(['.', '/']).filter(|&at| name[at..].starts_with('.')).unwrap_or(name.len()))
}

/// The same for names that differ only in case, in slashes, or in how their accents are encoded.
pub(crate) fn fold(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).map(|c| if c == '\\' { '/' } else { c }).collect()
}

/// The name that is most like a wrong one.
pub(crate) fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let short = |name: &str| fold(split_extension(name).0).chars().take(100).collect::<String>();
    let wrong = short(wrong);
    let distance = |name: &&'a str| {
        let name = short(name);
        let base = name.rsplit('/').next().unwrap_or_default();
        (2 * strsim::osa_distance(&wrong, &name)).min(2 * strsim::osa_distance(&wrong, base) + 1)
    };
    names.min_by_key(distance).map(str::to_owned)
}

/// Pixels to a point, by a name such as `bee@2x.png`.
pub(crate) fn density(name: &str) -> f32 {
    let factor = || split_extension(name).0.rsplit_once('@')?.1.strip_suffix(['x', 'X'])?.parse().ok();
    factor().filter(|factor| (0.1..=16.0).contains(factor)).unwrap_or(1.0)
}
